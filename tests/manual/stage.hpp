// The game that the manual's C++ snippets take for granted. Each snippet gets a new one. stage.ts is its twin.
#pragma once

#include <cmath>
#include <cstdio>
#include <string>
#include <tumble/2d.hpp>
#include <tumble/3d.hpp>
#include <vector>

namespace manual {

inline int failures = 0;
/// How often the snippet has asked the game to draw or to sound something.
inline int shown = 0;

inline void check(bool holds, const std::string& claim) {
  if (holds) return;
  std::printf("  FAILED: %s\n", claim.c_str());
  ++failures;
}

inline void play(const char* place, void (*snippet)()) {
  std::puts(place);
  std::fflush(stdout);
  shown = 0;
  snippet();
}

template <int D>
struct Stage {
  tumble::nd::World<D> world;
  tumble::nd::Body<D> level = put({.type = tumble::BodyType::Static}, tumble::nd::Shape<D>::plane());
  tumble::nd::Body<D> player = put({.position = {-3, 0.5}});
  tumble::nd::Body<D> enemy = put({.position = {8, 0.5}});
  tumble::nd::Body<D> body = put({.position = {0, 8}});
  tumble::nd::Position<D> eye{-2, 0.5};
  tumble::nd::Vec<D> ahead{1, 0};
  double frame_seconds = 1.0 / 50;

  bool finished = false;

  static void draw(const auto&... /*things*/) { ++shown; }
  static void play_sound(const auto&... /*things*/) { ++shown; }
  static void show_error(const std::string& message) { check(false, message); }

  /// Whether a claim holds once some time has passed.
  bool after(double seconds, const auto& claim) {
    for (int step = 0; step < seconds * 60; ++step) world.step();
    return claim();
  }

  tumble::nd::Body<D> put(const tumble::nd::BodyOptions<D>& options,
                          const tumble::nd::Shape<D>& shape = tumble::nd::Shape<D>::ball(0.5f)) {
    tumble::nd::Body<D> added = world.add_body(options);
    added.add_collider(shape);
    return added;
  }
};

}  // namespace manual
