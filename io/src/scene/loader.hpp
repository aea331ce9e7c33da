// What the sections of a scene file share while it is loaded. Each section has its own file, which instantiates its
// functions for both dimensions; `load_world` in scene.cpp lists them in order.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "json/reader.hpp"
#include "scene/data.hpp"
#include "text.hpp"

namespace tumble::io {

using json::Object;
using json::Reader;

/// Things of one kind that a file names and refers to.
template <class T>
class Names {
 public:
  /// `kind` is for messages: "body".
  explicit Names(const char* kind) : kind_(kind) {}

  /// Fails at `place` if the name is taken, unless the thing has an id to be told apart by.
  void add(const std::string& name, T value, const Reader& place, bool has_id = false) {
    const auto [entry, added] = indices_.try_emplace(name, entries_.size());
    if (!added && has_id) {
      entries_[entry->second].shared = true;
      return;
    }
    if (!added) place.fail("the name " + in_quotes(name) + " is taken by " + entries_[entry->second].place.path());
    entries_.push_back({&entry->first, std::move(value), place});
  }

  /// The thing with a name, or null.
  T* find(const std::string& name) {
    const auto found = indices_.find(name);
    return found != indices_.end() ? &entries_[found->second].value : nullptr;
  }

  /// The thing that a string in the file names.
  T& find(const Reader& name) {
    if (const auto found = indices_.find(name.as<std::string>()); found != indices_.end()) {
      Entry& entry = entries_[found->second];
      if (entry.shared) name.fail("several are named " + in_quotes(name.string()) + ", so an id is needed here");
      return entry.value;
    }
    json::Nearest nearest(name.string());
    for (const Entry& entry : entries_) nearest.offer(*entry.name);
    name.fail(std::string("no ") + kind_ + " is named " + in_quotes(name.string()) +
              (nearest.close() ? nearest.hint() : ""));
  }

 private:
  struct Entry {
    const std::string* name;
    T value;
    Reader place;
    bool shared = false;
  };

  const char* kind_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> indices_;
};

/// Takes a world's errors for as long as it lives, and then gives the world its own handler back.
template <int D>
class ErrorTrap {
 public:
  explicit ErrorTrap(nd::BasicWorld<D>& world) : world_(world), previous_(world.error_handler()) {
    world.set_error_handler([this](const Misuse& misuse) {
      if (!cause_) cause_ = misuse.cause;
    });
  }
  ErrorTrap(const ErrorTrap&) = delete;
  ErrorTrap& operator=(const ErrorTrap&) = delete;
  ~ErrorTrap() { world_.set_error_handler(std::move(previous_)); }

  /// The first error, if there was one.
  [[nodiscard]] const std::optional<std::string>& cause() const { return cause_; }

 private:
  nd::BasicWorld<D>& world_;
  ErrorHandler previous_;
  std::optional<std::string> cause_;
};

/// An entry of `shapes`. It is built at its first use, so entries may refer to each other in any order.
template <int D>
struct NamedShape {
  Reader source;
  std::optional<nd::Shape<D>> shape{};
  bool building = false;
};

/// For the sections that every kind of world has.
template <int D>
struct BasicLoader {
  template <class World>
  BasicLoader(World& into, const std::string& path)
      : world(into), errors(into), units_per_meter(into.options().units_per_meter) {
    scene.path = path;
  }

  /// Call it after each call to the world: it fails within `source` if the world refused.
  void check(const Object& source, std::string_view fallback_key = {}) const {
    if (errors.cause()) source.blame(*errors.cause(), fallback_key);
  }

  /// The body that a name or an id in the file refers to.
  nd::Body<D> find_body(const Reader& value) {
    if (value.node().kind != json::Kind::Unsigned) return world.body(bodies.find(value));
    nd::Body<D> body = world.body(value.as<Id>());
    if (!body) value.fail("no body has the id " + std::to_string(value.as<Id>()));
    return body;
  }

  nd::BasicWorld<D>& world;
  ErrorTrap<D> errors;
  const float units_per_meter;
  detail::SceneData<D> scene;
  std::vector<Id> sleepers;  ///< The bodies that the file has asleep.

