// The list of the gallery, and loading its entries.
#include "gallery.hpp"

namespace tumble::gallery {
namespace {

Entry file(const std::string& name, const char* about, float reach = 0, float yaw = Entry().yaw) {
  return {.name = name, .about = about, .reach = reach, .yaw = yaw, .path = TUMBLE_SCENES "/" + name + ".json"};
}

}  // namespace

std::span<const Entry> entries() {
  static const Entry all[] = {
      file("shapes_2d", "Every shape on a box, a chain, a heightfield, a concave polygon and a plane."),
      file("joints_2d", "Each type of joint."),
      file("gears_2d", "A motor turns a train of gears. Its crank rocks an arm, whose ratchet winds a flywheel on."),
      {"car_2d", "Wheel joints, hills and a bridge. Left and right drive; space brakes.", &car_2d, nullptr, "car", 7},
      {"platformer_2d", "One-way and moving platforms. Left and right run, space jumps, down drops.", &platformer_2d},
      file("top_down_2d", "A car and a tank, seen from above, and a patch of ice.", 14),
      file("coaster_2d", "A cart loops along a path, a pinion drives a rack, and a wind lifts a vane.", 9),
      {"craters_2d", "Terrain that is dug. Space drops a shell above the pointer.", &craters_2d, nullptr, "", 8},
      {"jelly_2d",
       "Soft solids on a rope bridge. Drag them, or pull a rope until it breaks. Space cuts at the pointer.", &jelly_2d,
       nullptr, "", 5},
      {"pour_2d",
       "Water turns a wheel and lifts oil; honey and sand pile up. Space pours at the pointer, and dragging stirs.",
       &pour_2d, nullptr, "", 2.6f},
      file("conveyors_2d", "Belts carry parcels to a soft floor."),
      file("rafts_2d", "Rafts with cargo float, and a stone sinks."),
      file("roly_poly_2d", "A low centre of mass rights each doll.", 3.6f),
      {"ray_2d", "A ray sweeps around and is reflected.", &ray_2d},
      file("cradle_2d", "Newton's cradle."),
      {"pyramid_2d", "A pyramid of 1,830 boxes.", &pyramid_2d},
      file("wrecking_ball_2d", "A heavy ball on a chain."),
      {"archery_3d", "Point at the apple, and press space to loose the arrow.", nullptr, &archery_3d, "", 3.1f, -0.8f},
      {"car_3d", "A vehicle on a heightfield. The arrows drive; space brakes.", nullptr, &car_3d, "car", 6},
      {"character_3d", "Stairs and lifts. The arrows walk; space jumps.", nullptr, &character_3d, "", 0, -0.3f},
      {"cloth_3d", "A flag, a sheet, a balloon and a jelly. Drag the sheet until it tears. Space slits at the pointer.",
       nullptr, &cloth_3d, "", 3},
      {"ragdolls_3d", "Limp ragdolls, and one that walks. Space lets it fall.", nullptr, &ragdolls_3d, "", 4.2f},
      {"shatter_3d", "Breaking, slicing and voxels. Space shatters what is pointed at.", nullptr, &shatter_3d, "", 5},
      {"stir_3d", "A paddle stirs a tank with a raft. Left and right turn it, and space pours at the pointer.", nullptr,
       &stir_3d, "", 1.5f},
      file("vehicles_3d", "A car with a gearbox and a motorcycle circle a tank.", 11),
      file("wrecking_ball_3d", "A heavy ball on a chain, and a wall.", 7.2f, -0.7f),
      file("rings_3d", "Concave rings fall onto a peg."),
      file("dominoes_3d", "A pendulum starts a spiral of dominoes."),
      {"pile_3d", "10,000 bodies.", nullptr, &pile_3d},
  };
  return all;
}

Entry find(const std::string& name) {
  for (const Entry& entry : entries()) {
    if (entry.name == name) return entry;
  }
  return {.name = name, .path = name};
}

Result<int> dimensions_of(const Entry& entry) {
  if (entry.path.empty()) return entry.program_2d != nullptr ? 2 : 3;
  const Result<io::SceneFile> scene = io::SceneFile::read(entry.path);
  if (!scene) return Error{scene.error()};
  return scene->dimensions();
}

template <int D>
Result<Stage<D>> load(const Entry& entry) {
  if (!entry.path.empty()) {
    Result<io::LoadedWorld<D>> loaded = io::load_world<D>(entry.path);
    if (!loaded) return Error{loaded.error()};
    return Stage<D>{std::move(loaded->world), loaded->scene, {}};
  }
  const Program<D>* program = std::get<D - 2>(std::pair(entry.program_2d, entry.program_3d));
  if (program == nullptr) return Error{entry.name + " has another number of dimensions"};
  Stage<D> stage{nd::World<D>(), {}, *program};
  program->build(stage.world);
  return stage;
}

template Result<Stage<2>> load(const Entry&);
template Result<Stage<3>> load(const Entry&);

}  // namespace tumble::gallery
