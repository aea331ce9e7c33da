#include "soft/shape/draft.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// In one step, so that a fine spacing cannot make a step of a short rope a long one.
constexpr size_t max_reeled_points = 1000;

Array<Vec> picked(std::span<const Vec> items, std::span<const uint32_t> places) {
  Array<Vec> found;
  found.reserve(places.size());
  for (const uint32_t place : places) found.push_back(items[place]);
  return found;
}

/// Where the first segment starts if it has this length and its end stays where it is.
Vec start_at(const Vec& start, const Vec& end, float wanted) { return end + normalized(start - end) * wanted; }

/// Makes room for `change` more points after the first, or drops as many. New ones move as the second did.
void renumber(SoftDraft& rope, int change) {
  if (change == 0) return;
  const auto resize = [&](auto& items, size_t like) {
    const auto item = items[like];
    const size_t size = items.size(), count = size_t(abs(change));
    if (change < 0) return void(items.erase(items.begin() + 1, items.begin() + 1 + count));
    items.resize(size + count);
    std::copy_backward(items.begin() + 1, items.begin() + size, items.end());
    std::fill_n(items.begin() + 1, count, item);
  };
  for (Array<Vec>* each : {&rope.recipe.points, &rope.motion.positions, &rope.motion.velocities}) resize(*each, 1);
  for (Array<float>* each : {&rope.motion.tensions, &rope.motion.presses}) resize(*each, 0);
  for (Pin& pin : rope.setup.pins) pin.point += pin.point > 0 ? uint32_t(change) : 0;
  rope.recipe.sources.clear();
  rope.setup.revision += uint32_t(abs(change));
}

}  // namespace

SoftDraft draft_of(const SoftShape& shape, float mass) {
  SoftDraft draft{shape.model->recipe, shape.setup, shape.motion, mass};
  draft.motion.positions = picked(shape.motion.positions, shape.model->particle_of);
  draft.motion.velocities = picked(shape.motion.velocities, shape.model->particle_of);
  draft.motion.moves.clear();
  draft.motion.moved_at = 0;
  draft.motion.slack.clear();
  draft.motion.burdens.clear();
  draft.motion.effort.firmness = 0;
  return draft;
}

Result<std::shared_ptr<SoftData>> build_shape(SoftDraft draft) {
  const size_t count = draft.recipe.points.size();
  SoftMotion& motion = draft.motion;
  if (motion.positions.empty()) motion.positions = draft.recipe.points;
  if (motion.velocities.empty()) motion.velocities.resize(count);
  Result<std::shared_ptr<const SoftModel>> model =
      build_model(std::move(draft.recipe), draft.setup.material.bend_stiffness > 0);
  if (!model) return Error{model.error()};
  if (motion.positions.size() != count) return Error{"positions must have one for each point"};
  if (motion.velocities.size() != count) return Error{"velocities must have one for each point"};
  motion.positions = picked(motion.positions, (*model)->point_of);
  motion.velocities = picked(motion.velocities, (*model)->point_of);
  std::shared_ptr<SoftData> data = share<SoftData>();
  data->soft.model = std::move(*model);
  data->soft.setup = std::move(draft.setup);
  data->soft.motion = std::move(motion);
  if (std::string fault = check_soft_shape(data->soft); !fault.empty()) return Error{std::move(fault)};
  data->refresh();
  return data;
}

std::pair<Vec, Vec> recenter(SoftData& data) {
  const auto take_mean = [&](Array<Vec>& items) {
    VecOf<double> sum;
    double total = 0;
    for (size_t i = 0; i < items.size(); ++i) {
      sum += cast<double>(items[i]) * double(data.soft.model->shares[i]);
      total += data.soft.model->shares[i];
    }
    const Vec mean = cast<float>(sum / total);
    for (Vec& item : items) item -= mean;
    return mean;
  };
  const std::pair<Vec, Vec> center{take_mean(data.soft.motion.positions), take_mean(data.soft.motion.velocities)};
  data.refresh();
  return center;
}

// The first segment stays between a half and one and a half of the spacing: points come and go at its end.
float reel(SoftDraft& rope, float wanted) {
  Array<Vec>& points = rope.recipe.points;
  SoftMotion& motion = rope.motion;
  const float spacing = rope.recipe.spacing;
  const auto piece = [&](size_t index) { return length(points[index + 1] - points[index]); };
  float total = 0, first = piece(0);
  for (size_t index = 0; index + 1 < points.size(); ++index) total += piece(index);
  motion.tensions.resize(points.size());
  motion.presses.resize(points.size());
  size_t last = points.size() - 1, dropped = 0, added = 0;
  for (const Pin& pin : rope.setup.pins) last = pin.point > 0 ? min(last, size_t(pin.point)) : last;
  while (first + wanted < spacing / 2 && dropped + 1 < last) first += piece(++dropped);
  points[0] = points[dropped];
  renumber(rope, -int(dropped));
  const size_t room = min(max_reeled_points, max_soft_points - points.size());
  for (float left = first; min(left, left + wanted) > 1.5f * spacing && added < room; left -= spacing) ++added;
  renumber(rope, int(added));
  for (Array<Vec>& places = motion.positions; added > 0; --added, first -= spacing) {
    points[added] = start_at(points[0], points[added + 1], spacing);
    points[0] = points[added] + (points[added] - points[added + 1]);
    places[added] = places[added + 1] + (places[0] - places[added + 1]) * (spacing / first);
  }
  const float change = clamp(wanted, min(spacing / 2 - first, 0.0f), float(room) * spacing);
  points[0] = start_at(points[0], points[1], first + change);
  rope.mass *= (total + change) / total;
  return change;
}

}  // namespace tumble::core::TUMBLE_DIM
