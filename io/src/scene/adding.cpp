// Adds a scene to a running world. The file is loaded into a world of its own, the model, which is then copied. So a
// fault of the file shows before anything has changed.
#include <algorithm>
#include <bit>
#include <cmath>

#include "failure.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

/// For each category bit of the model, the world's.
class LayerMap {
 public:
  /// A named layer gets the bit that has its name in the world, or will have. The rest keep theirs where they can.
  LayerMap(const std::vector<std::string>& from, std::vector<std::string> to) {
    uint64_t taken = 0;
    for (size_t bit = 0; bit < from.size(); ++bit) {
      const auto place = size_t(std::ranges::find(to, from[bit]) - to.begin());
      if (place >= bits_.size()) throw Failure("layers: with those of the world there would be more than 64");
      taken |= bits_[bit] = uint64_t{1} << place;
      if (place < to.size()) continue;
      to.push_back(from[bit]);
      added |= uint64_t{1} << bit;
    }
    for (size_t bit = from.size(); bit < bits_.size(); ++bit) taken |= bits_[bit] = (uint64_t{1} << bit) & ~taken;
    for (uint64_t& bit : bits_) {
      if (bit == 0) taken |= bit = uint64_t{1} << std::countr_one(taken);
    }
  }

  uint64_t operator()(uint64_t from) const {
    uint64_t to = 0;
    for (; from != 0; from &= from - 1) to |= bits_[size_t(std::countr_zero(from))];
    return to;
  }

  /// The model's layers that the world lacked.
  uint64_t added = 0;

 private:
  std::array<uint64_t, 64> bits_{};
};

template <int D>
class Copier {
 public:
  Copier(const LoadedWorld<D>& model, nd::BasicWorld<D>& world, const nd::Pose<D>& pose)
      : model_(model.world),
        scene_(detail::SceneData<D>::of(model.scene)),
        world_(world),
        errors_(world),
        pose_(pose),
        layers_(model.world.layers(), world.layers()) {
    copy.path = scene_.path;
  }

  /// What the world has defined already stays as it is.
  void copy_definitions() {
    for (const std::string& name : model_.layers()) world_.add_layer(name);
    for (uint64_t a = 1; a != 0; a <<= 1) {
      if ((a & layers_.added) == 0) continue;
      uint64_t apart = 0;
      for (uint64_t b = 1; b != 0; b <<= 1) apart |= model_.layers_collide(a, b) ? 0 : b;
      if (apart != 0) world_.set_layers_collide(layers_(a), layers_(apart), false);
    }
    const std::vector<Material> known = world_.materials();
    for (const Material& material : model_.materials()) {
      if (std::ranges::count(known, material.name, &Material::name) == 0) world_.set_material(material);
    }
    const std::vector<nd::MaterialPair<D>> pairs = world_.material_pairs();
    for (const nd::MaterialPair<D>& pair : model_.material_pairs()) {
      const auto same = [&](const auto& other) { return std::minmax(pair.a, pair.b) == std::minmax(other.a, other.b); };
      if (std::ranges::none_of(pairs, same)) world_.set_material_pair(pair);
    }
    check();
  }

  /// The bodies alone, so that a pose which the world refuses leaves no definitions behind.
  void copy_bodies() {
    for (const Id id : scene_.bodies) {
      nd::BodyOptions<D> options = model_.body(id).options();
      options.position = place(options.position);
      options.rotation = pose_.rotation * options.rotation;
      options.velocity = turn(options.velocity);
      options.angular_velocity = turn(options.angular_velocity);
      const nd::Body<D> body = world_.add_body(options);
      check();
      copies_.emplace(id, body);
      copy.bodies.push_back(body.id());
    }
  }

  void copy_colliders() {
    // Each copy of a ragdoll has a group of its own, or the copies would pass through each other.
    std::unordered_map<int32_t, int32_t> groups;
    for (const auto& [id, body] : copies_)
      groups[tumble::detail::ragdoll_group(id)] = tumble::detail::ragdoll_group(body.id());
    for (const Id id : scene_.bodies) {
      for (const nd::Collider<D>& collider : model_.body(id).colliders()) {
        nd::ColliderOptions<D> options = collider.options();
        for (uint64_t* bits : {&options.category, &options.mask, &options.event_mask}) *bits = layers_(*bits);
        if (const auto own = groups.find(options.group); own != groups.end()) options.group = own->second;
        copies_.at(id).add_collider(rigid_shape(collider.shape()), options);
      }
    }
    check();
  }

