// Fills a cluster's working memory from the shapes of its soft bodies.
#include "base/sort.hpp"
#include "soft/solver/cluster.hpp"
#include "soft/solver/effort.hpp"
#include "soft/solver/forces.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Where the bones put a vertex, from `origin`.
Vec skinned(const SoftShape& shape, uint32_t point, const Position& origin) {
  const SoftRecipe& recipe = shape.model->recipe;
  const SkinWeights& skin = recipe.skin[point];
  Vec sum;
  float total = 0;
  for (size_t i = 0; i < skin.bones.size(); ++i) {
    if (skin.weights[i] == 0) continue;
    const auto bone = size_t(skin.bones[i]);
    const Vec local = recipe.bind_pose[bone].local_point(to_position(recipe.points[point]));
    sum += (shape.setup.bones[bone].world_point(local) - origin) * skin.weights[i];
    total += skin.weights[i];
  }
  return sum / total;
}

}  // namespace

void SoftCluster::add_proxies(std::span<SoftEntry* const> entries) {
  const Dynamics& dynamics = *state_.dynamics;
  const Space& space = dynamics.space;
  bodies_.clear();
  const auto add = [&](uint32_t body) {
    if (body != none && space.body(body).enabled && space.body(body).type != BodyType::Static && !space.is_soft(body) &&
        (bodies_.empty() || bodies_.back() != body))
      bodies_.push_back(body);
  };
  for (const SoftEntry* entry : entries) {
    for (const SoftLink& link : entry->links) add(space.collider(link.collider).body);
    for (const Pin& pin : entry->next->soft.setup.pins) add(pin.body.index);
  }
  sort_items(bodies_);
  state_.proxies.clear();
  for (const uint32_t body : std::span(bodies_.begin(), std::unique(bodies_.begin(), bodies_.end()))) {
    const Motion& motion = space.motion(body);
    Proxy& proxy = state_.proxies.emplace_back();
    proxy = {.body = body, .center = space.center(body), .rotation = motion.at.rotation};
    space.for_colliders(
        body, [&](uint32_t collider) { proxy.extent = max(proxy.extent, space.extent(collider).max_extent); });
    if (space.is_dynamic(body)) {
      proxy.slot = rigid_->slot_of_body[body];
      proxy.yields = true;
      proxy.inverse_mass = dynamics.bodies.response(body).inverse_mass;
      proxy.root = InertiaRootOf<float>::of(dynamics.bodies.response(body).spin, motion.at.rotation);
    } else {
      proxy.base.linear = motion.velocity;
      proxy.steady_spin = motion.spin;
    }
  }
  const float seconds = state_.time_step / float(rigid_substeps_);
  for (SoftEntry* entry : entries) {
    for (const auto& [body, acceleration, held] : entry->shape->motion.loads) {
      const uint32_t proxy = state_.proxy_of(body.index);
      if (proxy == none || !body.alive(space) || state_.proxies[proxy].slot == none) continue;
      state_.proxies[proxy].gain = {acceleration.linear * seconds, acceleration.spin * seconds};
      state_.proxies[proxy].held = {held.linear * seconds, held.spin * seconds};
    }
    for (SoftLink& link : entry->links) {
      if (link.inverse_mass == Vec{}) continue;
      Proxy& proxy = state_.proxies[state_.proxy_of(space.collider(link.collider).body)];
      proxy.walker = &link;
      proxy.base.linear = space.motion(proxy.body).velocity - link.falling * (state_.time_step / 2);
      proxy.yields = true;
      proxy.inverse_mass = link.inverse_mass;
    }
  }
}

