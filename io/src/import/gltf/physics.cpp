// The bodies of a glTF file's physics, with their materials and filters.
#include "import/gltf/physics.hpp"

#include <algorithm>

#include "import/strings.hpp"
#include "scene/words.hpp"

namespace tumble::io::gltf {
namespace {

constexpr std::string_view khr_bodies = "KHR_physics_rigid_bodies", omi_bodies = "OMI_physics_body";
constexpr size_t no_body = SIZE_MAX;

constexpr json::Choice<std::string_view> combines[] = {
    {"average", "average"}, {"minimum", "min"}, {"maximum", "max"}, {"multiply", "multiply"}};

Point<3> point_in(const Reader& owner, std::string_view key) {
  const auto [x, y, z] = value_or<std::array<double, 3>>(owner, key, {});
  return {x, y, z};
}

class BodyReader {
 public:
  explicit BodyReader(const Model& model)
      : model_(model), owners_(model.tree.nodes.size(), no_body), nearest_(owners_), names_(owners_.size()) {}

  Draft<3> read() {
    for (const uint32_t index : model_.tree.order) {
      const Node& node = model_.tree.nodes[index];
      if (node.parent != Node::no_node) {
        owners_[index] = owners_[node.parent];
        nearest_[index] = nearest_[node.parent];
      }
      if (!is_taken(index)) continue;
      if (const auto physics = extension(source_of(index), khr_bodies)) read_node(index, Object(*physics), false);
      if (const auto physics = extension(source_of(index), omi_bodies)) read_node(index, Object(*physics), true);
    }
    for (const uint32_t index : model_.tree.order) {
      if (!is_taken(index)) continue;
      const std::optional<Reader> physics = extension(source_of(index), khr_bodies);
      if (const auto joint = physics ? Object(*physics).find("joint") : std::nullopt)
        add_joint(index, *joint, khr_bodies);
      if (const auto joint = extension(source_of(index), "OMI_physics_joint"))
        add_joint(index, *joint, "OMI_physics_joint");
    }
    for (const auto& [body, collider, filter] : filtered_)
      add_filter(filter, draft_.bodies[body].colliders[collider].keys);
    Job& job = model_.job;
    job.taken.push_back("its physics: " + counted(colliders_, "collider") + " on " +
                        std::to_string(draft_.bodies.size()) + (draft_.bodies.size() == 1 ? " body, " : " bodies, ") +
                        counted(draft_.joints.size(), "joint"));
    if (colliders_ == 0) job.warn("the scene has no colliders");
    return std::move(draft_);
  }

 private:
  struct Filtered {
    size_t body, collider;
    Reader filter;
  };

  [[nodiscard]] Reader source_of(uint32_t node) const { return model_.file.all("nodes")[node]; }
  [[nodiscard]] bool is_taken(uint32_t node) const {
    return model_.tree.nodes[node].in_scene && model_.job.admits(model_.tree.nodes[node].pick);
  }
  [[nodiscard]] bool is_dynamic(size_t body) const { return draft_.bodies[body].traits.get(Trait::Type) == "dynamic"; }

  size_t add_body(uint32_t node) {
    const Rigid& pose = poses_.emplace_back(Rigid::of(model_.place_of(node)));
    DraftBody<3>& body = draft_.bodies.emplace_back(DraftBody<3>{name_of(source_of(node)), pose.position});
    pose.write_rotation(body.keys);
    return nearest_[node] = draft_.bodies.size() - 1;
  }

  void read_node(uint32_t node, Object physics, bool omi) {
    if (const std::optional<Reader> motion = physics.find("motion")) {
      owners_[node] = add_body(node);
      read_motion(*motion, omi, node);
    }
    for (const bool trigger : {false, true}) {
      const std::optional<Reader> source = physics.find(trigger ? "trigger" : "collider");
      if (!source) continue;
      // The parts of a compound go by its name, and lie on its body.
      for (const Reader part : Object(*source).items("nodes"))
        names_[model_.file.position("nodes", part)] = name_of(source_of(node));
      if (owners_[node] == no_body && Object(*source).find("nodes")) owners_[node] = add_body(node);
      add_collider(node, *source, omi, trigger);
    }
  }

