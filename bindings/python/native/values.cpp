#include "python/native/values.hpp"

#include <algorithm>

namespace tumble::bindings::python {
namespace {

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

std::string text_of(nb::handle value) { return nb::str(value).c_str(); }

nb::list name(Kind& kind, std::initializer_list<const char*> names) {
  nb::list all;
  for (const char* one : names) all.append(nb::handle(kind.names.emplace_back(PyUnicode_InternFromString(one))));
  return all;
}

nb::object records() { return nb::module_::import_("tumble.records"); }

std::string listed(const Kind& kind) {
  std::string text;
  for (PyObject* one : kind.names) text += (text.empty() ? "" : ", ") + text_of(one);
  return text;
}

size_t place_of(const Kind& kind, nb::handle name) {
  const auto is_it = [&](PyObject* one) { return one == name.ptr() || PyUnicode_Compare(one, name.ptr()) == 0; };
  return PyUnicode_Check(name.ptr()) ? std::ranges::find_if(kind.names, is_it) - kind.names.begin() : kind.names.size();
}

nb::object to_index(nb::handle given) {
  if (!PyIndex_Check(given.ptr())) expected("a whole number", given);
  return checked(PyNumber_Index(given.ptr()));
}

[[noreturn]] void out_of_range(nb::handle given) {
  PyErr_Clear();
  throw Mismatch{"", "is out of range: " + text_of(given), "BadValueError"};
}

}  // namespace

void add_enum(Kind& kind, nb::handle module, const char* name, const char* doc,
              std::initializer_list<const char*> values) {
  nb::object type = records().attr("add_enum")(module, name, doc, python::name(kind, values));
  for (const nb::handle member : type) kind.members.push_back(member.inc_ref().ptr());
  kind.type = reinterpret_cast<PyTypeObject*>(type.release().ptr());
}

void add_record(Kind& kind, nb::handle module, const char* name, const char* doc,
                std::initializer_list<const char*> fields, nb::handle defaults, bool frozen) {
  nb::object type = records().attr("add_record")(module, name, doc, python::name(kind, fields),
                                                 defaults ? defaults : nb::none(), frozen);
  kind.type = reinterpret_cast<PyTypeObject*>(type.release().ptr());
}

void Mismatch::raise_in(const char* parameter) const {
  std::string message = parameter + place + " " + complaint;
  message.erase(0, message.find_first_not_of(". "));
  if (error_class != nullptr) raise(error_class, message);
  throw nb::type_error(message.c_str());
}

void expected(const char* what, nb::handle given) {
  throw Mismatch{"", std::string("must be ") + what + ", not " + Py_TYPE(given.ptr())->tp_name};
}

double to_number(nb::handle given) {
  const double number = PyFloat_AsDouble(given.ptr());
  if (number != -1 || PyErr_Occurred() == nullptr) return number;
  if (!PyErr_ExceptionMatches(PyExc_TypeError)) throw nb::python_error();
  PyErr_Clear();
  expected("a number", given);
}

int64_t to_integer(nb::handle given, int64_t least, int64_t most) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(to_index(given).ptr(), &overflow);
  if (overflow != 0 || number < least || number > most) out_of_range(given);
  return number;
}

uint64_t to_bits(nb::handle given) {
  const nb::object number = to_index(given);
  const nb::object magnitude = number < nb::int_(0) ? ~number : number;
  if (PyLong_AsUnsignedLongLong(magnitude.ptr()) == ~0ULL && PyErr_Occurred() != nullptr) out_of_range(given);
  return PyLong_AsUnsignedLongLongMask(number.ptr());
}

bool to_bool(nb::handle given) {
  if (!PyNumber_Check(given.ptr())) expected("True or False", given);
  const int truth = PyObject_IsTrue(given.ptr());
  if (truth < 0) throw nb::python_error();
  return truth != 0;
}

std::string to_text(nb::handle given) {
  const nb::object text = nb::hasattr(given, "__fspath__") ? checked(PyOS_FSPath(given.ptr())) : nb::borrow(given);
  if (!PyUnicode_Check(text.ptr())) expected("a string", given);
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, size_t(size)};
}

nb::object from_text(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "replace"));
}

size_t to_enum(const Kind& kind, nb::handle given) {
  const size_t place = place_of(kind, given);
  if (place < kind.names.size()) return place;
  throw Mismatch{"", "must be one of " + listed(kind) + ", not " + nb::repr(given).c_str(), "BadValueError"};
}

nb::tuple to_items(nb::handle given) {
  const bool iterable = Py_TYPE(given.ptr())->tp_iter != nullptr || PySequence_Check(given.ptr());
  if (!iterable || PyUnicode_Check(given.ptr())) expected("a sequence", given);
  return PyTuple_Check(given.ptr()) ? nb::borrow<nb::tuple>(given) : nb::tuple(given);
}

void to_coordinates(nb::handle given, std::span<double> coordinates) {
  const nb::tuple items = to_items(given);
  if (items.size() != coordinates.size())
    throw Mismatch{"",
                   "must have " + std::to_string(coordinates.size()) + " numbers, not " + std::to_string(items.size())};
  for (size_t i = 0; i < coordinates.size(); ++i) coordinates[i] = to_number(items[i]);
}

nb::object from_coordinates(std::span<const double> coordinates) {
  static const nb::handle vec = nb::object(nb::module_::import_("tumble.vectors").attr("Vec")).release();
  nb::object made =
      checked(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(vec.ptr()), Py_ssize_t(coordinates.size())));
  for (size_t i = 0; i < coordinates.size(); ++i)
    PyTuple_SET_ITEM(made.ptr(), i, checked(PyFloat_FromDouble(coordinates[i])).release().ptr());
  return made;
}

Fields::Fields(const Kind& kind, nb::handle given)
    : kind_(kind), given_(given), is_instance_(PyObject_TypeCheck(given.ptr(), kind.type)) {
  if (is_instance_) return;
  if (PyDict_Check(given.ptr())) {
    for (const auto& [key, value] : nb::borrow<nb::dict>(given)) {
      if (place_of(kind, key) == kind.names.size())
        throw Mismatch{"." + text_of(key), std::string("is no field of ") + kind.type->tp_name + ": " + listed(kind)};
    }
    return;
  }
  if (!PySequence_Check(given.ptr()) || PyUnicode_Check(given.ptr())) expected(kind.type->tp_name, given);
  items_ = to_items(given);
  if (items_.size() > kind.names.size())
    throw Mismatch{"", std::string("has more items than ") + kind.type->tp_name + " has fields: " + listed(kind)};
}

nb::object Fields::next() {
  PyObject* name = kind_.names[place_++];
  if (is_instance_) return given_.attr(nb::handle(name));
  if (PyDict_Check(given_.ptr())) return nb::borrow(PyDict_GetItem(given_.ptr(), name));
  return place_ <= items_.size() ? nb::object(items_[place_ - 1]) : nb::object();
}

std::string Fields::last_name() const { return text_of(kind_.names[place_ - 1]); }

nb::object to_record(const Kind& kind, std::span<const nb::object> fields) {
  nb::object made = checked(kind.type->tp_alloc(kind.type, 0));
  for (size_t i = 0; i < fields.size(); ++i) {
    if (PyObject_GenericSetAttr(made.ptr(), kind.names[i], fields[i].ptr()) != 0) throw nb::python_error();
  }
  return made;
}

}  // namespace tumble::bindings::python
