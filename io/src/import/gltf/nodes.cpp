// The transforms of a glTF file: of nodes, of instances and of joints.
#include "import/gltf/nodes.hpp"

#include <algorithm>

#include "import/strings.hpp"

namespace tumble::io::gltf {
namespace {

Affine<3> from_columns(const double* m) {
  return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[12], m[13], m[14]}};
}

/// Scales, then turns, then moves.
struct Placement {
  std::array<double, 3> translation{};
  std::array<double, 4> rotation{0, 0, 0, 1};
  std::array<double, 3> scale{1, 1, 1};

  [[nodiscard]] Affine<3> transform(const Reader& owner) const {
    const auto [x, y, z, w] = rotation;
    const double size = std::sqrt(x * x + y * y + z * z + w * w);
    if (size == 0) owner.fail("its rotation is zero, and so no quaternion");
    const nd::Rotation<3, double> turn{x / size, y / size, z / size, w / size};
    Affine<3> result = Affine<3>::scaling({scale[0], scale[1], scale[2]});
    for (Point<3>& axis : result.axes) axis = turn * axis;
    result.origin = {translation[0], translation[1], translation[2]};
    return result;
  }
};

Affine<3> local_transform(Object node) {
  if (const std::optional<Reader> matrix = node.find("matrix")) {
    return from_columns(matrix->as<std::array<double, 16>>().data());
  }
  Placement placement;
  node.read("translation", placement.translation);
  node.read("rotation", placement.rotation);
  node.read("scale", placement.scale);
  return placement.transform(node.value());
}

void mark_scene(Job& job, File& file, std::vector<Node>& nodes) {
  const std::vector<Reader>& scenes = file.all("scenes");
  if (scenes.empty()) {
    for (Node& node : nodes) node.in_scene = true;
    return;
  }
  const std::optional<Reader> given = Object(file.root()).find("scene");
  const uint32_t chosen = given ? file.position("scenes", *given) : 0;
  for (const Reader root : Object(scenes[chosen]).items("nodes")) nodes[file.position("nodes", root)].in_scene = true;
  if (scenes.size() > 1)
    job.skipped.push_back(counted(scenes.size() - 1, "other scene") + ": only the default is taken");
}

}  // namespace

std::string name_of(const Reader& object) {
  const std::optional<Reader> name = Object(object).find("name");
  return name && name->is_string() ? name->as<std::string>() : std::string();
}

Tree place_nodes(Job& job, File& file) {
  const std::vector<Reader>& sources = file.all("nodes");
  std::vector<Node> nodes(sources.size());
  mark_scene(job, file, nodes);

  std::vector<bool> has_parent(sources.size());
  for (const Reader& source : sources) {
    for (const Reader child : Object(source).items("children")) {
      const uint32_t index = file.position("nodes", child);
      if (has_parent[index]) child.fail("node " + std::to_string(index) + " has a parent already");
      has_parent[index] = true;
    }
  }

  // Each node starts with what its parent hands down.
  std::vector<uint32_t> waiting;
  std::vector<bool> placed(sources.size());
  std::vector<uint32_t> order;
  for (auto index = uint32_t(sources.size()); index-- > 0;) {
    if (!has_parent[index]) waiting.push_back(index);
  }
  while (!waiting.empty()) {
    const uint32_t index = waiting.back();
    waiting.pop_back();
    placed[index] = true;
    order.push_back(index);
    Object source(sources[index]);
    Node& node = nodes[index];
    node.local = local_transform(source);
    node.to_scene = node.to_scene * node.local;
    node.pick = job.pick(name_of(source.value()), node.pick);
    const auto first_child = ptrdiff_t(waiting.size());
    for (const Reader child : source.items("children")) {
      Node& inner = nodes[waiting.emplace_back(child.as<uint32_t>())];
      inner = {node.to_scene, {}, index, node.pick, node.in_scene || inner.in_scene};
    }
    std::reverse(waiting.begin() + first_child, waiting.end());
  }
  for (size_t index = 0; index < sources.size(); ++index) {
    if (!placed[index]) sources[index].fail("its parents form a loop");
  }
  return {std::move(nodes), std::move(order)};
}

std::vector<Affine<3>> instances_of(File& file, const Reader& node) {
  const std::optional<Reader> instancing = extension(node, "EXT_mesh_gpu_instancing");
  if (!instancing) return {Affine<3>()};
  Object attributes(Object(*instancing).at("attributes"));
  std::vector<Placement> placements;
  const auto read = [&]<size_t N>(std::string_view name, std::array<double, N> Placement::* part) {
    const std::optional<Reader> index = attributes.find(name);
    if (!index) return;
    const std::vector<double> numbers = file.numbers(*index, N == 3 ? "VEC3" : "VEC4");
    if (numbers.size() / N > 1'000'000) index->fail("there are more than the limit of a million instances");
    if (placements.empty()) placements.resize(numbers.size() / N);
    if (placements.size() != numbers.size() / N) index->fail("the attributes differ in their counts");
    for (size_t i = 0; i < numbers.size(); ++i) (placements[i / N].*part)[i % N] = numbers[i];
  };
  read("TRANSLATION", &Placement::translation);
  read("ROTATION", &Placement::rotation);
  read("SCALE", &Placement::scale);
  std::vector<Affine<3>> instances;
  instances.reserve(placements.size());
  for (const Placement& placement : placements) instances.push_back(placement.transform(*instancing));
  return instances;
}

std::vector<Affine<3>> joints_of(File& file, const Reader& skin, const std::vector<Node>& nodes) {
  Object object(skin);
  std::vector<Affine<3>> joints;
  for (const Reader joint : object.at("joints").items())
    joints.push_back(nodes[file.position("nodes", joint)].to_scene);
  if (const std::optional<Reader> index = object.find("inverseBindMatrices")) {
    const std::vector<double> matrices = file.numbers(*index, "MAT4");
    if (matrices.size() < 16 * joints.size()) index->fail("there are fewer matrices than joints");
    for (size_t i = 0; i < joints.size(); ++i) joints[i] = joints[i] * from_columns(&matrices[16 * i]);
  }
  return joints;
}

}  // namespace tumble::io::gltf
