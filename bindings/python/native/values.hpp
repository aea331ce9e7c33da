// Numbers, text, enumerations and records on Python's side, whatever their C++ types.
#pragma once

#include <span>

#include "python/native/call.hpp"

namespace tumble::bindings::python {

/// A Python class. It lasts as long as the program, so no reference is ever given up.
struct Kind {
  PyTypeObject* type = nullptr;
  std::vector<PyObject*> names;    ///< Of its fields or its values.
  std::vector<PyObject*> members;  ///< Of an enumeration.
};
template <class T>
inline Kind kind_of;

void add_enum(Kind& kind, nb::handle module, const char* name, const char* doc,
              std::initializer_list<const char*> values);
/// `defaults` is a list with a value for each field, or null for a record that is only ever a result.
void add_record(Kind& kind, nb::handle module, const char* name, const char* doc,
                std::initializer_list<const char*> fields, nb::handle defaults, bool frozen);

/// A value of the wrong type, on its way up to the call, which learns where it lay.
struct Mismatch {
  std::string place, complaint;
  const char* error_class = nullptr;  ///< Else TypeError.

  [[noreturn]] void raise_in(const char* parameter) const;
};
[[noreturn]] void expected(const char* what, nb::handle given);

double to_number(nb::handle given);
int64_t to_integer(nb::handle given, int64_t least, int64_t most);
/// A negative number is taken as its complement, so that `~layer` is a mask.
uint64_t to_bits(nb::handle given);
bool to_bool(nb::handle given);
std::string to_text(nb::handle given);
nb::object from_text(std::string_view text);
size_t to_enum(const Kind& kind, nb::handle given);
nb::tuple to_items(nb::handle given);
void to_coordinates(nb::handle given, std::span<double> coordinates);
nb::object from_coordinates(std::span<const double> coordinates);

/// The fields of a record, which may be given as an instance, a dict or a tuple.
class Fields {
 public:
  Fields(const Kind& kind, nb::handle given);
  /// Null if it is left out.
  nb::object next();
  [[nodiscard]] std::string last_name() const;

 private:
  const Kind& kind_;
  nb::handle given_;
  nb::tuple items_;
  bool is_instance_;
  size_t place_ = 0;
};

nb::object to_record(const Kind& kind, std::span<const nb::object> fields);

}  // namespace tumble::bindings::python
