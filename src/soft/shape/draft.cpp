#include "soft/shape/draft.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Array<Vec> picked(std::span<const Vec> items, std::span<const uint32_t> places) {
  Array<Vec> found;
  found.reserve(places.size());
  for (const uint32_t place : places) found.push_back(items[place]);
  return found;
}

/// Of the first segment, whose end stays where it is.
void set_first_length(Array<Vec>& points, float wanted) {
  points[0] = points[1] + normalized(points[0] - points[1]) * wanted;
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
  const auto renumber = [&](int change) {
    for (Pin& pin : rope.setup.pins) pin.point += pin.point > 0 ? uint32_t(change) : 0;
    rope.recipe.sources.clear();
    ++rope.setup.revision;
  };
  float total = 0, first = piece(0);
  for (size_t index = 0; index + 1 < points.size(); ++index) total += piece(index);
  motion.tensions.resize(points.size());
  motion.presses.resize(points.size());
  while (first + wanted < spacing / 2 && points.size() > 2 &&
         std::ranges::count(rope.setup.pins, 1U, &Pin::point) == 0) {
    first += piece(1);
    points.erase(points.begin());
    for (Array<Vec>* each : {&motion.positions, &motion.velocities}) each->erase(each->begin() + 1);
    for (Array<float>* each : {&motion.tensions, &motion.presses}) each->erase(each->begin() + 1);
    renumber(-1);
  }
  for (; first > 1.5f * spacing && first + wanted > 1.5f * spacing && points.size() < max_soft_points;
       first -= spacing) {
    set_first_length(points, spacing);
    points.insert(points.begin(), points[0] + (points[0] - points[1]));
    motion.positions.insert(motion.positions.begin() + 1,
                            motion.positions[1] + (motion.positions[0] - motion.positions[1]) * (spacing / first));
    motion.velocities.insert(motion.velocities.begin() + 1, motion.velocities[1]);
    for (Array<float>* each : {&motion.tensions, &motion.presses}) each->insert(each->begin() + 1, each->front());
    renumber(1);
  }
  const float change = clamp(wanted, min(spacing / 2 - first, 0.0f), max(1000 * spacing - first, 0.0f));
  set_first_length(points, first + change);
  rope.mass *= (total + change) / total;
  return change;
}

}  // namespace tumble::core::TUMBLE_DIM