  void copy_dynamics(nd::World<D>& world) {
    for (const nd::Character<D>& character : model_.characters()) copy_character(world, character);
    for (const nd::Vehicle<D>& vehicle : model_.vehicles()) {
      nd::VehicleOptions<D> options = vehicle.options();
      options.chassis = copy_of(options.chassis);
      add_saved_vehicle(world, options);
    }
    for (const Id id : scene_.joints) copy.joints.push_back(world.add_joint(placed(model_.joint(id).options())).id());
    for (const nd::SoftBody<D>& soft : nd::soft_bodies(model_)) copy_soft_body(world, soft);
    for (const nd::Liquid<D>& liquid : nd::liquids(model_)) copy_liquid(world, liquid);
    for (const Id id : scene_.forces) copy.forces.push_back(world.add_force(placed(model_.force(id).options())).id());
    check();
    for (const auto& [options, top] : scene_.ragdolls) copy.ragdolls.emplace_back(options, copies_.at(top).id());
    for (const Id id : scene_.bodies) {
      if (!model_.body(id).options().awake) copies_.at(id).sleep();
    }
  }

  void copy_actions() {
    for (Action<D> action : scene_.actions) {
      action.step = step_after(world_.step_count(), action.step - model_.step_count());
      action.body = copies_.at(action.body).id();
      action.vector = turn(action.vector);
      place(action.point);
      copy.actions.push_back(action);
    }
  }

  detail::SceneData<D> copy;

 private:
  void check() const {
    if (errors_.cause()) throw Failure(*errors_.cause());
  }
  [[nodiscard]] nd::Body<D> copy_of(const nd::Body<D>& body) const { return body ? copies_.at(body.id()) : body; }

  [[nodiscard]] nd::Vec<D> turn(const nd::Vec<D>& vector) const { return pose_.rotation * vector; }
  /// An angular quantity in the plane.
  static float turn(float amount) { return amount; }
  [[nodiscard]] nd::Vec<D> axis(int index) const {
    nd::Vec<D> unit;
    unit[index] = 1;
    return turn(unit);
  }
  /// In double precision, since a chunk's own coordinates may be large.
  [[nodiscard]] nd::Position<D> place(const nd::Position<D>& point) const {
    nd::Position<D> result = pose_.position;
    for (int from = 0; from < D; ++from) {
      for (int to = 0; to < D; ++to) result[to] += axis(from)[to] * point[from];
    }
    return result;
  }
  void place(std::optional<nd::Position<D>>& point) const {
    if (point) point = place(*point);
  }
  /// The box around a box that may be endless.
  [[nodiscard]] nd::Bounds<D> place(const nd::Bounds<D>& box) const {
    nd::Bounds<D> result{pose_.position, pose_.position};
    for (int from = 0; from < D; ++from) {
      for (int to = 0; to < D; ++to) {
        const double share = axis(from)[to];
        if (std::abs(share) < 1e-6) continue;
        result.min[to] += share * (share > 0 ? box.min : box.max)[from];
        result.max[to] += share * (share > 0 ? box.max : box.min)[from];
      }
    }
    return result;
  }

  void copy_character(nd::World<D>& world, const nd::Character<D>& character) {
    nd::CharacterOptions<D> options = character.options();
    options.body = copy_of(character.body());
    options.shape.reset();
    options.rotation = pose_.rotation * options.rotation.value();
    options.up = turn(options.up.value());
    options.wanted_velocity = turn(options.wanted_velocity);
    options.air_velocity = turn(options.air_velocity);
    world.add_character(options);
  }

  void copy_soft_body(nd::World<D>& world, const nd::SoftBody<D>& soft) {
    nd::SoftBodyOptions<D> options = soft.options();
    options.body = copy_of(soft.body());
    for (nd::SoftPin<D>& pin : options.pins) {
      if (!pin.body) place(pin.anchor);
      pin.body = copy_of(pin.body);
    }
    for (nd::Pose<D>& bone : options.bones) bone = {place(bone.position), pose_.rotation * bone.rotation};
    nd::add_soft_body(world, options);
  }

  // Sand finds its stresses anew.
  void copy_liquid(nd::World<D>& world, const nd::Liquid<D>& liquid) {
    nd::LiquidOptions<D> options = liquid.options();
    options.body = copy_of(liquid.body());
    for (std::vector<nd::Vec<D>>* each : {&options.positions, &options.velocities}) {
      for (nd::Vec<D>& item : *each) item = turn(item);
    }
    if (pose_.rotation != nd::Rotation<D>{}) options.stresses.clear();
    for (nd::Nozzle<D>& nozzle : options.nozzles) {
      if (!nozzle.body) nozzle.position = place(nozzle.position);
      if (!nozzle.body) nozzle.velocity = turn(nozzle.velocity);
      nozzle.body = copy_of(nozzle.body);
    }
    for (nd::Bounds<D>& drain : options.drains) drain = place(drain);
    nd::add_liquid(world, options);
  }

