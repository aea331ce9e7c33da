// How values cross between C++ and JavaScript: as a run of doubles. `pull` takes one from JavaScript and `push` gives
// one. src/wire/codecs.ts is the other side, and checks every value before it gets here.
#pragma once

#include <concepts>
#include <span>

#include "../../bindings/common/present.hpp"
#include "additions.hpp"
#include "host.hpp"

namespace tumble::web {

double next();
int next_int();
/// Makes the wire at least so long, and keeps what has been put on it.
void reserve(uint32_t capacity);
void put(double value);
void put_count(uint32_t value);

/// Structs specialise these two, in generated code.
template <class T>
void pull(T& value);
template <class T>
void push(const T& value);

template <class T>
concept Whole = (std::is_integral_v<T> || std::is_enum_v<T>) && sizeof(T) <= 4;
template <class T>
concept Byte = std::same_as<T, uint8_t> || std::same_as<T, std::byte>;

template <Whole T>
void pull(T& value) {
  value = T(next_int());
}
template <Whole T>
void push(const T& value) {
  put(double(value));
}
inline void pull(float& value) { value = float(next()); }
inline void push(float value) { put(value); }
inline void pull(double& value) { value = next(); }
inline void push(double value) { put(value); }
inline void push(void* address) { put_count(uintptr_t(address)); }
void pull(uint64_t& value);
void push(uint64_t value);

std::string_view next_bytes();
void pull(std::string& value);
void push(std::string_view value);
inline void push(const std::string& value) { push(std::string_view(value)); }
inline void push(const char* value) { push(std::string_view(value)); }

void pull(Vec<D>& value);
void push(const Vec<D>& value);
void pull(Position<D>& value);
void push(const Position<D>& value);
void pull(Rotation<D>& value);
void push(const Rotation<D>& value);
void pull(Pose<D>& value);
void push(const Pose<D>& value);
void pull(LocalPose<D>& value);
void push(const LocalPose<D>& value);

void pull_handle(Handle& handle);
void push_handle(const Handle& handle);
template <std::derived_from<Handle> T>
void pull(T& handle) {
  pull_handle(handle);
}
template <std::derived_from<Handle> T>
void push(const T& handle) {
  push_handle(handle);
}

/// The handle that a call is made on. It does not count as a user of its world, which JavaScript keeps alive meanwhile.
const void* borrow_handle();
/// A property gets its handle as arguments, which is quicker than over the wire.
const void* borrow_handle(void* link, uint32_t index, uint32_t generation, double serial);
template <class T, class... Fields>
const T& borrowed(Fields... fields) {
  static_assert(sizeof(T) == sizeof(Host::self));
  return *static_cast<const T*>(borrow_handle(fields...));
}

/// A value that JavaScript owns. It knows the address of `value`, and ends it through the export `destroy`.
struct alignas(8) BoxHead {
  void (*destroy)(BoxHead*);
};
template <class T>
struct Box : BoxHead {
  T value;
};

template <class T>
T* box(T value) {
  const auto destroy = [](BoxHead* head) { delete static_cast<Box<T>*>(head); };
  return &(new Box<T>{{destroy}, std::move(value)})->value;
}
template <class T>
T& boxed() {
  return *reinterpret_cast<T*>(next_int());  // NOLINT(performance-no-int-to-ptr)
}

/// A box is followed by what tells its copies apart from other values, or by 0.
template <class T>
void push_box(const T& value) {
  push(static_cast<void*>(host().refused != 0 ? nullptr : box(value)));
  put(0);
}
inline void push(const Snapshot<D>& value) { push_box(value); }
inline void pull(Snapshot<D>& value) { value = boxed<Snapshot<D>>(); }
inline void push(const Ragdoll<D>& value) {
  push(static_cast<void*>(value && host().refused == 0 ? box(value) : nullptr));
  put(0);
}
inline void push(const SceneFile& value) { push_box(value); }
inline void push(const Scene<D>& value) { push_box(value); }
inline void pull(std::optional<Scene<D>>& value) {
  if (next_int() != 0) value = boxed<Scene<D>>();
}
void pull(Shape<D>& value);
void push(const Shape<D>& value);

void* link_of(const BasicWorld<D>& world);
template <class AnyWorld>
Native to_native(AnyWorld world) {
  if (host().refused != 0) return {};
  AnyWorld* kept = box(std::move(world));
  return {kept, link_of(*kept)};
}

// Containers may hold each other, so all are declared before any is defined.
template <class T>
void pull(std::optional<T>& value);
template <class T>
void push(const std::optional<T>& value);
template <class T>
void pull(OptionalVector<T>& value) {
  pull(static_cast<std::optional<T>&>(value));
}
template <class T>
void push(const OptionalVector<T>& value) {
  push(static_cast<const std::optional<T>&>(value));
}
template <class T>
void pull(std::vector<T>& values);
template <class T>
void push(const std::vector<T>& values);
template <class T, size_t Size>
void pull(std::array<T, Size>& values);
template <class T, size_t Size>
void push(const std::array<T, Size>& values);
template <class Answer, class... Arguments>
void pull(std::function<Answer(Arguments...)>& function);

template <class T>
void push(std::span<const T> values) {
  if constexpr (Byte<T>) {
    push(std::string_view(reinterpret_cast<const char*>(values.data()), values.size()));
  } else {
    put_count(values.size());
    for (const T& value : values) push(value);
  }
}
template <class T>
void push(const List<T>& values) {
  push(std::span<const T>(values));
}
template <class T>
void push(const std::vector<T>& values) {
  push(std::span<const T>(values));
}
template <class T, size_t Size>
void push(const std::array<T, Size>& values) {
  push(std::span<const T>(values));
}

/// Gives where the floats lie, and their count.
inline void lend(List<float> numbers) {
  put_count(uintptr_t(numbers.data()));
  put_count(numbers.size());
}
inline void lend(List<Vec<D>> vectors) {
  static_assert(sizeof(Vec<D>) == D * sizeof(float));
  put_count(uintptr_t(vectors.data()));
  put_count(vectors.size() * D);
}

template <class T>
void pull(std::vector<T>& values) {
  if constexpr (Byte<T>) {
    const std::string_view bytes = next_bytes();
    values = std::vector<T>(bytes.size());
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
  } else {
    values = std::vector<T>(size_t(next_int()));
    for (T& value : values) pull(value);
  }
}
template <class T, size_t Size>
void pull(std::array<T, Size>& values) {
  next();
  for (T& value : values) pull(value = {});
}

template <class T>
void pull(std::optional<T>& value) {
  if (next_int() != 0)
    pull(value.emplace());
  else
    value.reset();
}
template <class T>
void push(const std::optional<T>& value) {
  put_count(value.has_value());
  if (value) push(*value);
}

void refuse(std::string_view call, std::string_view cause);
template <class T>
void push(const Result<T>& result) {
  if (!result)
    refuse({}, result.error());
  else if constexpr (!std::is_void_v<T>)
    push(*result);
}

/// Keeps a JavaScript function alive.
class Hold {
 public:
  explicit Hold(int function) : function_(function) { js::hold(function_, 1); }
  Hold(const Hold& other) noexcept : Hold(other.function_) {}
  Hold& operator=(const Hold&) = delete;
  ~Hold() { js::hold(function_, -1); }

