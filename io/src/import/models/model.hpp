// The meshes of a model, whatever its format, and the bodies that they make.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "import/draft.hpp"
#include "import/job.hpp"
#include "mesh/mesh.hpp"

namespace tumble::io {

inline constexpr size_t max_triangles = 10'000'000;

/// A mesh where the file draws it.
struct Piece {
  std::shared_ptr<const Mesh> mesh;
  Affine<3> place;
};

/// The pieces that go by one name.
struct ModelNode {
  std::string name;
  Affine<3> place;  ///< Of its origin and axes.
  std::vector<Piece> pieces;
};

/// From the file's axes and units to the scene's.
Affine<3> model_to_scene(const Job& job);

/// A frame without stretch, shear or mirror.
struct Rigid {
  Point<3> position{};
  nd::Rotation<3, double> rotation{};

  /// The one that has the map's origin, and its axes as far as those are at right angles.
  static Rigid of(const Affine<3>& map);
  [[nodiscard]] Affine<3> map() const;
  [[nodiscard]] Rigid inverse() const;
  [[nodiscard]] Rigid operator*(const Rigid& inner) const;
  /// Adds its rotation to the keys, unless that is none.
  void write_rotation(Keys& keys) const;
};

/// The origin, unless the pieces lie so far from it that floats could not hold their shape.
Point<3> origin_near(std::span<const Piece> pieces, const Affine<3>& frame);

/// Triangles as the engine takes them.
struct Surface {
  std::vector<nd::Vec<3>> vertices;
  std::vector<Triangle> triangles;
  size_t lost = 0;  ///< Those that had no area.
};

/// The pieces in a frame, with each vertex once and without those that no triangle uses.
Surface welded(std::span<const Piece> pieces, const Affine<3>& frame);

/// Covers the flat openings that an artist leaves where a face is never seen. One that faces up is a vessel's mouth.
void close_openings(Surface& surface, const nd::Vec<3>& up);

/// `up` is in the surface's frame. Throws a `Failure` if the engine refuses it.
nd::Shape<3> shape_of(Surface surface, ImportShape form, const ImportOptions& options,
                      const nd::Vec<3>& up = {0, 1, 0});

/// One body, or one for each node if their names say what collides.
Draft<3> import_nodes(Job& job, std::vector<ModelNode> nodes);
/// The first of those.
Draft<3> import_whole(Job& job, const std::vector<ModelNode>& nodes);

/// Whether a name ends in one of Godot's suffixes, or begins with one of Unreal's prefixes.
bool names_collision(std::string_view name);
/// Whether its suffix leaves it out of any import.
bool names_nothing(std::string_view name);

}  // namespace tumble::io
