// Changes to soft bodies between steps, and those that end a step.
#include "world/common/call.hpp"
#include "world/soft/soft_world.hpp"

namespace tumble::core::TUMBLE_DIM {

void SoftWorld::renew_bounds(uint32_t body) {
  const uint32_t collider = space_.body(body).first_collider;
  space_.deform(collider, space_.shapes().shape(space_.collider(collider).shape),
                soft_of(space_, body).reach(space_.time_step()));
  space_.touch(body);
}

void SoftWorld::install(uint32_t body, const std::shared_ptr<SoftData>& data, float mass, bool recenters) {
  Dynamics& graph = world_.graph;
  const auto [center, drift] = recenters ? recenter(*data) : std::pair<Vec, Vec>();
  equip(world_);
  give_shape(body, ShapeData::wrap(data));
  // Cutting and reeling change it, and a saved game must be able to give it again.
  graph.give_mass(body, {clamp(mass, float(1 / largest_value), float(largest_value))});
  if (recenters) {
    const Pose pose = space_.body_pose(body);
    const Motion motion = space_.motion(body);
    space_.teleport(body, {pose.world_point(center), pose.rotation});
    graph.set_velocity(body, motion.velocity + pose.rotation * drift + cross(motion.spin, pose.rotation * center),
                       motion.spin);
  }
  slot(body).shapes.assign(1, data);
  renew_bounds(body);
}

SoftData& SoftWorld::edit(uint32_t body) {
  world_.graph.wake(body);
  const SoftShape& present = soft_of(space_, body);
  // If only the world and this list hold it, nothing could see it change.
  const Array<std::shared_ptr<SoftData>>& shapes = slot(body).shapes;
  const uint32_t collider = space_.body(body).first_collider;
  if (!shapes.empty() && &shapes.back()->soft == &present && shapes.back().use_count() == 2) return *shapes.back();
  const std::shared_ptr<SoftData> data = take_shape(body);
  data->soft.motion = present.motion;
  data->refresh();
  space_.deform(collider, ShapeData::wrap(data), data->soft.reach(space_.time_step()));
  return *data;
}

Array<uint32_t> SoftWorld::replace_by(uint32_t body, Array<SoftDraft> parts) {
  Array<std::pair<std::shared_ptr<SoftData>, float>> built;
  for (SoftDraft& part : parts) {
    if (&part != parts.data()) part.setup.torn_from = make_id(body, space_.body(body).identity);
    const float mass = part.mass;
    Result<std::shared_ptr<SoftData>> data = build_shape(std::move(part));
    // A cloth that has reached the limit of points tears no more.
    if (!data || !(mass > 0)) return {};
    built.emplace_back(*std::move(data), mass);
  }
  Dynamics& graph = world_.graph;
  Array<uint32_t> added;
  for (size_t index = 1; index < built.size(); ++index) {
    const uint32_t piece =
        added.emplace_back(space_.add_body(BodyType::Dynamic, space_.body_pose(body), space_.body(body).enabled));
    space_.label_body(piece, std::string(space_.name_of(space_.body(body).identity)),
                      space_.body(body).identity.user_data);
    BodyOptions options{.velocity = space_.motion(body).velocity, .angular_velocity = space_.motion(body).spin};
    detail::body_settings(detail::CopyField(), graph.bodies.settings(body), options);
    world_.set_up_body(piece, options);
    ColliderRecord record = space_.collider(space_.body(body).first_collider);
    const Identity identity = record.identity;
    record.body = piece;
    record.first_pair = EdgeLinks::end;
    record.soft = false;
    space_.label_collider(space_.add_collider(record, Shape::particle()), std::string(space_.name_of(identity)),
                          identity.user_data);
    install(piece, built[index].first, built[index].second, true);
  }
  for (Generators* generators : {&graph.generators, &world_.custom_forces.generators})
    generators->hand_on(space_, body, added);
  if (!built.empty()) install(body, built[0].first, built[0].second, true);
  return added;
}

}  // namespace tumble::core::TUMBLE_DIM