  [[nodiscard]] bool invoke() const { return js::invoke(function_); }

 private:
  int function_;
};

/// A function that throws leaves its arguments alone, and answers with true or with a default value.
template <class Answer, class... Arguments>
void pull(std::function<Answer(Arguments...)>& function) {
  const int id = next_int();
  function = nullptr;
  if (id == 0) return;
  function = [hold = Hold(id)](Arguments... arguments) -> Answer {
    (push(arguments), ...);
    const bool answered = hold.invoke();
    const auto take_back = [&]<class Argument>(std::remove_reference_t<Argument>& argument) {
      if constexpr (std::is_reference_v<Argument> && !std::is_const_v<std::remove_reference_t<Argument>>) {
        if (answered) pull(argument);
      }
    };
    (take_back.template operator()<Arguments>(arguments), ...);
    if constexpr (std::is_same_v<Answer, bool>) {
      return !answered || next_int() != 0;
    } else if constexpr (!std::is_void_v<Answer>) {
      Answer answer{};
      if (answered) pull(answer);
      return answer;
    }
  };
}

using bindings::present_options;
/// Only the scene part has kernels without SIMD.
inline WorldOptions<D> present_options(const World<D>& self) {
  WorldOptions<D> options = self.options();
  options.simd = Simd::Best;
  return options;
}

}  // namespace tumble::web
