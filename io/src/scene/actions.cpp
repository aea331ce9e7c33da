// The section `actions`: edits that are read at load and applied between steps.
#include <algorithm>

#include "failure.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
using Edit = typename Action<D>::Edit;

template <int D>
Edit<D> read_remove(Object& /*object*/) {
  return [](const nd::Body<D>& body) { body.remove(); };
}

template <int D>
Edit<D> read_set_velocity(Object& object) {
  return [velocity = object.get<nd::Vec<D>>("value")](const nd::Body<D>& body) { body.set_velocity(velocity); };
}

template <int D>
Edit<D> read_impulse(Object& object) {
  const auto impulse = object.get<nd::Vec<D>>("value");
  std::optional<nd::Position<D>> point;
  object.read("point", point);
  return [=](const nd::Body<D>& body) { point ? body.apply_impulse(impulse, *point) : body.apply_impulse(impulse); };
}

template <int D>
Edit<D> read_teleport(Object& object) {
  return [position = object.get<nd::Position<D>>("value")](const nd::Body<D>& body) { body.set_position(position); };
}

template <int D>
Edit<D> read_set_type(Object& object) {
  return [type = object.at("value").choose(body_types)](const nd::Body<D>& body) { body.set_type(type); };
}

template <int D>
constexpr Choice<Edit<D> (*)(Object&)> verbs[] = {
    {"remove", read_remove<D>},     {"set_velocity", read_set_velocity<D>}, {"impulse", read_impulse<D>},
    {"teleport", read_teleport<D>}, {"set_type", read_set_type<D>},
};

template <int D>
bool earlier(const Action<D>& a, const Action<D>& b) {
  return a.step != b.step ? a.step < b.step : a.index < b.index;
}

template <int D>
void refuse_actions_on_removed_bodies(const std::vector<Action<D>>& actions, const std::vector<Reader>& sources) {
  std::unordered_map<Id, size_t> removals;
  for (const Action<D>& action : actions) {
    Object source(sources[action.index]);
    if (const auto removal = removals.find(action.body); removal != removals.end()) {
      const Reader name = source.at("body");
      name.fail(in_quotes(name.string()) + " has by then been removed by " + sources[removal->second].path());
    }
    if (source.at("do").string() == "remove") removals[action.body] = action.index;
  }
}

}  // namespace

template <int D>
void load_actions(BasicLoader<D>& loader, const Reader& section) {
  std::vector<Action<D>>& actions = loader.scene.actions;
  std::vector<Reader> sources;
  for (const Reader value : section.items()) {
    Object object(value);
    Action<D>& action = actions.emplace_back();
    action.index = sources.size();
    action.step = object.get<uint64_t>("step");
    action.body = loader.bodies.find(object.at("body"));
    action.edit = object.at("do").choose(verbs<D>)(object);
    object.finish();
    sources.push_back(value);
  }
  std::sort(actions.begin(), actions.end(), earlier<D>);
  refuse_actions_on_removed_bodies(actions, sources);
}

template <int D>
Result<> Scene<D>::apply_actions(nd::BasicWorld<D>& world) const {
  const uint64_t step = world.step_count();
  const std::vector<Action<D>>& actions = data_->actions;
  auto due = std::partition_point(actions.begin(), actions.end(), [&](const Action<D>& a) { return a.step < step; });
  if (due == actions.end() || due->step != step) return {};

  return guarded<void>(data_->path, [&] {
    const ErrorTrap<D> errors(world);
    for (; due != actions.end() && due->step == step; ++due) {
      // The game may have removed the body itself.
      if (const nd::Body<D> body = world.body(due->body)) due->edit(body);
      if (errors.cause()) throw Failure("actions[" + std::to_string(due->index) + "]: " + *errors.cause());
    }
    return Result<>();
  });
}

template void load_actions(BasicLoader<2>&, const Reader&);
template void load_actions(BasicLoader<3>&, const Reader&);
template Result<> Scene<2>::apply_actions(nd::BasicWorld<2>&) const;
template Result<> Scene<3>::apply_actions(nd::BasicWorld<3>&) const;

}  // namespace tumble::io
