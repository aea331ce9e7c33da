#include "world/fracture/fracture.hpp"

#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "geometry/distance/distance.hpp"
#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

LocalPose pose_in_body(const ColliderRecord& record) { return {record.local_position, record.from_center.rotation}; }

}  // namespace

uint32_t add_body_like(WorldBase& world, uint32_t body, const Pose& pose, bool may_break) {
  Space& space = world.space;
  BodyOptions options;
  detail::body_settings(detail::CopyField(), world.dynamics->bodies.settings(body), options);
  if (!may_break) options.break_impulse = infinity;
  const uint32_t added = space.add_body(BodyType::Dynamic, pose, space.body(body).enabled);
  space.label_body(added, std::string(space.name_of(space.body(body).identity)), space.body(body).identity.user_data);
  world.set_up_body(added, options);
  return added;
}

ColliderRecord collider_like(const Space& space, uint32_t collider, uint32_t body, const LocalPose& pose) {
  ColliderRecord record = space.collider(collider);
  if (pose.rotation != record.from_center.rotation) {
    const Rotation turn = inverse(pose.rotation) * record.from_center.rotation;
    record.one_way = turn * record.one_way;
    record.surface_velocity = turn * record.surface_velocity;
  }
  record.body = body;
  record.local_position = pose.position;
  record.from_center.rotation = pose.rotation;
  record.first_pair = EdgeLinks::end;
  record.next = none;
  return record;
}

void add_collider_like(Space& space, uint32_t collider, const ColliderRecord& record, const Shape& shape) {
  const Identity identity = space.collider(collider).identity;
  space.label_collider(space.add_collider(record, shape), std::string(space.name_of(identity)), identity.user_data);
}

Fracture::Fracture(WorldBase& world, uint32_t body)
    : world_(world), space_(world.space), dynamics_(*world.dynamics), body_(body) {
  space_.for_colliders(body, [&](uint32_t collider) {
    const Geometry& geometry = space_.geometry(collider);
    if (is_boundless(geometry)) fault_ = "a body with a plane or a heightfield cannot be cut";
    const ColliderRecord& record = space_.collider(collider);
    if (!record.sensor && geometry.solid.mass > 0) return add_solids(collider);
    uncut_.push_back({collider, {ShapeData::shared(space_.shapes().shape(record.shape)), pose_in_body(record)}});
  });
  if (solids_.empty() && fault_ == nullptr) fault_ = "the body has no solid collider to cut";
}

void Fracture::add_solids(uint32_t collider) {
  const Shape shape = space_.shapes().shape(space_.collider(collider).shape);
  const Geometry& geometry = space_.geometry(collider);
  const LocalPose pose = pose_in_body(space_.collider(collider));
  const float density = space_.collider_mass(collider).mass / geometry.solid.mass;
  const auto add = [&](const Geometry::Child& part, uint32_t material) {
    solids_.push_back({part.geometry, {pose * part.pose.position, renormalized(pose.rotation * part.pose.rotation)}});
    sources_.push_back({collider, material, density * part.geometry->solid.mass});
  };
  if (geometry.form == Form::Convex) add({ShapeData::shared(shape), {}}, none);
  for (const Geometry::Child& child : geometry.children) {
    if (child.geometry->solid.mass > 0)
      add(child, none);
    else
      uncut_.push_back({collider, {child.geometry, pose * child.pose}});
  }
  if (geometry.chunks) {
    geometry.chunks->query(geometry.core_bounds, [&](uint32_t index) {
      const Chunks::Part part = geometry.chunks->part(index);
      add({part.geometry, {cast<float>(part.position)}}, space_.part_material(collider, index));
    });
  }
}

/// They are all of one collider and one material.
void Fracture::add_fragments(uint32_t piece, std::span<const Fragment> fragments) {
  const Source& source = sources_[fragments[0].solid];
  Array<Geometry::Child> parts;
  float mass = 0;
  for (const Fragment& fragment : fragments) {
    parts.push_back(fragment.part);
    mass += sources_[fragment.solid].mass * fragment.share;
  }
  const LocalPose pose = parts.size() == 1 ? parts[0].pose : LocalPose{};
  const Shape shape =
      parts.size() == 1 ? shape_of(parts[0]) : ShapeData::wrap(compound_data(ShapeType::Compound, std::move(parts)));
  ColliderRecord record = collider_like(space_, source.collider, piece, pose);
  record.facet_materials = {};
  if (source.material != none) {
    record.material = source.material;
    record.given = {.density = !record.given.mass, .mass = record.given.mass};
  }
  const float density = mass / (shape.volume() * space_.density_scale());
  if (record.given.mass) {
    record.density = mass;
  } else if (abs(density - record.density) > 1e-4f * density) {
    record.density = density;
    record.given.density = true;
  }
  add_collider_like(space_, source.collider, record, shape);
}

