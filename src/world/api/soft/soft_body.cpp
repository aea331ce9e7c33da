// The API of a soft body.
#include "world/api/soft/soft_call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
bool SoftBody<D>::valid() const {
  const WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, world->space.bodies()) && soft_handle(*world, uint32_t(id())).id() != 0;
}

template <int D>
void SoftBody<D>::remove() const {
  if (const SoftCall call(*this, "SoftBody::remove", Call::Editing); call) call.space().remove_body(call.index());
}

template <int D>
Body<D> SoftBody<D>::body() const {
  const SoftCall call(*this, "SoftBody::body");
  return call ? call.world().body_handle(call.index()) : Body<D>();
}

template <int D>
Collider<D> SoftBody<D>::collider() const {
  const SoftCall call(*this, "SoftBody::collider");
  return call ? call.world().collider_handle(call.body().first_collider) : Collider<D>();
}

template <int D>
SoftType SoftBody<D>::type() const {
  const SoftCall call(*this, "SoftBody::type");
  return call ? call.model().type() : SoftType::Solid;
}

template <int D>
SoftMaterial SoftBody<D>::material() const {
  const SoftCall call(*this, "SoftBody::material");
  return call ? call.shape().setup.material : SoftMaterial();
}

template <int D>
void SoftBody<D>::set_material(const SoftMaterial& material) const {
  const SoftCall call(*this, "SoftBody::set_material", Call::Editing);
  SoftMaterial filled = material;
  if (!call || !accepts_material(call, call.model(), call.soft().mass_of(call.index()), filled)) return;
  SoftShape& shape = call.soft().edit(call.index()).soft;
  shape.setup.material = filled;
  if (filled.bend_stiffness > 0 && shape.model->type() == SoftType::Cloth && shape.model->hinges.blocks.empty())
    shape.model = *build_model(shape.model->recipe, true);
}

template <int D>
int SoftBody<D>::point_count() const {
  const SoftCall call(*this, "SoftBody::point_count");
  return call ? int(call.model().particle_of.size()) : 0;
}

template <int D>
Position<D> SoftBody<D>::point(int index) const {
  const SoftCall call(*this, "SoftBody::point");
  uint32_t found = 0;
  return call && accepts_point(call, "index", index, call.model().particle_of.size(), found) ? call.place_of(found)
                                                                                             : Position<D>();
}

template <int D>
std::vector<Position<D>> SoftBody<D>::points() const {
  const SoftCall call(*this, "SoftBody::points");
  std::vector<Position<D>> found(call ? call.model().particle_of.size() : 0);
  for (uint32_t index = 0; index < found.size(); ++index) found[index] = call.place_of(index);
  return found;
}

template <int D>
std::vector<Vec<D>> SoftBody<D>::velocities() const {
  const SoftCall call(*this, "SoftBody::velocities");
  std::vector<Vec<D>> found(call ? call.model().particle_of.size() : 0);
  for (uint32_t index = 0; index < found.size() && !is_asleep(call.body()); ++index) {
    const Motion& whole = call.space().motion(call.index());
    const SoftMotion& own = call.shape().motion;
    const uint32_t particle = call.model().particle_of[index];
    found[index] = whole.velocity + whole.at.rotation * own.velocities[particle] +
                   cross(whole.spin, whole.at.rotation * own.positions[particle]);
  }
  return found;
}

template <int D>
int SoftBody<D>::nearest_point(const Position<D>& place) const {
  const SoftCall call(*this, "SoftBody::nearest_point");
  if (!call || !call.finite("place", place)) return 0;
  const Array<Vec<D>>& positions = call.shape().motion.positions;
  const Vec<D> local = call.space().body_pose(call.index()).local_point(place);
  const Vec<D>* nearest =
      std::ranges::min_element(positions, {}, [&](const Vec<D>& at) { return length_squared(at - local); });
  return int(call.model().point_of[size_t(nearest - positions.begin())]);
}

template <int D>
void SoftBody<D>::apply_impulse(int point, const Vec<D>& impulse) const {
  const SoftCall call(*this, "SoftBody::apply_impulse", Call::Editing);
  uint32_t found = 0;
  if (!call || !accepts_point(call, "point", point, call.model().particle_of.size(), found) ||
      !call.finite("impulse", impulse))
    return;
  const uint32_t particle = call.model().particle_of[found];
  const Motion whole = call.space().motion(call.index());
  const Vec<D> mean = impulse / call.soft().mass_of(call.index()), local = inverse(whole.at.rotation) * mean;
  if (!call.finite("the speed that the impulse gives",
                   (length(mean) / call.model().shares[particle] + call.shape().top_speed) * 4))
    return;
  SoftData& data = call.soft().edit(call.index());
  for (Vec<D>& velocity : data.soft.motion.velocities) velocity -= local;
  data.soft.motion.velocities[particle] += local / call.model().shares[particle];
  data.refresh();
  call.dynamics().set_velocity(call.index(), whole.velocity + mean, whole.spin);
  call.soft().renew_bounds(call.index());
}

