// Gathers the triangles of a glTF scene as a viewer shows it at rest: with default morph weights, skins and instances.
#include "failure.hpp"
#include "import/formats.hpp"
#include "import/gltf/nodes.hpp"
#include "import/strings.hpp"

namespace tumble::io::gltf {
namespace {

constexpr size_t max_triangles = 10'000'000;
constexpr size_t max_vertices = 3 * max_triangles;

enum class Mode : uint8_t { Triangles = 4, Strip = 5, Fan = 6 };

/// How a node draws its mesh.
struct Use {
  std::vector<Affine<3>> places{1};
  std::vector<Affine<3>> joints;
  std::optional<Reader> weights;
};

class Gatherer {
 public:
  Gatherer(Job& job, File& file) : job_(job), file_(file) {}

  Mesh gather() {
    const std::vector<Node> nodes = place_nodes(job_, file_);
    job_.check_picks("node");
    size_t taken = 0, unchosen = 0;
    for (size_t i = 0; i < nodes.size(); ++i) {
      Object node(file_.all("nodes")[i]);
      if (!nodes[i].in_scene || !node.find("mesh")) continue;
      const bool admitted = job_.admits(nodes[i].pick);
      ++(admitted ? taken : unchosen);
      if (admitted) add_mesh(file_.at("meshes", node.at("mesh")), use_of(node, nodes[i], nodes));
    }
    if (nodes.empty()) {
      for (const Reader& mesh : file_.all("meshes")) add_mesh(mesh, {});
    }
    if (mesh_.triangles.empty()) {
      throw Failure(unchosen > 0 ? "the nodes that were chosen have no triangles" : "its scene has no triangles");
    }
    if (taken > 0) job_.taken.push_back(counted(taken, "node") + " with a mesh");
    if (unchosen > 0) job_.skipped.push_back(counted(unchosen, "node") + ": not chosen");
    if (without_faces_ > 0) job_.skipped.push_back(counted(without_faces_, "primitive") + ": only points or lines");
    return std::move(mesh_);
  }

 private:
  Use use_of(Object& source, const Node& node, const std::vector<Node>& nodes) {
    Use use{.places = instances_of(file_, source.value()), .weights = source.find("weights")};
    for (Affine<3>& place : use.places) place = node.to_scene * place;
    if (const std::optional<Reader> skin = source.find("skin")) {
      use.joints = joints_of(file_, file_.at("skins", *skin), nodes);
    }
    return use;
  }

  void add_mesh(const Reader& source, Use use) {
    Object mesh(source);
    if (!use.weights) use.weights = mesh.find("weights");
    for (const Reader primitive : mesh.at("primitives").items()) add_primitive(Object(primitive), use);
  }

  void add_primitive(Object primitive, const Use& use) {
    auto mode = uint8_t(Mode::Triangles);
    primitive.read("mode", mode);
    if (mode > uint8_t(Mode::Fan)) primitive.at("mode").fail_expecting("a mode from 0 to 6");
    Object attributes(primitive.at("attributes"));
    const std::optional<Reader> positions = attributes.find("POSITION");
    if (mode < uint8_t(Mode::Triangles) || !positions) {
      ++without_faces_;
      return;
    }
    const std::optional<Reader> draco = extension(primitive.value(), "KHR_draco_mesh_compression");
    if (draco && !Object(file_.at("accessors", *positions)).find("bufferView")) {
      draco->fail("the mesh is packed with Draco; export it without compression");
    }

    const std::vector<double> numbers = file_.numbers(*positions, "VEC3");
    std::vector<Point<3>> points(numbers.size() / 3);
    for (size_t i = 0; i < numbers.size(); ++i) points[i / 3][int(i % 3)] = numbers[i];
    if (use.weights) morph(primitive, use.weights->as<std::vector<double>>(), points);
    const std::vector<Triangle> triangles = triangles_of(primitive, Mode(mode), points.size());
    if (!use.joints.empty() && attributes.find("JOINTS_0")) {
      // The joints alone place a skinned mesh.
      add(primitive.value(), skinned(attributes.value(), use.joints, points), triangles, {});
    } else {
      for (const Affine<3>& place : use.places) add(primitive.value(), points, triangles, place);
    }
  }

