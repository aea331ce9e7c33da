#include "world/world_base.hpp"

#include <cstdio>

namespace tumble::core::TUMBLE_DIM {

void print_misuse(std::string_view call, std::string_view cause) {
  std::fprintf(stderr, "tumble: %.*s: %.*s\n", int(call.size()), call.data(), int(cause.size()), cause.data());
}

WorldBase::WorldBase() : link_(new detail::WorldLink{.world = this}) { space.observer = this; }

WorldBase::~WorldBase() {
  link_->world = nullptr;
  detail::release(link_);
}

void WorldBase::report(std::string_view call, std::string_view cause) const {
  if (!on_error) return print_misuse(call, cause);
  // A copy, since a handler may replace itself.
  const ErrorHandler handler = on_error;
  handler({call, cause});
}

bool WorldBase::begin_steps(const char* /*call*/) { return true; }
void WorldBase::before_step() {}
void WorldBase::after_step() {}
void WorldBase::interest_changed(uint32_t /*collider*/) {}

Body WorldBase::body_handle(uint32_t body) const {
  return body == none || space.bodies[body].hidden ? Body() : handle<Body>(body, space.bodies[body].identity);
}

Collider WorldBase::collider_handle(uint32_t collider) const {
  return collider == none ? Collider() : handle<Collider>(collider, space.colliders[collider].identity);
}

}  // namespace tumble::core::TUMBLE_DIM
