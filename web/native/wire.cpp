// The wire, and the values that every part carries over it.
#include "wire.hpp"

#include <bit>
#include <cstring>

#include "world/common/world_base.hpp"

namespace tumble::web {
namespace {

using ::tumble::detail::HandleAccess;
using ::tumble::detail::WorldLink;

/// The fields of a Handle.
struct RawHandle {
  WorldLink* link;
  Id id;
  uint64_t serial;
};

RawHandle next_handle() {
  RawHandle raw{&boxed<WorldLink>(), 0, 0};
  pull(raw.id);
  pull(raw.serial);
  return raw;
}

template <class Vector>
void pull_coordinates(Vector& value) {
  for (int axis = 0; axis < D; ++axis) pull(value[axis]);
}
template <class Vector>
void push_coordinates(const Vector& value) {
  for (int axis = 0; axis < D; ++axis) put(value[axis]);
}

// In 2D a rotation is its angle.
[[maybe_unused]] void pull_rotation(Rotation<2>& value) { value = Rotation<2>::from_angle(next()); }
[[maybe_unused]] void push_rotation(const Rotation<2>& value) { put(exact::atan2(value.sin, value.cos)); }
[[maybe_unused]] void pull_rotation(Rotation<3>& value) {
  for (float* part : {&value.x, &value.y, &value.z, &value.w}) pull(*part);
}
[[maybe_unused]] void push_rotation(const Rotation<3>& value) {
  for (const float part : {value.x, value.y, value.z, value.w}) put(part);
}

}  // namespace

[[clang::export_name("reserve")]] void reserve(uint32_t capacity) {
  Host& shared = host();
  if (capacity <= shared.capacity) return;
  shared.capacity = capacity + capacity / 2;
  auto* wider = new double[shared.capacity];
  std::memcpy(wider, shared.wire, shared.writing * sizeof(double));
  delete[] std::exchange(shared.wire, wider);
}

[[clang::export_name("destroy")]] void destroy(BoxHead* value) { value[-1].destroy(value - 1); }

double next() { return host().wire[host().reading++]; }
int next_int() { return int(int64_t(next())); }

void put(double value) {
  if (host().writing == host().capacity) reserve(host().writing + 1);
  host().wire[host().writing++] = value;
}
void put_count(uint32_t value) { put(value); }

// The low half comes first.
void pull(uint64_t& value) {
  value = uint32_t(next_int());
  value |= uint64_t(uint32_t(next_int())) << 32;
}
void push(uint64_t value) {
  put_count(uint32_t(value));
  put_count(uint32_t(value >> 32));
}

// Bytes follow their count, eight to a place.
std::string_view next_bytes() {
  const auto size = uint32_t(next_int());
  const double* first = host().wire + host().reading;
  host().reading += (size + 7) / 8;
  return {reinterpret_cast<const char*>(first), size};
}
void pull(std::string& value) { value = next_bytes(); }
void push(std::string_view value) {
  put_count(value.size());
  const uint32_t end = host().writing + (value.size() + 7) / 8;
  reserve(end);
  std::memcpy(host().wire + std::exchange(host().writing, end), value.data(), value.size());
}

void pull(Vec<D>& value) { pull_coordinates(value); }
void push(const Vec<D>& value) { push_coordinates(value); }
void pull(Position<D>& value) { pull_coordinates(value); }
void push(const Position<D>& value) { push_coordinates(value); }
void pull(Rotation<D>& value) { pull_rotation(value); }
void push(const Rotation<D>& value) { push_rotation(value); }

void pull(Pose<D>& value) {
  pull(value.position);
  pull(value.rotation);
}
void push(const Pose<D>& value) {
  push(value.position);
  push(value.rotation);
}
void pull(LocalPose<D>& value) {
  pull(value.position);
  pull(value.rotation);
}
void push(const LocalPose<D>& value) {
  push(value.position);
  push(value.rotation);
}

const void* borrow_handle() { return new (host().self) RawHandle(next_handle()); }

const void* borrow_handle(void* link, uint32_t index, uint32_t generation, double serial) {
  return new (host().self)
      RawHandle{static_cast<WorldLink*>(link), uint64_t{generation} << 32 | index, uint64_t(serial)};
}

void pull_handle(Handle& handle) {
  const RawHandle raw = next_handle();
  // All handles are alike.
  static_cast<Body<D>&>(handle) =
      raw.link != nullptr ? HandleAccess::make<Body<D>>(raw.link, raw.id, raw.serial) : Body<D>();
}
void push_handle(const Handle& handle) {
  push(static_cast<void*>(HandleAccess::link(handle)));
  push(handle.id());
  push(HandleAccess::serial(handle));
}

void* link_of(const BasicWorld<D>& world) {
  return HandleAccess::link(::tumble::detail::WorldData<D>::of(world).handle<Body<D>>({1, 1}));
}

void pull(Shape<D>& value) { value = boxed<Shape<D>>(); }
void push(const Shape<D>& value) {
  if (!value) refuse({}, value.error());
  push(static_cast<void*>(host().refused != 0 ? nullptr : box(value)));
  put_count(uintptr_t(::tumble::detail::ShapeData<D>::of(value)));
}

void refuse(std::string_view call, std::string_view cause) {
  host().writing = 0;
  push(call);
  push(cause);
  js::refuse();
  host().writing = 0;
  host().refused = 1;
}

}  // namespace tumble::web
