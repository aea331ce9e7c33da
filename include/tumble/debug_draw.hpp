// Drawing a world through any renderer.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tumble/world.hpp"

namespace tumble {

/// A colour in sRGB.
struct Color {
  uint8_t r = 0;    ///< Red.
  uint8_t g = 0;    ///< Green.
  uint8_t b = 0;    ///< Blue.
  uint8_t a = 255;  ///< Opacity.

  /// Whether all four are equal.
  bool operator==(const Color&) const = default;
};

/// The colours of `debug_draw`.
struct Palette {
  Color dynamic_body{232, 163, 92};     ///< While it is awake.
  Color kinematic_body{104, 176, 160};  ///< Characters too.
  Color static_body{176, 184, 194};     ///< The level.
  Color sleeping_body{150, 168, 204};   ///< A dynamic body that is asleep.
  Color sensor{226, 196, 70, 80};       ///< Whatever its body.
  Color joint{62, 76, 102};             ///< Anchors, rods, ropes and springs.
  Color limit{52, 150, 104};            ///< The range of a joint.
  Color contact{214, 66, 76};           ///< Points and impulses.
  Color vector{58, 120, 210};           ///< Normals and velocities.
  Color bounds{176, 104, 196};          ///< The boxes around colliders.
  Color fluid{86, 156, 214, 100};       ///< Of a buoyancy force.
  Color wheel{84, 92, 108};             ///< Of a vehicle.
};

namespace nd {

/// A shape as flat faces and lines in its own frame, for a renderer to keep.
template <int D>
struct Tessellation {
  std::vector<Vec<D>> points;                  ///< What `faces` and `lines` index.
  std::vector<Vec<D>> normals;                 ///< In 3D, one for each point, for lighting.
  std::vector<std::vector<uint32_t>> faces;    ///< Convex, and counter-clockwise seen from outside.
  std::vector<std::array<uint32_t, 2>> lines;  ///< Its outline or edges, and what shows a round shape turn.
};

/// The faces and lines of a shape. A plane, which is endless, has none; nor has a shape with an error.
template <int D>
Tessellation<D> tessellate(const Shape<D>& shape);

/// A renderer's side of debug drawing. Only `segment` must be written, which gives a wireframe. A game can call any of
/// these to draw things of its own.
template <int D>
class Drawer {
 public:
  virtual ~Drawer() = default;

  /// A thin line.
  virtual void segment(const Position<D>& from, const Position<D>& to, Color color) = 0;
  /// Fills a flat convex polygon. Unless overridden it does nothing.
  virtual void polygon(List<Position<D>> /*corners*/, Color /*color*/) {}
  /// A dot of a few pixels. Unless overridden it is a segment of no length.
  virtual void point(const Position<D>& at, Color color) { segment(at, at, color); }
  /// The outline of a circle in the XY plane of `pose`.
  virtual void circle(const Pose<D>& pose, float radius, Color color) { draw_circle(pose, radius, color); }
  /// A segment with a head at `to`.
  virtual void arrow(const Position<D>& from, const Position<D>& to, Color color) { draw_arrow(from, to, color); }
  /// The solid below y = 0 of `pose`, as far as `reach` from its origin.
  virtual void plane(const Pose<D>& pose, float reach, Color color) { draw_plane(pose, reach, color); }
  /// Any shape. Unless overridden it is tessellated anew and given to the calls above.
  virtual void shape(const Shape<D>& shape, const Pose<D>& pose, Color color) { draw_shape(shape, pose, color); }

 private:
  // The virtual functions are inline, so that a game with RTTI can derive from a library built without.
  void draw_circle(const Pose<D>& pose, float radius, Color color);
  void draw_arrow(const Position<D>& from, const Position<D>& to, Color color);
  void draw_plane(const Pose<D>& pose, float reach, Color color);
  void draw_shape(const Shape<D>& shape, const Pose<D>& pose, Color color);
};

/// What `debug_draw` shows.
template <int D>
struct DrawOptions {
  std::optional<Bounds<D>> view;   ///< What lies outside is skipped, and planes and fluids fill it. Else everything.
  bool shapes = true;              ///< Colliders by type and state, and the wheels of vehicles.
  bool fluids = true;              ///< Of buoyancy forces.
  bool joints = true;              ///< Anchors, rods, ropes and springs.
  bool joint_limits = false;       ///< Their ranges.
  bool bounds = false;             ///< The box around each collider.
  bool contact_points = false;     ///< Of the last step.
  bool contact_normals = false;    ///< An arrow at each point.
  bool contact_impulses = false;   ///< An arrow on each patch: one as long as a mark carries the lighter body's weight.
  bool centers_of_mass = false;    ///< With the axes of each dynamic body.
  bool velocities = false;         ///< An arrow to where each centre of mass would be in a quarter of a second.
  bool islands = false;            ///< Dynamic bodies that touch or are joined share a colour.
  bool interpolated = false;       ///< Bodies are drawn at their interpolated poses.
  std::optional<float> mark_size;  ///< The length of normals, axes and the like. Else 0.3 m.
  Palette palette{};               ///< The colours.
  /// Has the last word on a collider's colour. One with no opacity is skipped.
  std::function<Color(const Collider<D>&, Color)> recolor;
};

/// Draws a world, which it only reads. Disabled bodies are skipped.
template <int D>
void debug_draw(const World<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options = {});
/// Draws the shapes and bounds of any kind of world.
template <int D>
void debug_draw(const BasicWorld<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options = {});

/// A box to point a camera at: around all enabled colliders, with a plane counting as the spot under the rest.
template <int D>
Bounds<D> visible_bounds(const BasicWorld<D>& world);

/// How an SVG picture is framed.
template <int D>
struct SvgOptions {
  Bounds<D> view{};                 ///< What must fit in it. A margin is added.
  int width = 960;                  ///< In pixels.
  int height = 600;                 ///< In pixels.
  Vec<D> up{0, 1};                  ///< 2D heeds only its sign in Y. 3D is seen from above, without perspective.
  Color background{244, 245, 247};  ///< Behind everything.
};

/// A drawer that makes an SVG picture.
template <int D>
class SvgDrawer : public Drawer<D> {
 public:
  /// An empty picture.
  explicit SvgDrawer(const SvgOptions<D>& options) : options_(options) { frame(); }

  /// A box around all that the picture shows, for `DrawOptions::view`.
  [[nodiscard]] Bounds<D> view() const;
  /// The document, with all that has been drawn.
  [[nodiscard]] std::string text() const;

  /// A line.
  void segment(const Position<D>& from, const Position<D>& to, Color color) override { add({from, to}, color); }
  /// A filled polygon.
  void polygon(List<Position<D>> corners, Color color) override { add(corners, color); }
  /// A dot.
  void point(const Position<D>& at, Color color) override { add({at}, color); }
  /// In 3D, the lit faces of a shape.
  void shape(const Shape<D>& shape, const Pose<D>& pose, Color color) override {
    if (D == 2 || !add_solid(shape, pose, color)) Drawer<D>::shape(shape, pose, color);
  }

 private:
  struct Element {
    float depth;
    std::string text;
  };

  void frame();
  [[nodiscard]] Vec<3> project(const Position<D>& point) const;
  void add(List<Position<D>> points, Color color);
  bool add_solid(const Shape<D>& shape, const Pose<D>& pose, Color color);

  SvgOptions<D> options_;
  Position<D> center_{};
  Rotation<3> to_camera_{};
  float scale_ = 1;
  std::vector<Element> elements_;
};

}  // namespace nd
}  // namespace tumble
