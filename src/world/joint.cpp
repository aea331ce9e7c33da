// The API of joints.
#include "dynamics/dynamics.hpp"
#include "world/call.hpp"

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

namespace {

JointRecord& record(const Call& call) { return call.dynamics().joints[call.index()]; }

Joint<dim> joint_handle(const WorldBase& world, uint32_t joint) {
  return world.handle<Joint<dim>>(joint, world.dynamics->joints[joint].identity);
}

}  // namespace

template <int D>
bool Joint<D>::valid() const {
  const WorldBase* world = world_of(*this);
  return world != nullptr && is_alive(*this, world->dynamics->joints);
}

template <int D>
void Joint<D>::remove() const {
  const Call call = edit(*this, "Joint::remove");
  if (!call) return;
  call.dynamics().remove_joint(call.index());
}

template <int D>
JointType Joint<D>::type() const {
  const Call call = read(*this, "Joint::type");
  return call ? record(call).type : JointType();
}

template <int D>
Body<D> Joint<D>::a() const {
  const Call call = read(*this, "Joint::a");
  return call ? call.world().body_handle(record(call).body[0]) : Body<D>();
}

template <int D>
Body<D> Joint<D>::b() const {
  const Call call = read(*this, "Joint::b");
  return call ? call.world().body_handle(record(call).body[1]) : Body<D>();
}

template <int D>
std::string Joint<D>::name() const {
  const Call call = read(*this, "Joint::name");
  return call ? std::string(call.space().names.get(record(call).identity.name)) : std::string();
}

template <int D>
void Joint<D>::set_name(std::string_view name) const {
  const Call call = edit(*this, "Joint::set_name");
  if (!call) return;
  call.space().names.set(record(call).identity.name, name);
}

template <int D>
uint64_t Joint<D>::user_data() const {
  const Call call = read(*this, "Joint::user_data");
  return call ? record(call).identity.user_data : 0;
}

template <int D>
void Joint<D>::set_user_data(uint64_t value) const {
  const Call call = edit(*this, "Joint::set_user_data");
  if (!call) return;
  record(call).identity.user_data = value;
}

template <int D>
Vec<D> Joint<D>::force() const {
  const Call call = read(*this, "Joint::force");
  return call ? call.dynamics().joint_impulses[call.index()].point * reciprocal_or_zero(call.dynamics().last_substep)
              : Vec<D>();
}

template <int D>
std::vector<Joint<D>> Body<D>::joints() const {
  std::vector<Joint<D>> found;
  if (const Call call = read_dynamics(*this, "Body::joints")) {
    call.dynamics().for_joints(
        call.index(), [&](uint32_t joint, int /*side*/) { found.push_back(joint_handle(call.world(), joint)); });
  }
  std::ranges::reverse(found);
  return found;
}

template <int D>
Joint<D> World<D>::add_joint(const JointOptions<D>& options) {
  const Call call = edit(WorldData::of(*this), "World::add_joint");
  JointRecord joint{.type = options.type, .collide = options.collide};
  auto& [a, b] = joint.body;
  const bool to_world = options.a.id() == 0;
  const bool accepted = call &&
                        call.require(options.type == (D == 2 ? JointType::Hinge : JointType::Ball), "type",
                                     "is not a joint of this dimension") &&
                        (to_world || call.own_body("body a", options.a, a)) && call.own_body("body b", options.b, b) &&
                        call.require(a != b, "a body cannot be joined to itself") &&
                        (!options.anchor || call.finite("anchor", *options.anchor));
  if (!accepted) return {};

  Space& space = call.space();
  const Position<D> anchor = options.anchor.value_or(space.body_pose(b).position);
  if (to_world) {
    // A body of its own keeps the anchor exact however far from the origin it is.
    a = space.add_body(BodyType::Static, {anchor}, true);
    space.bodies[a].hidden = true;
  }
  for (int side = 0; side < 2; ++side)
    joint.frame[side].position = space.body_pose(joint.body[side]).local_point(anchor);
  const uint32_t index = call.dynamics().add_joint(joint);
  space.label(call.dynamics().joints[index].identity, options.name, options.user_data);
  return joint_handle(call.world(), index);
}

template <int D>
Joint<D> World<D>::joint(Id id) const {
  const WorldBase& world = WorldData::of(*this);
  const uint32_t index = index_of(world.dynamics->joints, id);
  return index == none ? Joint<D>() : joint_handle(world, index);
}

template <int D>
std::vector<Joint<D>> World<D>::joints() const {
  const WorldBase& world = WorldData::of(*this);
  std::vector<Joint<D>> found;
  for (uint32_t index = 0; index < world.dynamics->joints.size(); ++index) {
    if (world.dynamics->joints[index].identity.serial != 0) found.push_back(joint_handle(world, index));
  }
  return found;
}

template class Body<dim>;
template class World<dim>;
template class Joint<dim>;

}  // namespace tumble::nd