  Names<uint64_t> layers{"layer"};
  Names<std::string> materials{"material"};
  Names<Id> bodies{"body"};
  Names<Id> joints{"joint"};
  Names<NamedShape<D>> shapes{"shape"};
  size_t shape_depth = 0;
  std::unordered_map<std::string, nd::Shape<D>> mesh_files;
  std::unordered_map<std::string, nd::Shape<D>> shapes_by_signature;
  std::unordered_map<nd::Shape<D>, nd::Shape<D>> dynamic_meshes;  ///< What each mesh becomes on a dynamic body.
};

/// For the sections that need dynamics.
template <int D>
struct Loader : BasicLoader<D> {
  Loader(nd::World<D>& into, const std::string& path) : BasicLoader<D>(into, path), world(into) {}

  nd::World<D>& world;
};

/// Whether an object has an `id`, as those of a saved game do. `load_ids` has seen to it that it gets that id.
inline bool has_id(Object& object) { return object.find("id").has_value(); }

/// Adds a vehicle and leaves its chassis as it is, even if that has since lost its type or its centre of mass.
template <int D>
void add_saved_vehicle(nd::World<D>& world, const nd::VehicleOptions<D>& options) {
  const nd::BodyOptions<D> before = options.chassis.options();
  options.chassis.set_type(BodyType::Dynamic);
  world.add_vehicle(options);
  if (!before.local_center_of_mass) options.chassis.set_local_center_of_mass({});
  options.chassis.set_type(before.type);
}

/// The world of a file, with dynamics even if the file is `collision_only`.
template <int D>
LoadedWorld<D> load_any_world(const detail::SceneFileData& file, const nd::WorldOptions<D>& options);
/// Fails at the first section that a CollisionWorld cannot hold.
template <int D>
void refuse_dynamics(const detail::SceneFileData& file);

/// Whether the section `world` asks for a CollisionWorld.
bool is_collision_only(Object& root);
/// An empty world with `options` and, over them, the keys of the section `world`.
template <int D>
nd::World<D> make_world(Object& root, nd::WorldOptions<D> options);

/// A shape from its object or its name.
template <int D>
nd::Shape<D> read_shape(BasicLoader<D>& loader, const Reader& value);
/// The same, but a mesh is decomposed into convex parts.
template <int D>
nd::Shape<D> read_dynamic_shape(BasicLoader<D>& loader, const Reader& value);

/// The shapes of the types "grid" and "outlines".
template <int D>
nd::Shape<D> read_terrain(BasicLoader<D>& loader, Object& object);

/// Category bits from a number, a layer's name, or a list of those.
template <int D>
uint64_t read_layers(BasicLoader<D>& loader, const Reader& value);
/// The name of a material that exists.
template <int D>
std::string read_material(BasicLoader<D>& loader, const Reader& name);

/// All keys of a collider but its shape and its id.
template <int D>
nd::ColliderOptions<D> read_collider_options(BasicLoader<D>& loader, Object& object);
/// Adds a collider, and gives its shape.
template <int D>
nd::Shape<D> load_collider(BasicLoader<D>& loader, const nd::Body<D>& body, const Reader& value);

template <int D>
void load_ids(BasicLoader<D>& loader, Object& root);
template <int D>
void load_progress(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_layers(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_layer_pairs(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_materials(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_material_pairs(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_shapes(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_bodies(BasicLoader<D>& loader, const Reader& section);
template <int D>
void load_characters(Loader<D>& loader, const Reader& section);
template <int D>
void load_ragdolls(Loader<D>& loader, const Reader& section);
template <int D>
void load_vehicles(Loader<D>& loader, const Reader& section);
template <int D>
void load_soft_bodies(Loader<D>& loader, const Reader& section);
template <int D>
void load_liquids(Loader<D>& loader, const Reader& section);
template <int D>
void load_joints(Loader<D>& loader, const Reader& section);
template <int D>
void load_forces(Loader<D>& loader, const Reader& section);
template <int D>
void load_actions(BasicLoader<D>& loader, const Reader& section);

}  // namespace tumble::io
