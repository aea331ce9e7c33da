// What collides by the names of a model's nodes: Godot's suffixes and Unreal's prefixes.
#include <algorithm>
#include <map>

#include "failure.hpp"
#include "import/models/model.hpp"
#include "import/strings.hpp"
#include "json/reader.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

enum class Kind : uint8_t { Plain, Nothing, Mesh, Hull, Rigid, UnrealHull };

constexpr json::Choice<Kind> suffixes[] = {
    {"col", Kind::Mesh},    {"colonly", Kind::Mesh},  {"convcol", Kind::Hull},    {"convcolonly", Kind::Hull},
    {"rigid", Kind::Rigid}, {"noimp", Kind::Nothing}, {"navmesh", Kind::Nothing}, {"occonly", Kind::Nothing}};

struct Meaning {
  Kind kind = Kind::Plain;
  std::string name;  ///< Without what said so.
};

Meaning meaning_of(std::string_view name) {
  for (const char* prefix : {"UCX_", "UBX_", "USP_", "UCP_"}) {
    if (name.starts_with(prefix)) return {Kind::UnrealHull, std::string(name.substr(4))};
  }
  // Editors number their copies, as in "Wall-col.001".
  const size_t end = name.find_last_not_of("0123456789._ ") + 1, mark = name.substr(0, end).find_last_of("-_$");
  for (const auto& [suffix, kind] : suffixes) {
    if (mark != name.npos && lower_case(name.substr(mark + 1, end - mark - 1)) == suffix)
      return {kind, std::string(name.substr(0, mark)).append(name.substr(end))};
  }
  return {Kind::Plain, std::string(name)};
}

/// A body, and the nodes that give it colliders.
struct Plan {
  std::string name;
  const ModelNode* origin;
  Kind kind;
  std::vector<const ModelNode*> sources;
};

std::vector<Plan> plan_bodies(const std::vector<ModelNode>& nodes, size_t& unmarked) {
  std::vector<Plan> plans;
  std::map<std::string, size_t> by_name;
  bool has_suffixes = false;
  for (const ModelNode& node : nodes) {
    const auto [kind, name] = meaning_of(node.name);
    if (kind == Kind::UnrealHull) continue;
    has_suffixes |= kind != Kind::Plain;
    by_name.try_emplace(name, plans.size());
    plans.push_back({name, &node, kind, {&node}});
  }
  const size_t drawn = plans.size();
  for (const ModelNode& node : nodes) {
    const auto [kind, name] = meaning_of(node.name);
    if (kind != Kind::UnrealHull) continue;
    // The mesh's own name may end in a number too.
    std::string owner = name;
    for (size_t cut = 0; !by_name.contains(owner) && (cut = owner.find_last_not_of("0123456789")) + 1 < owner.size();) {
      if (cut == owner.npos || (owner[cut] != '_' && owner[cut] != '.')) break;
      owner.resize(cut);
    }
    const auto [entry, added] = by_name.try_emplace(owner, plans.size());
    if (added) plans.push_back({owner, &node, Kind::Hull, {}});
    Plan& plan = plans[entry->second];
    if (plan.kind != Kind::Rigid) plan.kind = Kind::Hull;
    if (entry->second < drawn) std::erase(plan.sources, plan.origin);
    plan.sources.push_back(&node);
  }
  unmarked = has_suffixes ? std::erase_if(plans, [](const Plan& plan) { return plan.kind == Kind::Plain; }) : 0;
  return plans;
}

DraftBody<3> body_of(const Job& job, const Plan& plan) {
  const Affine<3> to_scene = model_to_scene(job);
  Rigid pose = Rigid::of(to_scene * plan.origin->place);
  pose.position = pose.map()(origin_near(plan.sources[0]->pieces, pose.inverse().map() * to_scene));
  DraftBody<3> body{.name = plan.name, .position = pose.position};
  pose.write_rotation(body.keys);
  if (plan.kind == Kind::Rigid) body.traits.set(Trait::Type, "dynamic");
  for (const ModelNode* source : plan.sources) {
    Surface surface = welded(source->pieces, pose.inverse().map() * to_scene);
    if (surface.triangles.empty()) continue;
    try {
      const ImportShape form = plan.kind >= Kind::Hull ? ImportShape::Hull : ImportShape::Mesh;
      body.colliders.push_back({.shape = shape_of(std::move(surface), form, job.options), .name = plan.name});
    } catch (const Failure& failure) {
      throw Failure("node " + in_quotes(source->name) + ": " + failure.what());
    }
  }
  return body;
}

}  // namespace

bool names_collision(std::string_view name) { return meaning_of(name).kind > Kind::Nothing; }
bool names_nothing(std::string_view name) { return meaning_of(name).kind == Kind::Nothing; }

Draft<3> import_nodes(Job& job, std::vector<ModelNode> nodes) {
  if (const size_t left = std::erase_if(nodes, [](const ModelNode& node) { return names_nothing(node.name); }))
    job.skipped.push_back(counted(left, "node") + ": left out by a suffix");
  if (nodes.empty()) throw Failure("no node with triangles is left to take");
  const bool named = std::ranges::any_of(nodes, names_collision, &ModelNode::name);
  if (!named || job.options.shape || job.options.body_type) return import_whole(job, nodes);

  Draft<3> draft;
  size_t unmarked = 0, counts[size_t(Kind::Rigid) + 1] = {};
  for (const Plan& plan : plan_bodies(nodes, unmarked)) {
    draft.bodies.push_back(body_of(job, plan));
    ++counts[size_t(std::max(plan.kind, Kind::Mesh))];
  }
  for (const auto& [kind, what] : {std::pair(Kind::Mesh, " as a static mesh"),
                                   {Kind::Hull, " as static hulls"},
                                   {Kind::Rigid, " as a dynamic hull"}}) {
    if (const size_t count = counts[size_t(kind)]) job.taken.push_back(counted(count, "node") + what + ", by name");
  }
  if (unmarked > 0) job.skipped.push_back(counted(unmarked, "node") + ": no suffix, where others have one");
  return draft;
}

}  // namespace tumble::io