uint32_t Fracture::nearest_piece(const Vec& local) const {
  const Position point = space_.body_pose(body_).world_point(local);
  uint32_t nearest = pieces_[0];
  float least = infinity;
  for (const uint32_t piece : pieces_) {
    space_.for_colliders(piece, [&](uint32_t collider) {
      if (space_.collider(collider).sensor) return;
      const auto near =
          find_closest(space_.geometry(collider), space_.collider_pose(collider), point, max(least, 0.0f));
      if (!near || near->distance >= least) return;
      least = near->distance;
      nearest = piece;
    });
  }
  return nearest;
}

// Velocities are taken about the pieces' common centre, which keeps the momentum even if the body had its own given.
void Fracture::share_mass_and_motion() {
  dynamics_.update_masses();
  constexpr auto least_mass = float(1 / largest_value);
  const bool weightless = std::ranges::all_of(sources_, [](const Source& source) { return source.mass < least_mass; });
  const auto weight_of = [&](uint32_t piece) {
    float weight = 0;
    space_.for_colliders(piece, [&](uint32_t own) {
      weight += weightless ? space_.geometry(own).solid.mass : space_.collider_mass(own).mass;
    });
    return weight;
  };
  const float mass = dynamics_.bodies.find_mass(space_, body_).mass;
  const bool given = weightless || dynamics_.bodies.given_mass(body_).mass;
  double total = 0;
  VecOf<double> moment;
  for (const uint32_t piece : pieces_) {
    total += weight_of(piece);
    moment += cast<double>(space_.body(piece).local_center) * weight_of(piece);
  }
  const Motion motion = space_.motion(body_);
  const Vec center = cast<float>(moment / total), force = dynamics_.bodies.response(body_).force;
  for (const uint32_t piece : pieces_) {
    const auto share = float(weight_of(piece) / total);
    // One that is made only of parts with no density would otherwise get a mass of 1.
    if (given || share == 0) dynamics_.give_mass(piece, {max(max(share, 1e-6f) * mass, least_mass)});
    const Vec arm = motion.at.rotation * (space_.body(piece).local_center - center);
    dynamics_.set_velocity(piece, motion.velocity + cross(motion.spin, arm), motion.spin);
    dynamics_.apply_force(piece, force * share, {});
  }
}

std::vector<Piece> Fracture::replace_by(Array<Shard> shards, Generators& custom, bool may_break_again) {
  std::vector<Piece> made;
  if (shards.empty()) return made;
  const auto kind_of = [&](const Fragment& fragment) {
    return std::pair(sources_[fragment.solid].collider, sources_[fragment.solid].material);
  };
  made.reserve(shards.size());
  for (Shard& shard : shards) {
    const uint32_t piece = pieces_.emplace_back(add_body_like(world_, body_, space_.body_pose(body_), may_break_again));
    made.push_back({world_.body_handle(piece), std::move(shard.faces)});
    sort_by(shard.fragments, [&](const Fragment& fragment) { return std::pair(kind_of(fragment), fragment.solid); });
    for (const Fragment *first = shard.fragments.begin(), *end = first; first != shard.fragments.end(); first = end) {
      while (end != shard.fragments.end() && kind_of(*end) == kind_of(*first)) ++end;
      add_fragments(piece, {first, end});
      made.back().sources.push_back(world_.collider_handle(sources_[first->solid].collider));
    }
  }
  for (const auto& [collider, part] : uncut_) {
    ColliderRecord record =
        collider_like(space_, collider, nearest_piece(part.pose * part.geometry->core_bounds.center()), part.pose);
    // The solid parts of its collider have taken all of that one's mass.
    if (part.geometry.get() != &space_.geometry(collider) && record.given.mass) record.density = 0;
    add_collider_like(space_, collider, record, shape_of(part));
    made[size_t(std::ranges::find(pieces_, record.body) - pieces_.begin())].sources.push_back(
        world_.collider_handle(collider));
  }
  share_mass_and_motion();
  Array<std::pair<uint32_t, int>> joints;
  dynamics_.for_joints(body_, [&](uint32_t joint, int side) { joints.emplace_back(joint, side); });
  for (auto end = joints.rbegin(); end != joints.rend(); ++end)
    dynamics_.move_joint(end->first, end->second,
                         nearest_piece(dynamics_.joints.record(end->first).frame[end->second].position));
  dynamics_.generators.hand_on(space_, body_, pieces_);
  custom.hand_on(space_, body_, pieces_);
  space_.remove_body(body_);
  return made;
}

}  // namespace tumble::core::TUMBLE_DIM
