// The API that every kind of world has.
#include <bit>
#include <cstring>

#include "world/common/field_checks.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

bool accepts(const Call& call, const BodyOptions<dim>& options) {
  const bool moving = options.velocity != Vec<dim>{} || options.angular_velocity != Angular<dim>{};
  return accepts_fields(call, detail::body_state, options) && accepts_fields(call, detail::body_settings, options) &&
         call.require(options.type != BodyType::Static || !moving, "a static body has no velocity");
}

bool is_shown(const BodyRecord& body) { return body.identity.serial != 0 && !body.hidden; }

}  // namespace

template <int D>
BasicWorld<D>::BasicWorld(std::unique_ptr<detail::WorldData<D>> data) : data_(std::move(data)) {}
template <int D>
BasicWorld<D>::BasicWorld(BasicWorld&&) noexcept = default;
template <int D>
BasicWorld<D>& BasicWorld<D>::operator=(BasicWorld&& other) noexcept {
  if (this != &other) WorldBase::abandon(std::exchange(data_, std::move(other.data_)));
  return *this;
}
template <int D>
BasicWorld<D>::~BasicWorld() {
  WorldBase::abandon(std::move(data_));
}

template <int D>
Body<D> BasicWorld<D>::add_body(const BodyOptions<D>& options) {
  const Call call = edit(*data_, "World::add_body");
  if (!call || !accepts(call, options) || !call.require(D == 2 || options.turns == 0, "turns", "are for 2D")) return {};
  Space& space = data_->space;
  const uint32_t body =
      space.add_body(options.type, {options.position, renormalized(options.rotation)}, options.enabled);
  space.add_turns(body, options.turns);
  space.label_body(body, options.name, options.user_data);
  data_->set_up_body(body, options);
  return data_->body_handle(body);
}

template <int D>
Body<D> BasicWorld<D>::body(Id id) const {
  return data_->body_handle(index_of(data_->space.bodies(), id));
}

template <int D>
Collider<D> BasicWorld<D>::collider(Id id) const {
  return data_->collider_handle(index_of(data_->space.colliders(), id));
}

template <int D>
Body<D> BasicWorld<D>::find_body(std::string_view name) const {
  const Space& space = data_->space;
  if (!name.empty()) return data_->body_handle(space.names().find_owner(name));
  for (uint32_t body = 0; body < space.bodies().size(); ++body) {
    const BodyRecord& record = space.body(body);
    if (is_shown(record) && record.identity.name == Names::unnamed) return data_->body_handle(body);
  }
  return {};
}

template <int D>
std::vector<Body<D>> BasicWorld<D>::bodies() const {
  std::vector<Body<D>> found;
  for (uint32_t body = 0; body < data_->space.bodies().size(); ++body) {
    if (is_shown(data_->space.body(body))) found.push_back(data_->body_handle(body));
  }
  return found;
}

template <int D>
uint64_t BasicWorld<D>::step_count() const {
  return data_->space.step_count();
}

template <int D>
uint64_t BasicWorld<D>::hash() const {
  constexpr size_t words = (offsetof(Motion, at) + sizeof(Placement)) / sizeof(uint32_t);
  const Space& space = data_->space;
  uint64_t hash = 0xcbf29ce484222325;
  for (uint32_t body = 0; body < space.bodies().size(); ++body) {
    if (!is_shown(space.body(body))) continue;
    uint32_t bits[words];
    std::memcpy(bits, &space.motion(body), sizeof bits);
    for (const uint32_t word : bits) hash = std::rotl(hash ^ word, 27) * 0x9e3779b97f4a7c15;
  }
  if (data_->soft) hash = data_->soft->hash(hash);
  return hash ^ hash >> 32;
}

template <int D>
ErrorHandler BasicWorld<D>::error_handler() const {
  return data_->on_error;
}

template <int D>
void BasicWorld<D>::set_error_handler(ErrorHandler handler) {
  data_->on_error = std::move(handler);
}

TUMBLE_INSTANTIATE(BasicWorld)

}  // namespace tumble::nd
