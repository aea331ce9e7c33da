// What a saved game adds to a scene: the `id` of each object, and the sections `spare_ids` and `progress`.
#include "failure.hpp"
#include "scene/loader.hpp"
#include "scene/progress_keys.hpp"

namespace tumble::io {
namespace {

template <class T>
void read_progress_field(const Reader& value, T& field) {
  if constexpr (std::is_same_v<T, saved::Touch::Side>) {
    if (value.node().kind != json::Kind::Object) return decode(value, field.collider);
  }
  if constexpr (HasKeys<T>) {
    Object object(value);
    keys(field, [&](const char* key, auto& member) {
      if (const std::optional<Reader> found = object.find(key)) read_progress_field(*found, member);
    });
    object.finish();
  } else if constexpr (IsList<T>) {
    for (const Reader item : value.items()) read_progress_field(item, field.emplace_back());
  } else if constexpr (IsOptional<T>) {
    read_progress_field(value, field.emplace());
  } else {
    decode(value, field);
  }
}

}  // namespace

// The lists are in the order in which loading adds the objects.
template <int D>
void load_ids(BasicLoader<D>& loader, Object& root) {
  saved::IdLists ids, spare;
  const std::optional<Reader> section = root.find("spare_ids");
  if (section) read_progress_field(*section, spare);
  bool any = section.has_value();
  const auto note = [&](std::vector<Id>& list, const Reader& value) {
    Object object(value);
    object.read("id", list.emplace_back());
    any = any || list.back() != 0;
    return object;
  };
  for (const Reader body : root.items("bodies")) {
    for (const Reader collider : note(ids.bodies, body).items("colliders")) note(ids.colliders, collider);
  }
  for (const Reader character : root.items("characters")) {
    if (note(ids.characters, character).find("body")) continue;
    ids.bodies.push_back(0);
    ids.colliders.push_back(0);
  }
  for (const char* section : {"soft_bodies", "liquids"}) {
    for (const Reader entry : root.items(section)) {
      if (Object(entry).find("body")) continue;
      ids.bodies.push_back(0);
      ids.colliders.push_back(0);
    }
  }
  for (const Reader vehicle : root.items("vehicles")) note(ids.vehicles, vehicle);
  for (const Reader joint : root.items("joints")) note(ids.joints, joint);
  for (const Reader force : root.items("forces")) note(ids.forces, force);
  if (!any) return;
  if (root.items("ragdolls").size() > 0)
    root.at("ragdolls").fail("a file that has ids must list a ragdoll's bodies and joints, as a saved game does");

  keys(ids, [&](std::string_view kind, std::vector<Id>& list) {
    keys(spare, [&](std::string_view other, const std::vector<Id>& more) {
      if (kind == other) list.insert(list.end(), more.begin(), more.end());
    });
  });
  if (const Result<> planned = saved::plan_ids(loader.world, ids); !planned) throw Failure(planned.error());
}

template <int D>
void load_progress(BasicLoader<D>& loader, const Reader& section) {
  saved::Progress<D> progress;
  read_progress_field(section, progress);
  for (const Id id : loader.sleepers) progress.bodies.push_back({.id = id, .asleep = true});
  if (const Result<> resumed = saved::resume(loader.world, progress); !resumed) section.fail(resumed.error());
}

template void load_ids(BasicLoader<2>&, Object&);
template void load_ids(BasicLoader<3>&, Object&);
template void load_progress(BasicLoader<2>&, const Reader&);
template void load_progress(BasicLoader<3>&, const Reader&);

}  // namespace tumble::io
