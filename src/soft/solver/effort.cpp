#include "soft/solver/effort.hpp"

#include "simd/baseline.hpp"
#include "soft/solver/contact.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Lamé's, over Young's modulus. A solid in 2D is a plate in plane stress.
std::pair<float, float> lame_shares(const SoftMaterial& material) {
  const float ratio = material.poisson_ratio;
  return {0.5f / (1 + ratio), ratio / ((1 + ratio) * (1 - (dim - 1) * ratio))};
}

/// The square of the highest frequency of its cells at rest, for each unit of Young's modulus.
float cell_swing(const Member& member) {
  const auto [mu, lambda] = lame_shares(*member.material);
  return member.model->cell_response * (dim * lambda + 2 * mu) / member.own_mass();
}

float areal_density(const Member& member) { return member.own_mass() / member.model->measure; }
float particle_mass(const Member& member) { return member.own_mass() / float(member.rows.size()); }

/// The rate at which the springs of an elastic cloth are as stiff as they should be.
float elastic_rate(const Member& member) {
  return sqrt(2 * member.material->stretch_stiffness * member.model->most_breadth / particle_mass(member));
}

/// How far the stretched springs moved their ends, over their lengths, in the mean by load.
float mean_give(const ClusterState& state, const Member& member) {
  Float4 squares = 0.0f, products = 0.0f;
  const float* notes = &state.notes[member.first_note];
  for (const SpringBlock& block : member.model->springs.blocks) {
    static constexpr float places[] = {0, 1, 2, 3};
    for (uint32_t first = 0; first < block.count; first += 4) {
      const Float4 give =
          select(Float4::load(places) < float(block.count - first), max(Float4::load(notes + first), 0.0f), 0.0f);
      squares = squares + give * give;
      products = products + give * max(Float4::load(block.value[SpringLength] + first), member.model->edge / 2);
    }
    notes += block_lanes;
  }
  const auto sum = [](Float4 values) {
    float each[4];
    values.store(each);
    return (each[0] + each[1]) + (each[2] + each[3]);
  };
  return sum(squares) * reciprocal_or_zero(sum(products));
}

float greatest_swing(const ClusterState& state, const Member& member) {
  float most = 0;
  const float* notes = &state.notes[member.first_note];
  for (const CellBlock& block : member.model->cells.blocks) {
    for (uint32_t lane = 0; lane < block.count; ++lane) most = max(notes[lane], most);
    notes += block_lanes;
  }
  return most;
}

/// How deep each member's contacts have been pressed, in the mean by load.
void weigh_overlaps(ClusterState& state) {
  for (Member& member : state.members) member.overlap = member.pressed = 0;
  for (SoftContact& contact : state.contacts) {
    const Counterpart& counterpart = state.counterparts[contact.counterpart];
    const bool yields =
        counterpart.other != none || (counterpart.proxy != none && state.proxies[counterpart.proxy].yields);
    if (!yields || !(contact.impulse > 0)) continue;
    const float depth = -with_view(state, contact, [](auto view) { return view.template separation<true>(); });
    for (const uint32_t index : {counterpart.member, counterpart.other}) {
      if (index == none) continue;
      state.members[index].overlap += contact.impulse * max(depth, 0.0f) / (tuning::soft_overlap * contact.radius);
      state.members[index].pressed += contact.impulse;
    }
  }
}

/// Sets its error too. The give falls with the square of the rate.
float wanted_rate(const ClusterState& state, Member& member, float used, float load) {
  const float least = foreseen_rate(member);
  float wanted = 0, &error = member.effort.error;
  if (member.model->type() == SoftType::Solid) {
    error = max(greatest_swing(state, member) / tuning::stiffest_cell, square(least / used / tuning::cell_headroom));
    wanted = min(tuning::cell_headroom * used * sqrt(error), 4 * least);
  } else {
    const float give = mean_give(state, member) / (tuning::stretch_tolerance * state.dynamics->settings().tolerance);
    wanted = used * sqrt(give);
    if (member.material->stretch_stiffness < infinity)
      wanted = min(wanted / sqrt(tuning::elastic_tolerance), elastic_rate(member));
    error = min(give, square(wanted / used));
  }
  if (load > 0) wanted = max(wanted, used * sqrt(member.overlap * reciprocal_or_zero(member.pressed)));
  return max(wanted < infinity ? min(wanted, tuning::soft_rise * used) : used, least);
}

