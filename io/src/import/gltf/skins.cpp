#include "import/gltf/skins.hpp"

#include "failure.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::gltf {
namespace {

struct SkinBone {
  std::string name;
  Rigid frame;
  int parent = -1;
  std::vector<Point<3>> children{};  ///< Their origins, in its frame.
};

std::string unused_name(const std::string& stem, std::set<std::string>& used) {
  std::string name = stem;
  for (size_t count = used.size(); name.empty() || !used.insert(name).second; ++count)
    name = stem + '#' + std::to_string(count);
  return name;
}

/// Joints that have no common ancestor among the skin's get one more bone, in their midst.
void join_roots(std::vector<SkinBone>& bones, std::set<std::string>& names) {
  const auto roots = std::ranges::count(bones, -1, &SkinBone::parent);
  if (roots < 2) return;
  SkinBone common{unused_name("root", names), {}};
  for (SkinBone& bone : bones) {
    if (bone.parent != -1) continue;
    bone.parent = int(bones.size());
    common.frame.position += bone.frame.position / double(roots);
  }
  bones.push_back(common);
}

std::vector<SkinBone> bones_of(const Job& job, File& file, const Tree& tree, const Reader& skin) {
  const Reader joints = Object(skin).at("joints");
  if (joints.items().size() == 0 || joints.items().size() >= 4096)
    joints.fail("a ragdoll takes from 1 to 4,095 joints");
  std::vector<SkinBone> bones;
  std::vector<int> bone_of(tree.nodes.size(), -1);
  std::set<std::string> names;
  for (const Reader joint : joints.items()) {
    const uint32_t node = file.position("nodes", joint);
    if (std::exchange(bone_of[node], int(bones.size())) != -1) joint.fail("the skin has this joint twice");
    bones.push_back({unused_name(name_of(file.all("nodes")[node]), names),
                     Rigid::of(model_to_scene(job) * tree.nodes[node].to_scene)});
  }
  for (const uint32_t node : tree.order) {
    const int above = tree.nodes[node].parent == Node::no_node ? -1 : bone_of[tree.nodes[node].parent];
    (bone_of[node] == -1 ? bone_of[node] : bones[size_t(bone_of[node])].parent) = above;
  }
  join_roots(bones, names);
  for (const SkinBone& bone : bones) {
    if (bone.parent == -1) continue;
    SkinBone& parent = bones[size_t(bone.parent)];
    parent.children.push_back((parent.frame.inverse() * bone.frame).position);
  }
  return bones;
}

Point<3> mean_of(const std::vector<Point<3>>& points) {
  Point<3> sum{};
  for (const Point<3>& point : points) sum += point / double(points.size());
  return sum;
}

/// `flesh` is in the bone's frame. A last bone runs through the middle of its flesh, to where that ends.
void write_build(Keys& keys, const SkinBone& bone, const std::vector<Point<3>>& flesh) {
  constexpr size_t fewest_vertices = 4;
  if (flesh.size() < fewest_vertices) return;
  const Point<3> way = normalized(mean_of(bone.children.empty() ? flesh : bone.children));
  double radius = 0, reach = 0;
  for (const Point<3>& point : flesh) {
    radius += length(cross(point, way)) / double(flesh.size());
    reach = std::max(reach, dot(point, way));
  }
  if (bone.children.empty()) keys.add("tip", narrowed(way * reach));
  if (radius > 0.01 * reach) keys.add("radius", float(radius));
}

std::string bones_text(const Job& job, const std::vector<SkinBone>& bones, std::vector<std::vector<Point<3>>> flesh) {
  flesh.resize(bones.size());
  std::string text;
  for (size_t index = 0; index < bones.size(); ++index) {
    const SkinBone& bone = bones[index];
    Keys keys;
    keys.add("name", bone.name);
    if (bone.parent != -1) keys.add("parent", bones[size_t(bone.parent)].name);
    const Rigid local = bone.parent == -1 ? bone.frame : bones[size_t(bone.parent)].frame.inverse() * bone.frame;
    local.write_rotation(keys.add("position", narrowed(local.position)));
    const Affine<3> to_bone = bone.frame.inverse().map() * model_to_scene(job);
    for (Point<3>& point : flesh[index]) point = to_bone(point);
    write_build(keys, bone, flesh[index]);
    text += (index == 0 ? "[\n   " : ",\n   ") + keys.text();
  }
  return text + ']';
}

}  // namespace

Draft<3> import_skins(Job& job, File& file, const Tree& tree, Meshes& meshes) {
  std::map<uint32_t, std::vector<uint32_t>> wearers;
  for (const uint32_t index : tree.order) {
    Object node(file.all("nodes")[index]);
    if (tree.nodes[index].in_scene && job.admits(tree.nodes[index].pick) && node.find("skin") && node.find("mesh"))
      wearers[file.position("skins", node.at("skin"))].push_back(index);
  }
  if (wearers.empty()) throw Failure("no mesh of its scene has a skin, which a ragdoll needs");
  if (wearers.size() > 256) throw Failure("there are more than the limit of 256 skins");

  Draft<3> draft;
  std::set<std::string> names;
  for (const auto& [index, nodes] : wearers) {
    const Reader skin = file.all("skins")[index];
    const std::vector<SkinBone> bones = bones_of(job, file, tree, skin);
    std::vector<std::vector<Point<3>>> flesh(bones.size());
    for (const uint32_t node : nodes) meshes.add_flesh(node, flesh);
    const std::string name = unused_name(name_of(skin).empty() ? "ragdoll" : name_of(skin), names);
    if (std::ranges::all_of(flesh, &std::vector<Point<3>>::empty))
      job.warn(skin.path() + ": no weights could be read, so thicknesses are guessed and last bones have no body");
    draft.ragdolls.emplace_back().add("name", name).add_literal("bones", bones_text(job, bones, std::move(flesh)));
    job.taken.push_back(in_quotes(name) + ": a ragdoll of " + counted(bones.size(), "bone"));
  }
  return draft;
}

}  // namespace tumble::io::gltf
