// The section `actions`: edits that are read at load and applied between steps.
#include <algorithm>

#include "failure.hpp"
#include "scene/loader.hpp"

namespace tumble::io {
namespace {

template <int D>
void read_edit(Object& object, Action<D>& action) {
  action.verb = object.at("do").choose(verbs);
  if (action.verb == Verb::SetVelocity || action.verb == Verb::Impulse) action.vector = object.get<nd::Vec<D>>("value");
  if (action.verb == Verb::Impulse) object.read("point", action.point);
  if (action.verb == Verb::Teleport) action.point = object.get<nd::Position<D>>("value");
  if (action.verb == Verb::SetType) action.type = object.at("value").choose(body_types);
}

template <int D>
void apply(const Action<D>& action, const nd::Body<D>& body) {
  switch (action.verb) {
    case Verb::Remove: return body.remove();
    case Verb::SetVelocity: return body.set_velocity(action.vector);
    case Verb::Impulse:
      return action.point ? body.apply_impulse(action.vector, *action.point) : body.apply_impulse(action.vector);
    case Verb::Teleport: return body.set_position(action.point.value());
    case Verb::SetType: return body.set_type(action.type);
  }
}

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
      name.fail((name.is_string() ? in_quotes(name.string()) : "the body") + " has by then been removed by " +
                sources[removal->second].path());
    }
    if (action.verb == Verb::Remove) removals[action.body] = action.index;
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
    action.step = step_after(loader.world.step_count(), object.get<uint64_t>("step"));
    action.body = loader.find_body(object.at("body")).id();
    read_edit(object, action);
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
      if (const nd::Body<D> body = world.body(due->body)) apply(*due, body);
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