template <int D>
float SoftBody<D>::volume() const {
  const SoftCall call(*this, "SoftBody::volume");
  return call && call.model().closed ? call.model().volume_at(call.shape().motion.positions) : 0;
}

template <int D>
float SoftBody<D>::rest_length() const {
  const SoftCall call(*this, "SoftBody::rest_length");
  return call && call.model().type() == SoftType::Rope ? call.model().measure : 0;
}

template <int D>
void SoftBody<D>::pin(const SoftPin<D>& pin) const {
  const SoftCall call(*this, "SoftBody::pin", Call::Editing);
  Pin added;
  if (call &&
      accepts_pin(
          call, pin, call.model().particle_of.size(), [&](uint32_t point) { return call.place_of(point); }, added))
    put_pin(call.soft().edit(call.index()).soft.setup.pins, added);
}

template <int D>
void SoftBody<D>::unpin(int point) const {
  const SoftCall call(*this, "SoftBody::unpin", Call::Editing);
  uint32_t found = 0;
  if (call && accepts_point(call, "point", point, call.model().particle_of.size(), found))
    call.soft().edit(call.index()).soft.setup.pins.erase_if([&](const Pin& pin) { return pin.point == found; });
}

template <int D>
std::vector<SoftPin<D>> SoftBody<D>::pins() const {
  const SoftCall call(*this, "SoftBody::pins");
  std::vector<SoftPin<D>> found;
  for (const Pin& pin : call ? std::span(call.shape().setup.pins) : std::span<const Pin>()) {
    if (holds(pin, call.space()))
      found.push_back(
          {int(pin.point), call.world().body_handle(pin.body.index), pin.anchor, pin.max_distance, pin.collide});
  }
  return found;
}

template <int D>
Vec<D> SoftBody<D>::pin_force(int point) const {
  const SoftCall call(*this, "SoftBody::pin_force");
  uint32_t found = 0;
  if (!call || !accepts_point(call, "point", point, call.model().particle_of.size(), found)) return {};
  const Array<Pin>& all = call.shape().setup.pins;
  const Pin* pin = std::ranges::lower_bound(all, found, {}, &Pin::point);
  return pin != all.end() && pin->point == found ? pin->force : Vec<D>();
}

template <int D>
void SoftBody<D>::set_bones(List<Pose<D>> bones) const {
  const SoftCall call(*this, "SoftBody::set_bones", Call::Editing);
  Array<Pose<D>> poses;
  if (!call ||
      !call.require(bones.size() == call.shape().setup.bones.size(), "bones", "must be as many as bind_pose has") ||
      !accepts_poses(call, "bones", bones, poses))
    return;
  const auto same = [](const Pose<D>& a, const Pose<D>& b) {
    return a.position == b.position && a.rotation == b.rotation;
  };
  if (!std::ranges::equal(poses, call.shape().setup.bones, same))
    call.soft().edit(call.index()).soft.setup.bones = poses;
}

template <int D>
std::vector<SoftBody<D>> SoftBody<D>::cut(const Position<D>& place, const Vec<D>& normal) const {
  const SoftCall call(*this, "SoftBody::cut", Call::Editing);
  if (!call || !call.finite("place", place) ||
      !call.require(call.model().type() != SoftType::Solid, "a solid cannot be cut") ||
      (call.model().type() == SoftType::Cloth && !call.direction("normal", normal)))
    return {};
  const SoftModel& model = call.model();
  const uint32_t particle = model.particle_of[size_t(nearest_point(place))];
  const float mass = call.soft().mass_of(call.index());
  Array<SoftDraft> parts;
  if (model.type() == SoftType::Rope) {
    parts = cut_rope(call.shape(), mass, particle);
  } else {
    const Slit slit{particle, inverse(call.space().motion(call.index()).at.rotation) * normal};
    parts = slit_cloth(call.shape(), mass, {&slit, 1});
  }
  std::vector<SoftBody> pieces;
  for (const uint32_t body : call.soft().replace_by(call.index(), std::move(parts)))
    pieces.push_back(soft_handle(call.world(), body));
  return pieces;
}

template <int D>
SoftBody<D> SoftBody<D>::torn_from() const {
  const SoftCall call(*this, "SoftBody::torn_from");
  return call ? soft_handle(call.world(), index_of(call.space().bodies(), call.shape().setup.torn_from)) : SoftBody();
}

TUMBLE_INSTANTIATE(SoftBody)

}  // namespace tumble::nd