void SoftCluster::add_holds(Member& member) {
  const Space& space = state_.space();
  const SoftShape& shape = member.entry->next->soft;
  const Position& origin = member.entry->origin;
  const auto row_of = [&](uint32_t point) { return member.rows.begin + member.model->particle_of[point]; };
  member.holds.begin = uint32_t(state_.holds.size());
  for (uint32_t point = 0; point < member.model->recipe.skin.size(); ++point) {
    const float reach = member.model->recipe.skin[point].max_distance;
    if (reach < infinity)
      state_.holds.push_back({row_of(point), none, skinned(shape, point, origin), {}, {}, reach, none});
  }
  for (uint32_t index = 0; index < shape.setup.pins.size(); ++index) {
    const Pin& pin = shape.setup.pins[index];
    const uint32_t body = pin.body.index, proxy = state_.proxy_of(body);
    if ((body != none && !space.body(body).enabled) || pin.max_distance == infinity) continue;
    const Position anchor = body != none ? space.body_pose(body).world_point(cast<float>(pin.anchor)) : pin.anchor;
    const Position center = proxy != none ? state_.proxies[proxy].center : anchor;
    state_.holds.push_back({row_of(pin.point),
                            proxy,
                            center - origin,
                            anchor - center,
                            {},
                            pin.max_distance,
                            index,
                            member.is_rope() && proxy != none && state_.proxies[proxy].yields});
  }
  member.holds.end = uint32_t(state_.holds.size());
}

void SoftCluster::add_member(SoftEntry& entry) {
  const SoftShape& shape = entry.next->soft;
  const SoftModel& model = *shape.model;
  const auto first = uint32_t(state_.at.size());
  Member& member = state_.members.emplace_back();
  member = {.entry = &entry,
            .model = &model,
            .material = &shape.setup.material,
            .rows = {first, first + model.size()},
            .first_note = uint32_t(state_.notes.size()),
            .first_slack = uint32_t(state_.slack.size()),
            .first_pull = uint32_t(state_.pulls.size()),
            .first_cell = entry.shape->motion.dents.empty() ? none : uint32_t(state_.dented_cells.size()),
            .mass = entry.mass * entry.shape->motion.effort.heft,
            .margin = max(tuning::soft_margin * model.edge, tuning::least_soft_margin * state_.meter),
            .effort = entry.shape->motion.effort,
            .pressure = pressure_of(*entry.shape),
            .forced = !entry.loads.empty() || is_forced(*state_.dynamics, entry.body),
            .large = model.size() >= least_shared_particles};
  member.effort.rate = max(member.effort.rate, foreseen_rate(member) / sqrt(member.effort.heft));
  has_ropes_ |= member.is_rope();
  state_.at.resize(first + member.items() * rows_in_item);
  state_.notes.resize(state_.notes.size() + block_lanes * (model.springs.blocks.size() + model.cells.blocks.size()));
  state_.pulls.resize(state_.pulls.size() + member.tethers().size());
  state_.slack.resize(state_.slack.size() + member.slack_count());
  if (member.first_cell != none)
    state_.dented_cells.insert(state_.dented_cells.end(), model.cells.blocks.begin(), model.cells.blocks.end());
  add_holds(member);
  entry.substeps = 0;
  entry.touches.clear();
  entry.tears.clear();
}

void SoftCluster::open(const SoftScene& scene, std::span<SoftEntry* const> entries, const SolverContext* rigid) {
  state_.dynamics = scene.dynamics;
  state_.kernels = scene.kernels;
  state_.up = scene.up;
  state_.meter = scene.dynamics->space.units_per_meter();
  state_.time_step = scene.dynamics->space.time_step();
  narrow_ = scene.narrow;
  rigid_ = rigid;
  rigid_substeps_ = rigid != nullptr ? rigid->settings.substeps : scene.dynamics->settings().substeps;
  counts_.assign(size_t(rigid_substeps_) + 1, 0);
  has_ropes_ = searched_ = planned_ = false;
  state_.members.clear();
  state_.mounts.clear();
  state_.brakes.clear();
  state_.holds.clear();
  state_.contacts.clear();
  state_.runs.clear();
  state_.supports.clear();
  state_.at.clear();
  state_.notes.clear();
  state_.slack.clear();
  state_.pulls.clear();
  state_.dented_cells.clear();
  add_proxies(entries);
  for (SoftEntry* entry : entries) add_member(*entry);
  const size_t rows = state_.at.size();
  for (Array<SoftRow>* each : {&state_.last, &state_.velocity, &state_.pace}) each->assign(rows, {});
  if (std::ranges::any_of(state_.members, &Member::forced)) state_.accelerations.resize(rows);
  state_.insets.assign(rows, {});
  if (std::ranges::any_of(entries, [](const SoftEntry* entry) { return !entry->shape->motion.burdens.empty(); }))
    state_.supports.resize(rows);
  const float most = affordable_substeps(scene.dynamics->settings(), rows) / float(rigid_substeps_);
  state_.top_rate = max(std::floor(most), 1.0f) * float(rigid_substeps_) / state_.time_step;
  state_.tensions.assign(has_ropes_ ? rows : 0, 0);
  state_.presses.assign(has_ropes_ ? rows : 0, 0);
}

