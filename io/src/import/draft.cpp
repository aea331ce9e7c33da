// Writes what an importer has found as a scene file that is fit to edit by hand: no ids, and no defaults.
#include "import/draft.hpp"

#include <algorithm>
#include <unordered_map>

#include "failure.hpp"
#include "save/saver.hpp"

namespace tumble::io {
namespace {

/// A name in a legacy encoding loses the letters that a scene file cannot hold.
std::string writable(std::string_view given) {
  std::string name(given);
  try {
    check_name(name);
  } catch (const Failure&) {
    std::ranges::replace_if(name, [](unsigned char byte) { return byte >= 0x80; }, '?');
  }
  return name;
}

template <int D>
class DraftWriter {
 public:
  std::string text(const Draft<D>& draft, const ImportOptions& options) {
    to_.begin_object().member("tumble", format_version).member("dimensions", D);
    Keys world;
    if (options.units_per_meter != 1) world.add("units_per_meter", options.units_per_meter);
    if (options.pixels_per_meter) world.add("pixels_per_meter", *options.pixels_per_meter);
    if (!world.empty()) to_.key("world").literal(world.text());
    rising_ = options.pixels_per_meter ? -1 : 1;
    if (!draft.layers.empty()) to_.member("layers", draft.layers);
    materials_ = draft.materials;
    to_.key("bodies").begin_list();
    for (const DraftBody<D>& body : draft.bodies) write_body(body);
    to_.end_list();
    if (!draft.joints.empty()) {
      to_.key("joints").begin_list();
      for (const auto& [bodies, keys] : draft.joints) {
        keys.write(to_.begin_object().member("a", names_[bodies[0]]).member("b", names_[bodies[1]]));
        to_.end_object();
      }
      to_.end_list();
    }
    if (!draft.ragdolls.empty()) {
      to_.key("ragdolls").begin_list();
      for (const Keys& ragdoll : draft.ragdolls) {
        ragdoll.write(to_.begin_object());
        to_.end_object();
      }
      to_.end_list();
    }
    if (!materials_.empty()) {
      to_.key("materials").begin_object();
      for (const auto& [name, keys] : materials_) to_.key(name).literal(keys.text());
      to_.end_object();
    }
    shapes_.write(to_);
    return to_.end_object().text() + '\n';
  }

 private:
  std::string unique_name(const DraftBody<D>& body) {
    std::string stem = writable(body.name);
    if (!stem.empty() && uses_.try_emplace(stem, 1).second) return stem;
    std::string name = body.user_data == 0 ? std::string() : stem + '#' + std::to_string(body.user_data);
    while (name.empty() || !uses_.try_emplace(name, 1).second) name = stem + '#' + std::to_string(++uses_[stem]);
    return name;
  }

  void write_plain(const Traits& traits) {
    for (const auto& [trait, value] : traits) {
      if (const std::string_view key = Traits::scene_key(trait); !key.empty()) to_.key(key).literal(value);
    }
  }

  void write_body(const DraftBody<D>& body) {
    const Traits traits = body.traits.only(Trait::Type, Trait::Bullet);
    const std::string_view type = traits.get(Trait::Type).empty() ? "static" : traits.get(Trait::Type);
    to_.begin_object().member("name", names_.emplace_back(unique_name(body))).member("type", type);
    nd::Position<D> position;
    for (int axis = 0; axis < D; ++axis) position[axis] = body.position[axis] + 0;
    to_.member_unless("position", position, {}).member_unless("rotation", body.angle, 0);
    to_.member_unless("user_data", body.user_data, 0);
    if (type == "dynamic") {
      write_plain(traits);
      if (traits.is(Trait::FixedRotation)) to_.member("angular_factor", nd::Angular<D>{});
      const bool massless = std::ranges::all_of(body.colliders, [](const DraftCollider<D>& it) {
        return it.shape.volume() == 0 || it.traits.is(Trait::Sensor);
      });
      if (massless && traits.get(Trait::Mass).empty()) to_.member("mass", 1);
    }
    body.keys.write(to_);
    if (!body.colliders.empty()) {
      to_.key("colliders").begin_list();
      for (const DraftCollider<D>& collider : body.colliders) write_collider(collider);
      to_.end_list();
    }
    to_.end_object();
  }

  void write_collider(const DraftCollider<D>& collider) {
    const Traits traits = collider.traits.only(Trait::Sensor, Trait::RollingResistance);
    to_.begin_object().member("shape", shapes_.name_of(collider.shape, false));
    if (!collider.name.empty()) to_.member("name", writable(collider.name));
    to_.member_unless("position", narrowed(collider.position), {}).member_unless("rotation", collider.angle, 0);
    write_plain(traits);
    collider.keys.write(to_);
    if (collider.traits.is(Trait::Path)) to_.member("category", 0).member("mask", 0);
    if (const std::string_view material = traits.get(Trait::Material); !material.empty()) {
      to_.member("material", materials_.try_emplace(writable(material)).first->first);
    }
    if constexpr (D == 2) {
      if (const std::string_view side = traits.get(Trait::OneWay); !side.empty()) {
        const nd::Vec<2> direction{float((side == "right") - (side == "left")),
                                   float((side == "up") - (side == "down")) * rising_};
        to_.member("one_way", nd::Rotation<2>::from_angle(-collider.angle) * direction + nd::Vec<2>{});
      }
    }
    to_.end_object();
  }

  Writer to_{2};
  float rising_ = 1;  ///< The sign of Y that is up.
  ShapeTable<D> shapes_;
  std::map<std::string, Keys> materials_;
  std::vector<std::string> names_;                ///< Of the bodies.
  std::unordered_map<std::string, size_t> uses_;  ///< For each name that is taken, the last count that it got.
};

}  // namespace

void Keys::write(Writer& to) const {
  for (const auto& [key, value] : members_) to.key(key).literal(value);
}

std::string Keys::text() const {
  Writer to;
  write(to.begin_object());
  return to.end_object().text();
}

template <int D>
std::string scene_text(const Draft<D>& draft, const ImportOptions& options) {
  return DraftWriter<D>().text(draft, options);
}

template std::string scene_text(const Draft<2>&, const ImportOptions&);
template std::string scene_text(const Draft<3>&, const ImportOptions&);

}  // namespace tumble::io
