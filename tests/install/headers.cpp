// The public headers, after the macros that <windows.h> gives a game which does not ask it to hold back.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

// Microsoft's standard library guards itself against them, so this one comes first.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#define IN
#define OUT
#define ERROR 0

#include <tumble/2d.hpp>
#include <tumble/3d.hpp>

#if !defined(min) || !defined(max)
#error "The game's macros must be left as they were."
#endif

int main() {
  tumble::d2::World plane;
  tumble::d3::World space;
  plane.add_body().add_collider(tumble::d2::Shape::ball(1));
  space.add_body().add_collider(tumble::d3::Shape::ball(1));
  plane.step();
  space.step();
}
