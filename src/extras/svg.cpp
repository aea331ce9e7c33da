// The SVG drawer. In 3D, faces are painted from the back, each at the depth of its farthest corner.
#include "base/sort.hpp"
#include "extras/drawing.hpp"

namespace tumble::nd {

using namespace drawing;

namespace {

template <int D>
Vec<3> in_space(const Vec<D>& v) {
  return {v.x, v.y, D == 3 ? v[D - 1] : 0};
}

/// To a tenth of a pixel, whatever the locale.
std::string number(float pixels) {
  const long tenths = std::lround(std::clamp(pixels, -1e7f, 1e7f) * 10);
  return (tenths < 0 ? "-" : "") + std::to_string(std::abs(tenths) / 10) + '.' + char('0' + std::abs(tenths) % 10);
}

std::string paint(const std::string& attribute, Color color) {
  std::string text = ' ' + attribute + "=\"#";
  for (const uint8_t value : {color.r, color.g, color.b}) {
    for (const int digit : {value / 16, value % 16}) text += "0123456789abcdef"[digit];
  }
  if (color.a < 255) text += "\" " + attribute + "-opacity=\"" + std::to_string(color.a * 1000 / 255) + "e-3";
  return text + '"';
}

}  // namespace

template <int D>
void SvgDrawer<D>::frame() {
  options_.width = std::max(options_.width, 1);
  options_.height = std::max(options_.height, 1);
  center_ = middle(options_.view);
  if (D == 3) {
    to_camera_ = Rotation<3>::from_angle({0.45f, 0, 0}) * Rotation<3>::from_angle({0, -0.5f, 0}) *
                 rotation_between(in_space(options_.up), Vec<3>{0, 1});
  } else if (options_.up.y < 0) {
    to_camera_ = Rotation<3>::from_angle({pi, 0, 0});
  }
  float fill = 0;
  for (int bits = 0; bits < 1 << D; ++bits) {
    const Vec<3> seen = to_camera_ * in_space(corner(options_.view, bits) - center_);
    fill = std::max({fill, std::abs(seen.x) / float(options_.width), std::abs(seen.y) / float(options_.height)});
  }
  scale_ = fill > 0 && fill < infinity ? 0.45f / fill : 1;
}

template <int D>
Bounds<D> SvgDrawer<D>::view() const {
  const Vec<D> half = Vec<D>{float(options_.width), float(options_.height)} / (2 * scale_);
  const Vec<D> reach = D == 2 ? half : Vec<D>::all(2 * length(half));
  return {center_ - reach, center_ + reach};
}

template <int D>
Vec<3> SvgDrawer<D>::project(const Position<D>& point) const {
  const Vec<3> seen = to_camera_ * in_space(point - center_) * scale_;
  return {float(options_.width) / 2 + seen.x, float(options_.height) / 2 - seen.y, seen.z};
}

template <int D>
void SvgDrawer<D>::add(List<Position<D>> points, Color color) {
  if (points.empty()) return;
  const bool filled = points.size() > 2;
  float depth = infinity;
  std::string text = "<path d=\"M";
  for (const Position<D>& point : points) {
    const Vec<3> seen = project(point);
    if (!std::isfinite(seen.x + seen.y + seen.z)) return;
    text += ' ' + number(seen.x) + ',' + number(seen.y);
    if (D == 3 && filled && color.a == 255) depth = std::min(depth, seen.z);
  }
  text += points.size() == 1 ? "h0\" stroke-width=\"5\"" : filled ? "z\"" : "\"";
  if (filled) text += paint("fill", color);
  // A thin stroke closes the seams between faces.
  if (filled && color.a == 255) text += " stroke-width=\"0.6\"";
  if (!filled || color.a == 255) text += paint("stroke", color);
  elements_.push_back({depth, text + "/>\n"});
}

template <int D>
bool SvgDrawer<D>::add_solid(const Shape<D>& shape, const Pose<D>& pose, Color color) {
  if (!shape || shape.type() == ShapeType::Plane || shape.type() == ShapeType::Particle) return false;
  const Tessellation<D> drawn = tessellate(shape);
  std::vector<Position<D>> corners;
  for (const std::vector<uint32_t>& face : drawn.faces) {
    corners.clear();
    Vec<D> normal;
    for (const uint32_t index : face) {
      corners.push_back(pose.world_point(drawn.points[index]));
      normal += drawn.normals[index];
    }
    Vec<3> seen = to_camera_ * in_space(pose.world_vector(normalized(normal)));
    if (seen.z < -0.1f && shape.volume() > 0) continue;
    if (seen.z < -0.1f) seen = -seen;
    add(corners, shaded(color, 0.78f + 0.3f * dot(seen, Vec<3>{-0.36f, 0.8f, 0.48f})));
  }
  return true;
}

template <int D>
std::string SvgDrawer<D>::text() const {
  const std::string width = std::to_string(options_.width), height = std::to_string(options_.height);
  std::string text = R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + width + "\" height=\"" + height +
                     "\" viewBox=\"0 0 " + width + ' ' + height +
                     R"(" stroke-width="1.2" stroke-linecap="round" stroke-linejoin="round">)" +
                     "\n<rect width=\"100%\" height=\"100%\"" + paint("fill", options_.background) + "/>\n";
  std::vector<std::pair<float, size_t>> order;
  order.reserve(elements_.size());
  for (size_t i = 0; i < elements_.size(); ++i) order.emplace_back(elements_[i].depth, i);
  core::sort_items(order);
  for (const auto& [depth, index] : order) text += elements_[index].text;
  return text + "</svg>\n";
}

// One by one, since the whole class would bring a virtual table without type information.
template void SvgDrawer<dim>::frame();
template Bounds<dim> SvgDrawer<dim>::view() const;
template void SvgDrawer<dim>::add(List<Position<dim>>, Color);
template bool SvgDrawer<dim>::add_solid(const Shape<dim>&, const Pose<dim>&, Color);
template std::string SvgDrawer<dim>::text() const;

}  // namespace tumble::nd