/// A spring that got stiffer while it was stretched would gain energy. So it is let off the stretch that its force no
/// longer needs. `ratio` is of the greatest stiffness before to that now.
void slacken(ClusterState& state, const Member& member, float ratio) {
  const SoftRow* rows = &state.at[member.rows.begin];
  float* slack = &state.slack[member.first_slack];
  const auto forgive = [&](const auto& block, const auto& share_of) {
    for (uint32_t lane = 0; lane < block_lanes; ++lane) {
      const SoftRow &a = rows[block.point[0][lane]], &b = rows[block.point[1][lane]];
      slack[lane] += max(length(b.value - a.value) - block.value[0][lane] - slack[lane], 0.0f) *
                     share_of(lane, a.inverse_mass + b.inverse_mass);
    }
    slack += block_lanes;
  };
  const float stiffness = member.material->stretch_stiffness * square(state.substep);
  for (const SpringBlock& block : member.model->springs.blocks) {
    forgive(block, [&](uint32_t lane, float response) {
      return max(1 - 2 * ratio / min(stiffness * block.value[SpringBreadth][lane] * response, 2.0f), 0.0f);
    });
  }
  for (const TetherBlock& block : member.tethers())
    forgive(block, [&](uint32_t /*lane*/, float /*response*/) { return 1 - ratio; });
}

/// Makes up for what the budget lacks of a rate with heft, up to `allowed`.
void afford(const ClusterState& state, SoftEffort& effort, float rate, float allowed) {
  effort.heft = max(min(min(square(rate / state.top_rate), allowed), tuning::most_heft), 1.0f);
  effort.rate = min(rate / sqrt(effort.heft), state.top_rate);
}

}  // namespace

// The load would else fall for a step or two, and be caught with a jerk.
void foresee_load(const ClusterState& state, Member& member) {
  const std::span<const Hold> holds = member.holds.of(state.holds);
  if (member.effort.firmness > 0 || member.model->type() != SoftType::Cloth) return;
  float lightest = infinity, pins = 0;
  bool hangs = false;
  for (const Hold& hold : holds) {
    const bool yields = hold.proxy != none && state.proxies[hold.proxy].yields;
    const float mass = yields ? reciprocal_or_zero(max_coordinate(state.proxies[hold.proxy].inverse_mass)) : infinity;
    if (mass < lightest) pins = 0;
    lightest = min(lightest, mass);
    pins += mass == lightest ? 1 : 0;
    hangs |= hold.proxy != holds[0].proxy;
  }
  if (!hangs || lightest == infinity) return;
  const float force = lightest * length(state.dynamics->settings().gravity) / pins;
  const float give = tuning::stretch_tolerance * state.dynamics->settings().tolerance * member.model->edge;
  const float rate = min(sqrt(2 * force / (particle_mass(member) * give)), elastic_rate(member));
  afford(state, member.effort, max(rate, member.effort.rate), tuning::heft_share * lightest / member.own_mass());
}

float impact_rate(const ClusterState& state, const Member& member) {
  float speed = 0;
  for (const SoftLink& link : member.entry->links) {
    const uint32_t body = state.space().collider(link.collider).body, proxy = state.proxy_of(body);
    if (proxy != none && state.proxies[proxy].yields)
      speed = max(speed, length(state.space().motion(body).velocity - member.entry->start.velocity));
  }
  return member.model->type() == SoftType::Cloth ? speed / (tuning::impact_stride * member.model->edge) : 0;
}

float foreseen_rate(const Member& member) {
  const SoftMaterial& material = *member.material;
  const SoftModel& model = *member.model;
  if (model.type() == SoftType::Solid)
    return tuning::cell_headroom *
           sqrt(cell_swing(member) * material.young_modulus.value_or(0) / tuning::stiffest_cell);
  if (model.type() == SoftType::Rope) return 0;
  const float bending = 16 * material.bend_stiffness / (square(model.edge) * particle_mass(member));
  return sqrt(max(bending, member.pressure / (areal_density(member) * tuning::pressure_stride * model.edge)));
}

float affordable_substeps(const DynamicsSettings& settings, size_t particles) {
  return float(settings.substeps) +
         settings.budget *
             min(tuning::soft_budget_share + tuning::soft_allowance / float(particles), tuning::most_soft_substeps);
}

float pressure_of(const SoftShape& shape) {
  const SoftModel& model = *shape.model;
  if (model.faces.blocks.empty() || shape.setup.material.pressure == 0) return 0;
  const float area = tuning::burst_area * model.measure, most = area * sqrt(area / (36 * pi));
  return shape.setup.material.pressure * most / max(model.volume_at(shape.motion.positions), most);
}

