#include "world/common/call.hpp"

#include "dynamics/graph/dynamics.hpp"

namespace tumble::core::TUMBLE_DIM {

Call::Call(WorldBase& world, const char* name, int needs) : world_(&world), name_(name) { admit(needs); }

Call::Call(const Body& body, const char* name, int needs) : world_(world_of(body)), name_(name) {
  open(body, world_ != nullptr && is_alive(body, space().bodies()), "the body", needs);
}

Call::Call(const Collider& collider, const char* name, int needs) : world_(world_of(collider)), name_(name) {
  open(collider, world_ != nullptr && is_alive(collider, space().colliders()), "the collider", needs);
}

Call::Call(const Joint& joint, const char* name, int needs) : world_(world_of(joint)), name_(name) {
  open(joint, world_ != nullptr && is_alive(joint, dynamics().joints.records()), "the joint", needs);
}

Call::Call(const Handle& handle, bool alive, const char* kind, const char* name, int needs)
    : world_(world_of(handle)), name_(name) {
  open(handle, alive, kind, needs);
}

void Call::open(const Handle& handle, bool alive, const char* kind, int needs) {
  index_ = uint32_t(handle.id());
  if (alive)
    admit(needs);
  else if (handle.id() == 0)
    refuse(kind, "is a null handle");
  else
    refuse(kind, world_ == nullptr ? "belonged to a world that is gone" : "has been removed");
}

void Call::admit(int needs) {
  allowed_ = require((needs & Editing) == 0 || !world_->stepping, "the world cannot be changed from inside its step") &&
             require((needs & Editing) == 0 || world_->asking == 0, "the world cannot be changed during a query") &&
             require((needs & Simulation) == 0 || world_->dynamics != nullptr, "this world has no dynamics");
}

void Call::refuse(std::string_view what, std::string_view fault) const {
  std::string cause(what);
  if (!fault.empty()) cause.append(" ").append(fault);
  if (world_ != nullptr)
    world_->report(name_, cause);
  else
    print_misuse(name_, cause);
}

bool Call::finite(const char* what, double value) const {
  return abs(value) <= largest_value ||
         require(false, what, std::isfinite(value) ? "is beyond the limit of 1e15" : "is not finite");
}

bool Call::finite(const char* what, const Position& value) const {
  return finite(what, value.x) && finite(what, value.y) && finite(what, value[dim - 1]);
}

bool Call::not_negative(const char* what, double value) const {
  return finite(what, value) && require(value >= 0, what, "must not be negative");
}

bool Call::positive(const char* what, double value) const {
  return finite(what, value) && require(value > 0, what, "must be positive") &&
         require(value >= 1 / largest_value, what, "is below the limit of 1e-15");
}

bool Call::fraction(const char* what, float value) const {
  return finite(what, value) && require(value >= 0 && value <= 1, what, "must lie between 0 and 1");
}

bool Call::direction(const char* what, const Vec& value) const {
  return finite(what, value) && require(length_squared(value) > 1e-30f, what, "has no length");
}

bool Call::rotation(const char* what, const Rotation& value) const {
  return require(is_rotation(value), what, "is zero or not finite");
}

bool Call::inertia(const char* what, float value) const {
  return require(value > 0 && is_finite(value), what, "must be finite and positive about every axis");
}

bool Call::inertia(const char* what, const nd::Tensor<float>& value) const {
  return inertia(what, is_finite(value * nd::Vec<3>::all(1)) ? min_coordinate(principal(value).moments) : 0);
}

bool Call::body_type(BodyType type) const { return require(type <= BodyType::Dynamic, "type", "is not a body type"); }

bool Call::shape(const Shape& value) const { return require(value.error().empty(), value.error()); }

bool Call::pixels_suit(std::optional<float> pixels_per_meter, float units_per_meter) const {
  return require(units_per_meter == 1 || units_per_meter == pixels_per_meter.value_or(units_per_meter),
                 "units_per_meter", "must be left out beside pixels_per_meter, or equal it");
}

bool Call::rigid(uint32_t body) const {
  return require(!space().is_soft(body), "the body", is_liquid(space(), body) ? "is a liquid" : "is soft");
}

bool Call::shape_for(uint32_t body, const Shape& value) const {
  return rigid(body) && shape(value) && require(value.type() != ShapeType::Soft, "the shape", "is soft") &&
         require(!space().is_dynamic(body) || !is_boundless(*ShapeData::of(value)),
                 "a plane or a heightfield cannot be on a dynamic body");
}

bool Call::own_body(const char* what, const Body& body, uint32_t& index) const {
  index = uint32_t(body.id());
  return require(body.id() != 0, what, "is a null handle") &&
         require(world_of(body) == world_, what, "belongs to another world") &&
         require(is_alive(body, space().bodies()), what, "has been removed");
}

}  // namespace tumble::core::TUMBLE_DIM