  std::vector<double> per_vertex(const Reader& index, size_t width, size_t vertices) {
    std::vector<double> numbers = file_.numbers(index, width == 3 ? "VEC3" : "VEC4");
    if (numbers.size() != width * vertices) index.fail("its count differs from that of the positions");
    return numbers;
  }

  void morph(Object& primitive, const std::vector<double>& weights, std::vector<Point<3>>& points) {
    size_t next = 0;
    for (const Reader target : primitive.items("targets")) {
      const double weight = next < weights.size() ? weights[next++] : 0;
      const std::optional<Reader> index = Object(target).find("POSITION");
      if (weight == 0 || !index) continue;
      const std::vector<double> moves = per_vertex(*index, 3, points.size());
      for (size_t i = 0; i < moves.size(); ++i) points[i / 3][int(i % 3)] += weight * moves[i];
    }
  }

  std::vector<Point<3>> skinned(const Reader& attributes, const std::vector<Affine<3>>& joints,
                                const std::vector<Point<3>>& points) {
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
      }
    }
    for (size_t i = 0; i < points.size(); ++i) sums[i] = totals[i] > 0 ? sums[i] / totals[i] : points[i];
    return sums;
  }

  std::vector<Triangle> triangles_of(Object& primitive, Mode mode, size_t vertices) {
    const std::optional<Reader> source = primitive.find("indices");
    const std::vector<double> indices = source ? file_.numbers(*source, "SCALAR") : std::vector<double>();
    const size_t count = source ? indices.size() : vertices;
    const auto corner = [&](size_t i) {
      if (!source) return uint32_t(i);
      if (indices[i] < 0 || indices[i] >= double(vertices)) {
        source->fail("index " + std::to_string(i) + " names a vertex beyond the " + std::to_string(vertices) +
                     " that there are");
      }
      return uint32_t(indices[i]);
    };
    if (mode == Mode::Triangles && count % 3 != 0 && job_.has_room_to_warn()) {
      job_.warn(primitive.value().path() + ": its last corners make no triangle, and are left out");
    }
    std::vector<Triangle> triangles;
    for (size_t i = 0; i + 2 < count; i += mode == Mode::Triangles ? 3 : 1) {
      const size_t swap = mode == Mode::Strip ? i % 2 : 0;
      triangles.push_back({corner(mode == Mode::Fan ? 0 : i), corner(i + 1 + swap), corner(i + 2 - swap)});
    }
    return triangles;
  }

  void add(const Reader& primitive, const std::vector<Point<3>>& points, const std::vector<Triangle>& triangles,
           const Affine<3>& place) {
    if (mesh_.triangles.size() + triangles.size() > max_triangles ||
        mesh_.vertices.size() + points.size() > max_vertices) {
      primitive.fail("the scene is over the limit of 10 million triangles or 30 million vertices");
    }
    const auto first = uint32_t(mesh_.vertices.size());
    for (const Point<3>& point : points) {
      const nd::Vec<3>& vertex = mesh_.vertices.emplace_back(narrowed(place(point)));
      if (!std::isfinite(vertex.x + vertex.y + vertex.z)) primitive.fail("its transforms put a vertex too far out");
    }
    // A mirror would turn the faces inside out.
    const bool mirrored = dot(cross(place.axes[0], place.axes[1]), place.axes[2]) < 0;
    for (const auto& [a, b, c] : triangles) {
      mesh_.triangles.push_back({first + a, first + (mirrored ? c : b), first + (mirrored ? b : c)});
    }
  }

  Job& job_;
  File& file_;
  Mesh mesh_;
  size_t without_faces_ = 0;
};

}  // namespace
}  // namespace tumble::io::gltf

namespace tumble::io {

Mesh read_gltf(Job& job, std::string_view bytes) {
  gltf::File file(job, bytes);
  return gltf::Gatherer(job, file).gather();
}

}  // namespace tumble::io
