#include "import/gltf/meshes.hpp"

#include <algorithm>
#include <numeric>

#include "failure.hpp"
#include "import/codecs/codecs.hpp"

namespace tumble::io::gltf {
namespace {

enum class Mode : uint8_t { Triangles = 4, Strip = 5, Fan = 6 };

struct Corners {
  std::vector<double> positions;
  std::vector<double> indices;
};

Corners corners_in_draco(File& file, const Reader& packing) {
  Object fields(packing);
  const std::string_view packed = file.view(fields.at("bufferView"));
  const auto id = Object(fields.at("attributes")).get<uint32_t>("POSITION");
  try {
    const auto [positions, indices] = from_draco(packed, id);
    if (!std::ranges::all_of(positions, [](float number) { return std::isfinite(number); }))
      throw Failure("a position is not a finite number");
    return {{positions.begin(), positions.end()}, {indices.begin(), indices.end()}};
  } catch (const Failure& failure) {
    packing.fail(failure.what());
  }
}

Corners corners_in_accessors(File& file, const Reader& positions, const std::optional<Reader>& indices) {
  Corners corners{file.numbers(positions, "VEC3")};
  corners.indices = indices ? file.numbers(*indices, "SCALAR") : std::vector<double>(corners.positions.size() / 3);
  if (!indices) std::iota(corners.indices.begin(), corners.indices.end(), 0.0);
  return corners;
}

void add_triangles(const Reader& source, const Corners& corners, Mode mode, Mesh& mesh) {
  const size_t vertices = corners.positions.size() / 3;
  const auto corner = [&](size_t i) {
    if (corners.indices[i] < 0 || corners.indices[i] >= double(vertices)) {
      source.fail("index " + std::to_string(i) + " names a vertex beyond the " + std::to_string(vertices) +
                  " that there are");
    }
    return uint32_t(mesh.vertices.size()) + uint32_t(corners.indices[i]);
  };
  for (size_t i = 0; i + 2 < corners.indices.size(); i += mode == Mode::Triangles ? 3 : 1) {
    const size_t swap = mode == Mode::Strip ? i % 2 : 0;
    mesh.triangles.push_back({corner(mode == Mode::Fan ? 0 : i), corner(i + 1 + swap), corner(i + 2 - swap)});
  }
}

void check_counts(size_t triangles, size_t vertices) {
  if (triangles > max_triangles || vertices > 3 * max_triangles)
    throw Failure("the scene is over the limit of 10 million triangles or 30 million vertices");
}

}  // namespace

void Meshes::add_node(uint32_t index, const Affine<3>& place, std::vector<Piece>& pieces) {
  Object node(file_.all("nodes")[index]);
  if (!node.find("mesh")) return;
  Deformation deformation{.weights = node.find("weights")};
  if (const std::optional<Reader> skin = node.find("skin")) {
    // The joints alone place a skinned mesh, so here it is brought into the node's frame.
    deformation.joints = joints_of(file_, file_.at("skins", *skin), tree_.nodes);
    for (Affine<3>& joint : deformation.joints) joint = inverse(tree_.nodes[index].to_scene) * joint;
  }
  const std::shared_ptr<const Mesh> mesh = read(file_.position("meshes", node.at("mesh")), deformation);
  for (const Affine<3>& instance : instances_of(file_, node.value())) add(mesh, place * instance, pieces);
}

void Meshes::add_flesh(uint32_t index, std::vector<std::vector<Point<3>>>& flesh) {
  Object node(file_.all("nodes")[index]);
  const std::shared_ptr<const Mesh> mesh =
      read(file_.position("meshes", node.at("mesh")),
           {joints_of(file_, file_.at("skins", node.at("skin")), tree_.nodes), node.find("weights"), &flesh});
  check_counts(triangles_ += mesh->triangles.size(), vertices_ += mesh->vertices.size());
}

void Meshes::add_mesh(uint32_t index, const Affine<3>& place, std::vector<Piece>& pieces) {
  add(read(index, {}), place, pieces);
}

void Meshes::add(const std::shared_ptr<const Mesh>& mesh, const Affine<3>& place, std::vector<Piece>& pieces) {
  if (mesh->triangles.empty()) return;
  check_counts(triangles_ += mesh->triangles.size(), vertices_ += mesh->vertices.size());
  pieces.push_back({mesh, place});
}

std::shared_ptr<const Mesh> Meshes::read(uint32_t index, Deformation deformation) {
  const bool is_plain = deformation.joints.empty() && !deformation.weights;
  if (is_plain && plain_.contains(index)) return plain_[index];
  Object source(file_.all("meshes")[index]);
  if (!deformation.weights) deformation.weights = source.find("weights");
  const auto mesh = std::make_shared<Mesh>();
  for (const Reader primitive : source.at("primitives").items()) add_primitive(Object(primitive), deformation, *mesh);
  if (is_plain) plain_[index] = mesh;
  return mesh;
}

void Meshes::add_primitive(Object primitive, const Deformation& deformation, Mesh& mesh) {
  auto mode = uint8_t(Mode::Triangles);
  primitive.read("mode", mode);
  if (mode > uint8_t(Mode::Fan)) primitive.at("mode").fail_expecting("a mode from 0 to 6");
  Object attributes(primitive.at("attributes"));
  const std::optional<Reader> positions = attributes.find("POSITION"), indices = primitive.find("indices");
  if (mode < uint8_t(Mode::Triangles) || !positions) {
    ++without_faces;
    return;
  }
  const std::optional<Reader> draco = extension(primitive.value(), "KHR_draco_mesh_compression");
  const Corners corners = draco ? corners_in_draco(file_, *draco) : corners_in_accessors(file_, *positions, indices);
  if (draco) mode = uint8_t(Mode::Triangles);
  if (mode == uint8_t(Mode::Triangles) && corners.indices.size() % 3 != 0 && job_.has_room_to_warn())
    job_.warn(primitive.value().path() + ": its last corners make no triangle, and are left out");
  add_triangles(indices.value_or(primitive.value()), corners, Mode(mode), mesh);

  std::vector<Point<3>> points(corners.positions.size() / 3);
  for (size_t i = 0; i < corners.positions.size(); ++i) points[i / 3][int(i % 3)] = corners.positions[i];
  if (deformation.weights) morph(primitive, deformation.weights->as<std::vector<double>>(), points);
  // Draco holds the weights too, so such a mesh stays as it was bound.
  if (!deformation.joints.empty() && attributes.find("JOINTS_0") && !draco)
    points = skinned(attributes.value(), deformation, points);
  mesh.vertices.insert(mesh.vertices.end(), points.begin(), points.end());
  check_counts(mesh.triangles.size(), mesh.vertices.size());
}

std::vector<double> Meshes::per_vertex(const Reader& index, size_t width, size_t vertices) {
  std::vector<double> numbers = file_.numbers(index, width == 3 ? "VEC3" : "VEC4");
  if (numbers.size() != width * vertices) index.fail("its count differs from that of the positions");
  return numbers;
}

void Meshes::morph(Object& primitive, const std::vector<double>& weights, std::vector<Point<3>>& points) {
  size_t next = 0;
  for (const Reader target : primitive.items("targets")) {
    const double weight = next < weights.size() ? weights[next++] : 0;
    const std::optional<Reader> index = Object(target).find("POSITION");
    if (weight == 0 || !index) continue;
    const std::vector<double> moves = per_vertex(*index, 3, points.size());
    for (size_t i = 0; i < moves.size(); ++i) points[i / 3][int(i % 3)] += weight * moves[i];
  }
}

std::vector<Point<3>> Meshes::skinned(const Reader& attributes, const Deformation& deformation,
                                      const std::vector<Point<3>>& points) {
  const std::vector<Affine<3>>& joints = deformation.joints;
  std::vector<std::pair<double, size_t>> heaviest(points.size());
  std::vector<Point<3>> sums(points.size());
  std::vector<double> totals(points.size());
  for (const Reader index : attributes.members()) {
    if (!index.key().starts_with("JOINTS_")) continue;
    const std::string partner = "WEIGHTS_" + std::string(index.key().substr(7));
    const std::vector<double> chosen = per_vertex(index, 4, points.size());
    const std::vector<double> weights = per_vertex(Object(attributes).at(partner), 4, points.size());
    for (size_t i = 0; i < chosen.size(); ++i) {
      if (weights[i] == 0) continue;
      if (chosen[i] < 0 || chosen[i] >= double(joints.size())) {
        index.fail("vertex " + std::to_string(i / 4) + " names a joint that its skin lacks");
      }
      sums[i / 4] += joints[size_t(chosen[i])](points[i / 4]) * weights[i];
      totals[i / 4] += weights[i];
      heaviest[i / 4] = std::max(heaviest[i / 4], {weights[i], size_t(chosen[i])});
    }
  }
  for (size_t i = 0; i < points.size(); ++i) {
    sums[i] = totals[i] > 0 ? sums[i] / totals[i] : points[i];
    if (totals[i] > 0 && deformation.flesh != nullptr) (*deformation.flesh)[heaviest[i].second].push_back(sums[i]);
  }
  return sums;
}

}  // namespace tumble::io::gltf