  [[nodiscard]] nd::JointOptions<D> placed(nd::JointOptions<D> options) const {
    if (!options.a) options.frame_a.value().rotation = pose_.rotation * options.frame_a.value().rotation;
    options.a = copy_of(options.a);
    options.b = copy_of(options.b);
    for (auto* point : {&options.anchor_a, &options.pulley_a, &options.pulley_b}) place(*point);
    return options;
  }

  [[nodiscard]] nd::ForceOptions<D> placed(nd::ForceOptions<D> options) const {
    if (options.bodies) {
      for (nd::Body<D>& body : *options.bodies) body = copy_of(body);
    }
    options.mask = layers_(options.mask);
    if (options.region) options.region = place(*options.region);
    if (!options.local) {
      options.force = turn(options.force);
      options.torque = turn(options.torque);
    }
    options.wind = turn(options.wind);
    options.current = turn(options.current);
    options.position = place(options.position);
    const nd::Vec<D> up = model_.options().up * (model_.options().pixels_per_meter ? -1.0f : 1.0f);
    for (int index = 0; index < D; ++index) options.level += pose_.position[index] * up[index];
    return options;
  }

  const nd::World<D>& model_;
  const detail::SceneData<D>& scene_;
  nd::BasicWorld<D>& world_;
  const ErrorTrap<D> errors_;
  const nd::Pose<D> pose_;
  const LayerMap layers_;
  std::unordered_map<Id, nd::Body<D>> copies_;
};

/// The file's defaults follow the units and the up direction of the world.
template <int D>
const LoadedWorld<D>& model_of(const detail::SceneFileData& file, const nd::WorldOptions<D>& options) {
  auto& model = std::get<D - 2>(file.models);
  if (!model || model->world.options().units_per_meter != options.units_per_meter ||
      model->world.options().pixels_per_meter != options.pixels_per_meter || model->world.options().up != options.up)
    model = load_any_world<D>(file, options);
  if (model->world.options().pixels_per_meter != options.pixels_per_meter)
    throw Failure("world.pixels_per_meter: it differs from that of the world");
  if (model->world.options().units_per_meter != options.units_per_meter)
    throw Failure("world.units_per_meter: it differs from that of the world");
  return *model;
}

template <int D>
nd::Pose<D> checked(nd::Pose<D> pose) {
  // A world of no consequence judges the pose, and normalises its rotation.
  std::optional<std::string> cause;
  nd::CollisionWorld<D> judge({.on_error = [&](const Misuse& misuse) { cause = misuse.cause; }});
  const nd::Body<D> body = judge.add_body({.position = pose.position, .rotation = pose.rotation});
  if (cause) throw Failure("the pose's " + *cause);
  return {pose.position, body.rotation()};
}

template <int D, class World>
Result<Scene<D>> add(World& world, const SceneFile& source, const AddOptions<D>& options) {
  constexpr bool simulated = std::is_same_v<World, nd::World<D>>;
  const detail::SceneFileData& file = detail::SceneFileData::of(source);
  return guarded<Scene<D>>(file.path, [&] {
    nd::WorldOptions<D> defaults{.units_per_meter = world.options().units_per_meter,
                                 .pixels_per_meter = world.options().pixels_per_meter};
    if constexpr (simulated) defaults.up = world.options().up;
    const std::scoped_lock lock(file.models_in_use);
    const LoadedWorld<D>& model = model_of(file, defaults);
    if constexpr (!simulated) refuse_dynamics<D>(file);

    Copier<D> copier(model, world, checked(options.pose));
    try {
      copier.copy_bodies();
      copier.copy_definitions();
      copier.copy_colliders();
      if constexpr (simulated) copier.copy_dynamics(world);
      copier.copy_actions();
    } catch (...) {
      detail::SceneData<D>::share(std::move(copier.copy)).unload(world);
      throw;
    }
    return detail::SceneData<D>::share(std::move(copier.copy));
  });
}

}  // namespace

template <int D>
Result<Scene<D>> add_scene(nd::World<D>& world, const SceneFile& file, const AddOptions<D>& options) {
  return add(world, file, options);
}

template <int D>
Result<Scene<D>> add_scene(nd::CollisionWorld<D>& world, const SceneFile& file, const AddOptions<D>& options) {
  return add(world, file, options);
}

template Result<Scene<2>> add_scene(nd::World<2>&, const SceneFile&, const AddOptions<2>&);
template Result<Scene<3>> add_scene(nd::World<3>&, const SceneFile&, const AddOptions<3>&);
template Result<Scene<2>> add_scene(nd::CollisionWorld<2>&, const SceneFile&, const AddOptions<2>&);
template Result<Scene<3>> add_scene(nd::CollisionWorld<3>&, const SceneFile&, const AddOptions<3>&);

}  // namespace tumble::io