SoftPass pass_of(ClusterState& state, const Member& member) {
  const SoftMaterial& material = *member.material;
  const SoftModel& model = *member.model;
  const Response& response = state.dynamics->bodies.response(member.entry->body);
  const uint32_t first = member.rows.begin;
  const float h = state.substep;
  SoftPass pass{.at = &state.at[first],
                .last = &state.last[first],
                .velocity = &state.velocity[first],
                .accelerations = member.forced ? &state.accelerations[first] : nullptr,
                .gravity = state.dynamics->settings().gravity * response.gravity_scale,
                .substep = h,
                .decay = decay(min(response.linear_damping * h, 1e6f)),
                .lookahead = model.type() == SoftType::Solid ? tuning::lookahead : 1,
                .pulls = state.pulls.data() + member.first_pull,
                .inverse_mass = 1 / member.mass};
  if (model.type() == SoftType::Solid) {
    const auto [mu, lambda] = lame_shares(material);
    const float bearable =
        tuning::stiffest_cell * member.effort.heft / (square(tuning::cell_headroom * h) * cell_swing(member));
    pass.young_modulus = min(material.young_modulus.value_or(0), bearable) * h;
    pass.shear_modulus = mu * pass.young_modulus;
    // Cells that are wound round a particle come back only by turning inside out. In a plane they need to keep
    // their volume less for that. In space they would then shrink to a point.
    pass.lame_modulus = dim == 2 && member.wound ? 0 : lambda * pass.young_modulus;
    pass.crushed_volume = member.wound ? 1 : tuning::crushed_volume;
  } else if (model.type() == SoftType::Cloth) {
    pass.slack = &state.slack[member.first_slack];
    pass.tether_slack = pass.slack + model.springs.blocks.size() * block_lanes;
    pass.slack_kept = 1 / (1 + h / tuning::slack_time);
    pass.intake = tuning::laden_intake * (1 - pass.slack_kept);
    pass.creep = material.stretch_stiffness < infinity ? 0 : tuning::creep * (1 - pass.slack_kept);
    pass.stretch_stiffness = min(material.stretch_stiffness * h * h, 1e3f * member.mass);
    pass.bend_stiffness = min(material.bend_stiffness * h * h, 1e3f * member.mass * square(model.edge));
    // It buckles under the weight of a few particles, and under Euler's load for an edge.
    pass.squeeze_stiffness = square(pi / model.edge) * pass.bend_stiffness / tuning::buckling_strain;
    pass.squeeze_rate = 20 * state.meter * h * h / (tuning::buckling_strain * model.edge);
    pass.pressure =
        min(member.pressure * h, tuning::pressure_stride * model.edge * areal_density(member) * member.effort.heft / h);
  }
  return pass;
}

void review_efforts(ClusterState& state, float seconds) {
  // The mass that it bears or is speeding up.
  float load = 0;
  for (const Proxy& proxy : state.proxies) {
    if (proxy.yields)
      load +=
          reciprocal_or_zero(max_coordinate(proxy.inverse_mass)) *
          min(length(proxy.gain.linear) / (10 * state.meter * (proxy.walker != nullptr ? state.time : seconds)), 1.0f);
  }
  if (load > 0) weigh_overlaps(state);
  for (Member& member : state.members) {
    if (member.is_rope()) continue;
    SoftEffort& effort = member.effort;
    effort.tangled = max(effort.tangled - seconds, 0.0f);
    // Rates are those that would be as stiff with no heft.
    const float used = sqrt(effort.firmness), kept = decay(tuning::soft_easing * seconds);
    const float wanted = wanted_rate(state, member, used, load);
    float rate = effort.rate * sqrt(effort.heft);
    if (wanted > rate || wanted < tuning::soft_spare * rate) rate = max(wanted, rate * kept);
    // Heft that followed each bounce of its load would feed that.
    float wet = 0;
    for (const LiquidLoad& own : member.entry->loads) wet += own.mass;
    const float allowed = tuning::heft_share * (load + wet) / member.own_mass();
    afford(state, effort, rate, max(max(allowed, min(effort.heft, 4 * allowed)), effort.heft * square(kept)));
  }
}

void apply_effort(ClusterState& state, Member& member) {
  if (const float mass = member.own_mass() * member.effort.heft; mass != member.mass) {
    member.mass = mass;
    for (uint32_t particle = 0; particle < member.rows.size(); ++particle)
      state.at[member.rows.begin + particle].inverse_mass = 1 / member.mass_of(particle);
  }
  const float before = std::exchange(member.effort.firmness, member.effort.heft / square(state.substep));
  const bool is_new_and_elastic = before == 0 && member.material->stretch_stiffness < infinity;
  if (member.effort.firmness > 1.001f * before && !is_new_and_elastic && !member.model->springs.blocks.empty())
    slacken(state, member, before / member.effort.firmness);
}

}  // namespace tumble::core::TUMBLE_DIM
