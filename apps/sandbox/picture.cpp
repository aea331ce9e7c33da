// Gathers what a drawer is given into batches.
#include "picture.hpp"

#include <algorithm>

namespace tumble::sandbox {
namespace {

uint64_t next_key() {
  static uint64_t last = 0;
  return ++last;
}

}  // namespace

template <int D>
void PictureDrawer<D>::begin(const Camera& camera) {
  camera_ = camera;
  shapes_drawn_ = 0;
  for (Batch& batch : picture_.batches) {
    batch.opaque.clear();
    batch.translucent.clear();
  }
  for (std::vector<Vertex>* list : {&picture_.ground, &picture_.fills, &picture_.lines, &picture_.points})
    list->clear();
}

template <int D>
const Picture& PictureDrawer<D>::finish() {
  const auto unused = [](const Batch& batch) { return batch.opaque.empty() && batch.translucent.empty(); };
  std::erase_if(batches_, [&](const auto& entry) { return unused(*entry.second); });
  picture_.batches.remove_if(unused);
  return picture_;
}

template <int D>
void PictureDrawer<D>::segment(const nd::Position<D>& from, const nd::Position<D>& to, Color color) {
  picture_.lines.push_back({place(from), {}, color});
  picture_.lines.push_back({place(to), {}, color});
}

template <int D>
void PictureDrawer<D>::polygon(List<nd::Position<D>> corners, Color color) {
  for (size_t i = 2; i < corners.size(); ++i) {
    for (const size_t corner : {size_t{0}, i - 1, i}) picture_.fills.push_back({place(corners[corner]), {}, color});
  }
}

template <int D>
void PictureDrawer<D>::point(const nd::Position<D>& at, Color color) {
  picture_.points.push_back({place(at), {}, color});
}

template <int D>
void PictureDrawer<D>::plane(const nd::Pose<D>& pose, float reach, Color color) {
  const size_t first = picture_.fills.size();
  nd::Drawer<D>::plane(pose, reach, color);
  if (color.a < 255) return;
  const Vec3 normal = inverse(camera_.upright) * in_space(pose.world_vector({0, 1}));
  for (size_t i = first; i < picture_.fills.size(); ++i)
    picture_.ground.push_back({picture_.fills[i].position, D == 3 ? normal : Vec3(), color});
  picture_.fills.resize(first);
  // The edge of an endless plane is not to be seen in 3D, and in 2D its line belongs under the shapes.
  picture_.lines.resize(picture_.lines.size() - (D == 3 ? 8 : 2));
}

template <int D>
Batch& PictureDrawer<D>::batch_of(const nd::Shape<D>& shape) {
  if (const auto found = batches_.find(shape); found != batches_.end()) return *found->second;
  Batch& batch = picture_.batches.emplace_back();
  batches_.emplace(shape, std::prev(picture_.batches.end()));
  batch.key = next_key();
  const nd::Tessellation<D> drawn = tessellate(shape);
  const auto vertex = [&](uint32_t index, uint8_t grey) {
    return Vertex{in_space(drawn.points[index]), D == 3 ? in_space(drawn.normals[index]) : Vec3(), {grey, grey, grey}};
  };
  for (const std::vector<uint32_t>& face : drawn.faces) {
    for (size_t i = 2; i < face.size(); ++i) {
      for (const uint32_t index : {face[0], face[i - 1], face[i]}) batch.triangles.push_back(vertex(index, 255));
    }
  }
  // In 3D, light shows the form of what has many edges better than the edges would.
  if (D == 3 && (drawn.lines.size() > 100 || shape.type() >= ShapeType::Compound)) return batch;
  for (const auto& line : drawn.lines) {
    for (const uint32_t index : line) {
      Vertex end = vertex(index, D == 2 ? 150 : 175);
      end.normal = {};
      batch.lines.push_back(end);
    }
  }
  return batch;
}

template <int D>
void PictureDrawer<D>::shape(const nd::Shape<D>& shape, const nd::Pose<D>& pose, Color color) {
  if (shape.type() == ShapeType::Plane || shape.type() == ShapeType::Particle)
    return nd::Drawer<D>::shape(shape, pose, color);
  Instance instance{place(pose.position), inverse(camera_.upright) * in_space(pose.rotation), color};
  // In 2D, depth keeps the order of drawing across batches.
  if (D == 2) instance.position.z = std::min(float(++shapes_drawn_) * 2e-6f, 0.9f);
  Batch& batch = batch_of(shape);
  (color.a == 255 ? batch.opaque : batch.translucent).push_back(instance);
}

template class PictureDrawer<2>;
template class PictureDrawer<3>;

}  // namespace tumble::sandbox
