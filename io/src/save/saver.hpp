// What the sections of a scene file share while it is written. `write_scene` in scene.cpp lists them in order.
//
// Invariant: a loaded file is written again with the same bytes. So whatever loading would round, reorder or merge is
// written as loading leaves it.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "json/writer.hpp"
#include "scene/words.hpp"
#include "tumble/detail/progress.hpp"
#include "tumble/io/save.hpp"

namespace tumble::io {

namespace saved = ::tumble::detail;

using json::Writer;

/// An angle that loads as a rotation for which this gives the same angle.
double steady_angle(const nd::Rotation<2>& rotation);

/// Throws a `Failure` if a scene file cannot hold the name.
void check_name(const std::string& name);
/// Likewise for a default that was derived from other values, and came out larger than one that may be given.
void check_size(const Field& field, float value);

/// The members of one object, of which those with their usual values are left out.
class Members {
 public:
  explicit Members(Writer& to) : to_(to) {}

  template <class T>
  void always(std::string_view key, const T& value) const {
    to_.key(key);
    write(value);
  }
  template <class T>
  void unless(std::string_view key, const T& value, const std::type_identity_t<T>& usual = T{}) const {
    if (value != usual) always(key, value);
  }
  void unless(std::string_view key, const nd::Rotation<2>& value) const {
    if (differ(value, {})) always(key, value);
  }
  template <class T>
  void given(std::string_view key, const std::optional<T>& value) const {
    if (value) always(key, *value);
  }
  template <int D>
  void pose(const nd::LocalPose<D>& pose) const {
    unless("position", pose.position);
    unless("rotation", pose.rotation);
  }

  /// The fields of a list that differ from their defaults.
  template <class List, class Options>
  void changed_fields(List list, const Options& options) const {
    const Options defaults;
    list([&](const Field& field, const auto& value,
             const auto& usual) { put_field(field, value, differ(value, usual)); },
         options, defaults);
  }
  /// All that have a value, so that a later change of the defaults leaves the file as it was.
  template <class List, class Options>
  void all_fields(List list, const Options& options) const {
    list([&](const Field& field, const auto& value) { put_field(field, value, true); }, options);
  }

  void write(BodyType value) const { to_.value(word_for(value, body_types)); }
  void write(VehicleType value) const { to_.value(word_for(value, vehicle_types)); }
  void write(Combine value) const { to_.value(word_for(value, combine_rules)); }
  void write(const JointLimits& value) const { to_.value(std::array{value.lower, value.upper}); }
  void write(const JointMotor& value) const;
  template <int D>
  void write(const nd::LocalPose<D>& value) const {
    to_.begin_object();
    pose(value);
    to_.end_object();
  }
  template <class T>
  void write(const T& value) const {
    to_.value(value);
  }
  /// As a string where other tools would round a number.
  void write(uint64_t value) const;
  void write(const nd::Rotation<2>& value) const { to_.value(steady_angle(value)); }
  void write(const std::string& name) const {
    check_name(name);
    to_.value(name);
  }

 private:
  /// What is optional is empty by default.
  template <class T>
  static bool differ(const T& value, const T& usual) {
    if constexpr (requires { value.has_value(); })
      return value.has_value();
    else
      return value != usual;
  }
  /// As they are written, since one that is a little off the unit circle may have the same angle.
  static bool differ(const nd::Rotation<2>& value, const nd::Rotation<2>& usual) {
    return value != usual && steady_angle(value) != steady_angle(usual);
  }
  template <class T>
  void put_field(const Field& field, const T& value, bool wanted) const {
    if constexpr (is_written_apart<T>) {
    } else if constexpr (requires { value.has_value(); }) {
      if (value) put_field(field, *value, true);
    } else if (wanted) {
      if constexpr (std::is_same_v<T, float>) check_size(field, value);
      always(field.name, value);
    }
  }

  Writer& to_;
};

/// The section `shapes`. Shapes that are written alike get one entry, since loading would merge them.
template <int D>
class ShapeTable {
 public:
  /// The name of its entry. A mesh on a dynamic body is marked, so that loading does not decompose it.
  const std::string& name_of(const nd::Shape<D>& shape, bool dynamic);
  void write(Writer& to) const;

 private:
  struct Entry {
    std::string name;
    std::string text;
  };

  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, const Entry*> by_text_;
  std::unordered_map<nd::Shape<D>, const Entry*> by_shape_[2];
};

template <int D>
struct Saver {
  explicit Saver(const nd::BasicWorld<D>& its_world);

  /// Writes a body's name if no other body has it, and else its id.
  void refer_to(const nd::Body<D>& body);
  /// Writes a list of objects, unless it is empty. `save(item)` gives the members of each.
  template <class Items, class Save>
  void list(std::string_view key, const Items& items, const Save& save) {
    if (items.empty()) return;
    to.key(key).begin_list();
    for (const auto& item : items) {
      to.begin_object();
      save(item);
      to.end_object();
    }
    to.end_list();
  }

  const nd::BasicWorld<D>& world;
  const std::vector<nd::Body<D>> bodies;
  /// Each entry of a section gets a line.
  Writer to{2};
  const Members put{to};
  ShapeTable<D> shapes;
  bool has_dynamics = false;

 private:
  std::unordered_map<std::string, size_t> name_counts_;
};

template <int D>
void save_layers(Saver<D>& saver);
template <int D>
void save_materials(Saver<D>& saver);
template <int D>
void save_bodies(Saver<D>& saver);
template <int D>
void save_controllers(Saver<D>& saver, const nd::World<D>& world);
template <int D>
void save_soft_bodies(Saver<D>& saver, const nd::World<D>& world);
template <int D>
void save_liquids(Saver<D>& saver, const nd::World<D>& world);
template <int D>
void save_joints(Saver<D>& saver, const nd::World<D>& world);
template <int D>
void save_forces(Saver<D>& saver, const nd::World<D>& world);
template <int D>
void save_progress(Saver<D>& saver, saved::Progress<D> progress);

}  // namespace tumble::io
