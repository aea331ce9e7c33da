// The gallery: scene files and short programs. It needs no graphics.
#pragma once

#include <span>
#include <string>

#include "tumble/debug_draw.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::gallery {

/// What the player does.
template <int D>
struct Input {
  bool playing = false;  ///< Until a key is pressed, a program plays itself.
  float right = 0;       ///< From -1 to 1.
  float up = 0;          ///< From -1 to 1.
  bool action = false;   ///< The space bar is down.
  nd::Ray<D> pointer{};  ///< Through the mouse.
};

/// A program keeps all its state in the world, so going back to a snapshot takes the program back too.
template <int D>
struct Program {
  void (*build)(nd::World<D>&) = nullptr;
  void (*before_step)(nd::World<D>&, const Input<D>&) = nullptr;
  void (*draw)(const nd::World<D>&, const Input<D>&, nd::Drawer<D>&) = nullptr;
};

extern const Program<2> car_2d, craters_2d, platformer_2d, ray_2d, pyramid_2d, jelly_2d, pour_2d;
extern const Program<3> archery_3d, car_3d, character_3d, cloth_3d, ragdolls_3d, shatter_3d, pile_3d, stir_3d;

struct Entry {
  std::string name;   ///< Of its file in scenes/ or here.
  std::string about;  ///< What it shows, and its keys.
  const Program<2>* program_2d = nullptr;
  const Program<3>* program_3d = nullptr;
  std::string follow;  ///< The name of a body that the camera follows.
  float reach = 0;     ///< Half the height of the view, if it is not to hold the whole scene.
  float yaw = 0.5f;    ///< Of the camera in 3D.
  std::string path;    ///< Of its scene file.
};

std::span<const Entry> entries();

/// The entry of that name, or else one for the scene file at that path.
Entry find(const std::string& name);

/// An entry's world, and what drives it.
template <int D>
struct Stage {
  nd::World<D> world;
  std::optional<io::Scene<D>> scene;
  Program<D> program;

  Result<> before_step(const Input<D>& input) {
    if (program.before_step != nullptr) program.before_step(world, input);
    return scene ? scene->apply_actions(world) : Result<>();
  }
};

Result<int> dimensions_of(const Entry& entry);

template <int D>
Result<Stage<D>> load(const Entry& entry);

}  // namespace tumble::gallery