// What holds a soft body by all its pins and is teleported takes it along, and does not tear it across the world.
void SoftCluster::catch_up(Member& member) {
  const std::span<Hold> holds = std::span(state_.holds).subspan(member.holds.begin, member.holds.size());
  const auto lag_of = [&](const Hold& hold) {
    return hold.excess(state_.at[hold.row].value - (hold.center + hold.arm));
  };
  const float size =
      2 * length(member.entry->shape->boxes[0].half()) + length(member.entry->start.velocity) * state_.time_step;
  if (!holds.empty() && std::ranges::all_of(holds, [&](const Hold& hold) { return length(lag_of(hold)) > size; })) {
    Vec jump;
    for (const Hold& hold : holds) jump += lag_of(hold) / float(holds.size());
    for (uint32_t row = member.rows.begin; row < member.rows.end; ++row) state_.at[row].value -= jump;
  }
  for (Hold& hold : holds) hold.lag = lag_of(hold);
}

void SoftCluster::load_dents(const Member& member) {
  const Array<float>& dents = member.entry->shape->motion.dents;
  for (CellBlock& block :
       std::span(state_.dented_cells).subspan(member.first_cell, member.model->cells.blocks.size())) {
    for (int lane = 0; lane < block_lanes; ++lane) {
      for (uint32_t i = 0; i < dent_values; ++i) block.value[i][lane] = dents[block.element[lane] * dent_values + i];
    }
  }
}

void SoftCluster::load_member(Member& member) {
  const SoftMotion& motion = member.entry->shape->motion;
  const Motion& start = member.entry->start;
  const bool plain = start.at.rotation == Rotation{} && start.spin == Angular{};
  for (uint32_t particle = 0; particle < member.rows.size(); ++particle) {
    const uint32_t row = member.rows.begin + particle;
    const Vec at = plain ? motion.positions[particle] : start.at.rotation * motion.positions[particle];
    Vec own =
        plain ? motion.velocities[particle] : start.at.rotation * motion.velocities[particle] + cross(start.spin, at);
    state_.at[row] = {at, 1 / member.mass_of(particle)};
    // A liquid's mass that took up the flapping of a light body would bring energy from nowhere.
    if (!member.entry->loads.empty()) {
      const LiquidLoad& load = member.entry->loads[particle];
      own += (load.impulse - own * load.joined) * state_.at[row].inverse_mass;
    }
    state_.pace[row].value = state_.velocity[row].value = start.velocity + own;
  }
  if (!motion.tensions.empty()) {
    std::ranges::copy(motion.tensions, &state_.tensions[member.rows.begin]);
    std::ranges::copy(motion.presses, &state_.presses[member.rows.begin]);
  }
  for (uint32_t particle = 0; particle < motion.burdens.size(); ++particle)
    state_.supports[member.rows.begin + particle].burden = motion.burdens[particle];
  // With other tethers it starts anew.
  if (motion.slack.size() == member.slack_count())
    std::ranges::copy(motion.slack, state_.slack.data() + member.first_slack);
  else if (!motion.slack.empty())
    member.effort.firmness = 0;
  // Other pins may give as many blocks, and the spare lanes must repeat the last tether.
  if (!member.tethers().empty()) {
    float* end = state_.slack.data() + member.first_slack + member.slack_count();
    float* spare = end - (block_lanes - member.tethers().back().count);
    std::fill(spare, end, spare[-1]);
  }
  foresee_load(state_, member);
  member.least_rate = impact_rate(state_, member);
  catch_up(member);
  if (member.first_cell != none) load_dents(member);
}

}  // namespace tumble::core::TUMBLE_DIM