  void read_motion(const Reader& motion, bool omi, uint32_t node) {
    DraftBody<3>& body = draft_.bodies.back();
    const Rigid& pose = poses_.back();
    const double unit = model_.job.unit_size();
    const BodyType usual = value_or(motion, "isKinematic", false) ? BodyType::Kinematic : BodyType::Dynamic;
    const BodyType type = omi ? value_or(motion, "type", usual) : usual;
    body.traits.set(Trait::Type, word_of(type));
    if (type == BodyType::Static) return;
    const auto add_velocity = [&](std::string_view key, std::string_view name, double scale) {
      const nd::Vec<3> velocity = narrowed(pose.rotation * point_in(motion, name) * scale);
      if (velocity != nd::Vec<3>{}) body.keys.add(key, velocity);
    };
    add_velocity("velocity", "linearVelocity", unit);
    add_velocity("angular_velocity", "angularVelocity", 1);
    if (type != BodyType::Dynamic) return;

    Object fields(motion);
    const float mass = value_or(motion, "mass", omi ? 1.0f : -1.0f);
    if (mass < 0 && fields.find("mass")) fields.at("mass").fail_expecting("a number that is not negative");
    if (mass >= 0) body.traits.set(Trait::Mass, json::Writer().value(mass > 0 ? mass : 1.0f).text());
    // In KHR's form, 0 stands for no limit.
    if (mass == 0) body.keys.add("linear_factor", nd::Vec<3>{});
    if (const float gravity = value_or(motion, "gravityFactor", 1.0f); gravity != 1)
      body.keys.add("gravity_scale", gravity);
    if (fields.find("centerOfMass")) {
      const Affine<3> to_body = pose.inverse().map() * model_.place_of(node);
      body.keys.add("local_center_of_mass", narrowed(to_body.vector(point_in(motion, "centerOfMass"))));
    }
    const Point<3> moments = point_in(motion, "inertiaDiagonal") * unit * unit;
    if (moments != Point<3>{}) body.keys.add("inertia", inertia_of(motion, moments));
    if (moments == Point<3>{} && !omi && fields.find("inertiaDiagonal")) body.traits.set(Trait::FixedRotation, "true");
  }

  static std::array<float, 6> inertia_of(const Reader& motion, const Point<3>& moments) {
    const auto [x, y, z, w] = value_or(motion, "inertiaOrientation", nd::Rotation<3>{});
    const Affine<3> principal = Rigid{{}, {x, y, z, w}}.map();
    // The engine locks only the world's axes, so an axis that is not to turn is made very heavy.
    const double immovable = 1e4 * std::max({moments.x, moments.y, moments.z});
    constexpr int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    std::array<float, 6> tensor{};
    for (size_t i = 0; i < tensor.size(); ++i) {
      double sum = 0;
      for (int k = 0; k < 3; ++k)
        sum +=
            (moments[k] > 0 ? moments[k] : immovable) * principal.axes[k][pairs[i][0]] * principal.axes[k][pairs[i][1]];
      tensor[i] = narrowed<2>({sum, 0}).x;
    }
    return tensor;
  }

  void add_collider(uint32_t node, const Reader& source, bool omi, bool trigger) {
    const bool owned = owners_[node] != no_body;
    const Rigid pose = owned ? poses_[owners_[node]] : Rigid::of(model_.place_of(node));
    std::optional<DraftCollider<3>> collider =
        collider_of(model_, source, omi, node, pose, owned && is_dynamic(owners_[node]));
    if (!collider) return;
    // A node that is both a collider and a trigger is one body.
    const size_t index = owned ? owners_[node] : last_static_ == node ? nearest_[node] : add_body(node);
    last_static_ = node;
    DraftBody<3>& body = draft_.bodies[index];
    collider->name = names_[node].empty() ? name_of(source_of(node)) : names_[node];
    if (trigger) collider->traits.set(Trait::Sensor, "true");
    // That of water, so that a body with no mass is of a piece with those that have one.
    const double unit = model_.job.unit_size();
    if (is_dynamic(index) && !body.traits.has(Trait::Mass))
      collider->keys.add("density", float(1000 / (unit * unit * unit)));
    const auto find = [&](std::string_view key, std::string_view list) {
      const std::optional<Reader> place = Object(source).find(key);
      return place ? model_.item(omi ? omi_bodies : khr_bodies, list, *place) : std::nullopt;
    };
    if (const std::optional<Reader> material = find("physicsMaterial", "physicsMaterials"))
      collider->traits.set(Trait::Material, material_name(*material));
    if (const std::optional<Reader> filter = find("collisionFilter", "collisionFilters")) {
      add_systems(*filter);
      filtered_.push_back({index, body.colliders.size(), *filter});
    }
    body.colliders.push_back(*std::move(collider));
    ++colliders_;
  }

  const std::string& material_name(const Reader& material) {
    const auto [entry, added] = materials_.try_emplace(&material.node());
    if (!added) return entry->second;
    std::string& name = entry->second = name_of(material);
    // A world keeps its own material of a name, so that of another file must not pass for this one.
    for (size_t count = materials_.size(); name.empty() || draft_.materials.contains(name); ++count)
      name = model_.job.stem() + '#' + std::to_string(count);
    Keys& keys = draft_.materials[name];
    const float sticking = value_or(material, "staticFriction", 0.6f);
    keys.add("friction", value_or(material, "dynamicFriction", sticking));
    keys.add("restitution", std::min(value_or(material, "restitution", 0.0f), 1.0f));
    if (const auto rule = Object(material).find("frictionCombine"))
      keys.add("friction_combine", rule->choose(combines));
    if (const auto rule = Object(material).find("restitutionCombine"))
      keys.add("restitution_combine", rule->choose(combines));
    return name;
  }

