// One frame's worth of things to draw, in the camera's frame of reference, and the drawer that gathers them.
#pragma once

#include <list>
#include <unordered_map>

#include "camera.hpp"
#include "tumble/debug_draw.hpp"

namespace tumble::sandbox {

struct Vertex {
  Vec3 position;
  Vec3 normal;  ///< Zero for what is not lit.
  Color color;
};

/// One copy of a mesh. Its colour multiplies the mesh's.
struct Instance {
  Vec3 position;
  Rotation3 rotation;
  Color color{255, 255, 255};
};

/// A shape's geometry, and everywhere that it is drawn.
struct Batch {
  uint64_t key = 0;  ///< No other geometry ever has it.
  std::vector<Vertex> triangles, lines;
  std::vector<Instance> opaque, translucent;
};

struct Picture {
  std::list<Batch> batches;
  std::vector<Vertex> ground;  ///< The triangles of planes, which get a grid and cast no shadow.
  std::vector<Vertex> fills;   ///< Other triangles, over the shapes.
  std::vector<Vertex> lines;   ///< Over everything.
  std::vector<Vertex> points;
};

/// Keeps each shape's geometry for as long as it is drawn in every frame.
template <int D>
class PictureDrawer final : public nd::Drawer<D> {
 public:
  void begin(const Camera& camera);
  const Picture& finish();

  void segment(const nd::Position<D>& from, const nd::Position<D>& to, Color color) override;
  void polygon(List<nd::Position<D>> corners, Color color) override;
  void point(const nd::Position<D>& at, Color color) override;
  void plane(const nd::Pose<D>& pose, float reach, Color color) override;
  void shape(const nd::Shape<D>& shape, const nd::Pose<D>& pose, Color color) override;

 private:
  [[nodiscard]] Vec3 place(const nd::Position<D>& point) const { return camera_.to_local(in_space(point)); }
  Batch& batch_of(const nd::Shape<D>& shape);

  Camera camera_;
  Picture picture_;
  std::unordered_map<nd::Shape<D>, std::list<Batch>::iterator> batches_;
  uint32_t shapes_drawn_ = 0;
};

}  // namespace tumble::sandbox