  static std::vector<std::string> systems_in(const Reader& filter, std::string_view key) {
    auto names = value_or<std::vector<std::string>>(filter, key, {});
    for (std::string& name : names) {
      if (is_numeral(name) || name == "default") name.insert(name.begin(), '_');
    }
    return names;
  }

  void add_systems(const Reader& filter) {
    for (const std::string& name : systems_in(filter, "collisionSystems")) {
      if (std::ranges::count(draft_.layers, name) == 0) draft_.layers.push_back(name);
      if (draft_.layers.size() > 63) filter.fail("there are more than the limit of 63 collision systems");
    }
  }

  /// What is in no system is in the default layer, and meets everything.
  void add_filter(const Reader& filter, Keys& keys) const {
    if (const auto own = systems_in(filter, "collisionSystems"); !own.empty()) keys.add("category", own);
    const auto with = systems_in(filter, "collideWithSystems"), without = systems_in(filter, "notCollideWithSystems");
    const bool lists_all = Object(filter).find("collideWithSystems").has_value();
    if (!lists_all && without.empty()) return;
    std::vector<std::string> mask{"default"};
    for (const std::string& layer : draft_.layers) {
      if ((!lists_all || std::ranges::count(with, layer) > 0) && std::ranges::count(without, layer) == 0)
        mask.push_back(layer);
    }
    keys.add("mask", mask);
  }

  void add_joint(uint32_t node, const Reader& joint, std::string_view family) {
    Object fields(joint);
    const auto pass_over = [&](const char* cause) {
      if (model_.job.has_room_to_warn()) model_.job.warn(joint.path() + ": " + cause + ", so it is left out");
    };
    if (!fields.find("connectedNode")) return pass_over("it is of an older draft of the extension");
    const uint32_t ends[2] = {node, model_.file.position("nodes", fields.at("connectedNode"))};
    const std::optional<Reader> description = model_.item(family, "physicsJoints", fields.at("joint"));
    if (!description || !is_taken(ends[1])) return;
    size_t bodies[2];
    for (int side = 0; side < 2; ++side)
      bodies[side] = owners_[ends[side]] != no_body ? owners_[ends[side]] : nearest_[ends[side]];
    const auto moves = [&](size_t body) { return body != no_body && is_dynamic(body); };
    if (bodies[0] == bodies[1] || (!moves(bodies[0]) && !moves(bodies[1]))) return pass_over("it could move nothing");
    std::array<Rigid, 2> frames;
    for (size_t side = 0; side < 2; ++side) {
      if (bodies[side] == no_body) bodies[side] = add_body(ends[side]);
      frames[side] = poses_[bodies[side]].inverse() * Rigid::of(model_.place_of(ends[side]));
    }
    for (Keys& keys : joints_for(model_, *description, family != khr_bodies, frames)) {
      if (value_or(joint, "enableCollision", false)) keys.add("collide", true);
      if (const std::string name = name_of(source_of(node)); !name.empty() && joint_names_.insert(name).second)
        keys.add("name", name);
      draft_.joints.push_back({{bodies[0], bodies[1]}, std::move(keys)});
    }
  }

  const Model& model_;
  Draft<3> draft_;
  std::vector<Rigid> poses_;  ///< By body.
  // By node: the body that its colliders go on, the nearest of any kind, and the name of its compound.
  std::vector<size_t> owners_;
  std::vector<size_t> nearest_;
  std::vector<std::string> names_;
  uint32_t last_static_ = Node::no_node;
  size_t colliders_ = 0;
  std::map<const json::Node*, std::string> materials_;
  std::vector<Filtered> filtered_;
  std::set<std::string> joint_names_;
};

}  // namespace

std::optional<Reader> Model::item(std::string_view family, std::string_view list, const Reader& index) const {
  if (index.as<int32_t>() == -1) return std::nullopt;
  const std::vector<Reader>& items = file.all(list, family);
  if (index.as<uint32_t>() >= items.size()) {
    index.fail("there is no entry " + std::to_string(index.as<uint32_t>()) + " among the " +
               std::to_string(items.size()) + " of " + std::string(family) + "." + std::string(list));
  }
  return items[index.as<uint32_t>()];
}

bool has_physics(File& file) {
  return std::ranges::any_of(
      file.all("nodes"), [](const Reader& node) { return extension(node, khr_bodies) || extension(node, omi_bodies); });
}

Draft<3> import_physics(const Model& model) { return BodyReader(model).read(); }

}  // namespace tumble::io::gltf
