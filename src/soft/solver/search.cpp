#include "soft/solver/search.hpp"

#include "base/sort.hpp"
#include "dynamics/collide/contact_rules.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// Than a share of the usual cell.
bool is_thinner(const Matrix<dim>& axes, const SoftModel& model, float share) {
  const Matrix<dim> faces = cofactors(axes);
  float widest = 0;
  for (const Vec& face : faces.column) widest = max(widest, length_squared(face));
  return dot(axes.column[0], faces.column[0]) <
         share * model.radius / tuning::inset_share * (float{cell_corners} / 2) * sqrt(widest);
}

/// Whether cells have wound twice round an inner particle, which they can do with none of them inside out.
bool is_wound(const SoftModel& model, const SoftRow* rows) {
  for (size_t index = 0; index < model.recipe.cells.size(); ++index) {
    const auto is_reflex = [&](const auto& place) {
      Matrix<dim> edges;
      for (int axis = 0; axis < dim; ++axis) {
        const size_t bit = size_t{1} << axis;
        edges.column[axis] = place(model.recipe.cells[index | bit]) - place(model.recipe.cells[index & ~bit]);
      }
      return determinant(edges) <= 0;
    };
    if (model.inner[model.recipe.cells[index]] != 0 && is_reflex([&](uint32_t at) { return rows[at].value; }) &&
        !is_reflex([&](uint32_t at) { return model.rest[at]; }))
      return true;
  }
  return false;
}

}  // namespace

bool ContactSearch::is_due() const {
  const float elapsed = state_.time + state_.substep - searched_at_;
  float margin = infinity;
  for (const Member& member : state_.members) {
    const uint32_t first = member.rows.begin;
    const float stray =
        state_.kernels->stray(&state_.at[first], &state_.seen[first], &state_.pace[first], member.items(), elapsed);
    if (stray > tuning::soft_stray * member.margin) return true;
    margin = min(margin, member.margin);
  }
  return std::ranges::any_of(state_.proxies, [&](const Proxy& proxy) {
    const Angular turn = proxy.turn - proxy.seen_turn;
    const float stray = length(proxy.travel - proxy.seen_travel - proxy.pace * elapsed) +
                        length(turn - proxy.turn_pace * elapsed) * proxy.extent;
    return stray > tuning::soft_stray * margin ||
           (length(turn) > tuning::soft_turn && length(turn) * proxy.extent > margin);
  });
}

ContactSearch::Side ContactSearch::side_of(uint32_t member) const {
  const Member& own = state_.members[member];
  return {own, own.model->patches, &boxes_[first_box_[member]], member};
}

// A particle that bears a load moves to and fro within a substep, so its pace is the mean since the last search.
void ContactSearch::set_paces(bool first) {
  const float elapsed = first ? 0 : state_.time - searched_at_;
  if (elapsed > 0) {
    for (size_t row = 0; row < state_.last.size(); ++row)
      state_.pace[row].value = (state_.last[row].value - state_.seen[row].value) * (1 / elapsed);
  }
  state_.seen = state_.last;
  for (Proxy& proxy : state_.proxies) {
    proxy.seen_travel = proxy.last_travel;
    proxy.seen_turn = proxy.last_turn;
    proxy.pace = (proxy.travel - proxy.last_travel) / state_.substep;
    proxy.turn_pace = (proxy.turn - proxy.last_turn) / state_.substep;
  }
  searched_at_ = state_.time;
  horizon_ = state_.time_step - state_.time;
  drift_ = {};
  for (const Member& member : state_.members) drift_ += member.entry->start.velocity / float(state_.members.size());
}

/// Returns whether the solid may touch itself. A convex one cannot while the axes of all its cells point alike.
bool ContactSearch::set_insets(Member& member) {
  const SoftRow* rows = &state_.last[member.rows.begin];
  Matrix<dim> axes, first;
  uint32_t cell = none;
  bool bent = !member.model->convex, flat = false;
  for (const CellPlace& inset : member.model->insets) {
    if (inset.cell != cell) {
      Vec modes[cell_corners];
      member.model->find_modes(inset.cell, [&](uint32_t particle) { return rows[particle].value; }, modes);
      axes = axes_of(modes);
      if (std::exchange(cell, inset.cell) == none) first = axes;
      flat = is_thinner(axes, *member.model, tuning::flat_share);
      if (determinant(axes) <= 0) member.effort.tangled = tuning::untangling_time;
      for (Vec& axis : axes.column) axis = normalized(axis);
      for (int axis = 0; axis < dim; ++axis) bent |= dot(axes.column[axis], first.column[axis]) <= 0;
    }
    // That of a flat or a tangled cell may point anywhere, and so through a wall.
    state_.insets[member.rows.begin + inset.item] = flat || member.effort.tangled > 0 ? Vec{} : axes * inset.at;
  }
  member.wound = bent && is_wound(*member.model, rows);
  if (member.wound) member.effort.tangled = tuning::untangling_time;
  return bent && member.effort.tangled == 0;
}

// A blow faster than sound, or a load that it cannot bear, drives a solid's inside through its surface.
void ContactSearch::find_exposed(const Member& member) {
  const SoftModel& model = *member.model;
  const uint32_t first = member.rows.begin;
  bool overrun = false;
  const auto is_crushed = [&](uint32_t cell, const auto& place) {
    Vec modes[cell_corners];
    model.find_modes(cell, place, modes);
    if (!is_thinner(axes_of(modes), model, tuning::exposed_share)) return false;
    overrun |= determinant(axes_of(modes)) <= 0;
    return true;
  };
  const auto now = [&](uint32_t particle) { return state_.at[first + particle].value; };
  const auto foreseen = [&](uint32_t particle) {
    return state_.last[first + particle].value + state_.pace[first + particle].value * horizon_;
  };
  const size_t begin = exposed_.size();
  for (uint32_t cell = 0; cell < model.cell_count(); ++cell) {
    if (!is_crushed(cell, now) && !is_crushed(cell, foreseen)) continue;
    for (const uint32_t corner : std::span(&model.recipe.cells[size_t{cell} * cell_corners], cell_corners)) {
      if (model.inner[corner] != 0) exposed_.push_back(corner);
    }
  }
  // Behind a cell that has turned inside out, whole ones may follow.
  for (uint32_t particle = 0; particle < model.size() && overrun; ++particle) {
    if (model.inner[particle] != 0) exposed_.push_back(particle);
  }
  sort_items(std::span(exposed_).subspan(begin));
  exposed_.erase(std::unique(exposed_.begin() + begin, exposed_.end()), exposed_.end());
}

void ContactSearch::sweep(uint32_t index) {
  Member& member = state_.members[index];
  const Patches& tree = member.model->patches;
  bent_[index] = member.model->type() != SoftType::Solid || set_insets(member) ? 1 : 0;
  const Vec lost = drift_ * state_.substep;
  const auto sweep_particle = [&](uint32_t particle) {
    const uint32_t row = member.rows.begin + particle;
    const Vec from = places_[row].value = state_.last[row].value + state_.insets[row];
    const Vec to = from + (state_.pace[row].value - drift_) * horizon_;
    ends_[row].value = state_.at[row].value + state_.insets[row];
    sweeps_[row] = merged({min(from, to), max(from, to)}, ends_[row].value - lost);
  };
  for (const Patches::Patch& patch : tree.patches) {
    for (const uint32_t particle : patch.own_particles().of(tree.particles)) sweep_particle(particle);
  }
  if (member.model->type() == SoftType::Solid) find_exposed(member);
  for (size_t place = first_exposed_.back(); place < exposed_.size(); ++place) sweep_particle(exposed_[place]);
  first_exposed_.push_back(uint32_t(exposed_.size()));
  const Aabb* own = &sweeps_[member.rows.begin];
  tree.refit(&boxes_[first_box_[index]], [&](const Patches::Patch& patch) {
    Aabb box;
    for (const uint32_t particle : patch.particles.of(tree.particles)) box = merged(box, own[particle]);
    return box;
  });
}

Counterpart& ContactSearch::add_counterpart(uint32_t member, uint32_t collider, uint32_t part) {
  const Space& space = state_.space();
  Counterpart& added = state_.counterparts.emplace_back();
  added.member = member;
  added.collider = collider;
  const uint32_t colliders[2] = {collider, state_.members[member].entry->collider}, parts[2] = {part, none};
  const ColliderRecord &a = space.collider(colliders[0]), &b = space.collider(colliders[1]);
  added.friction = space.grip(a, b).friction;
  if (space.has_rules(a, b)) {
    const ContactRules rules = find_rules(space, colliders, parts);
    added.friction = rules.friction;
    added.belt = rules.extras.surface_velocity;
    added.one_way = a.soft ? Vec{} : space.collider_pose(collider).rotation * a.one_way;
  }
  return added;
}

SoftContact ContactSearch::new_contact(int own, int others, float radius) const {
  return {.normal = state_.up,
          .radius = radius,
          .counterpart = uint32_t(state_.counterparts.size() - 1),
          .own = uint8_t(own),
          .others = uint8_t(others)};
}

void ContactSearch::run(bool first) {
  const auto count = uint32_t(state_.members.size());
  state_.contacts.clear();
  state_.counterparts.clear();
  state_.runs.clear();
  state_.obstructed.clear();
  set_paces(first);
  first_box_.assign(1, 0);
  for (const Member& member : state_.members)
    first_box_.push_back(first_box_.back() + uint32_t(member.model->patches.nodes.size()));
  at_least(boxes_, first_box_.back());
  at_least(sweeps_, state_.at.size());
  at_least(places_, state_.at.size());
  at_least(ends_, state_.at.size());
  at_least(bent_, count);
  first_facet_.assign(count, none);
  normals_.clear();
  exposed_.clear();
  first_exposed_.assign(1, 0);
  for (Array<SoftPair>& pairs : pairs_) pairs.clear();
  has_solids_ = std::ranges::any_of(state_.members, [](const Member& member) { return !member.model->insets.empty(); });
  for (uint32_t member = 0; member < count; ++member) sweep(member);
  for (uint32_t member = 0; member < count; ++member) {
    const Member& own = state_.members[member];
    if (own.material->self_collision && bent_[member] != 0) search_self(member);
    for (const SoftLink& link : own.entry->links) {
      const ColliderRecord& record = state_.space().collider(link.collider);
      if (!record.soft || record.body < own.entry->body) continue;
      const auto body_of = [](const Member& other) { return other.entry->body; };
      search_pair(member, uint32_t(std::ranges::lower_bound(state_.members, record.body, {}, body_of) -
                                   state_.members.begin()));
    }
  }
  for (uint32_t member = 0; member < count; ++member) search_links(member, true);
  state_.firm.begin = uint32_t(state_.contacts.size());
  for (uint32_t member = 0; member < count; ++member) {
    search_links(member, false);
    search_statics(member);
  }
  state_.firm.end = uint32_t(state_.contacts.size());
  for (Array<SoftPair>& pairs : pairs_) {
    while (pairs.size() % block_lanes != 0) pairs.push_back({.level = infinity});
  }
  find_layers();
}

// A character that stands on the floor could only be squeezed out sideways.
void ContactSearch::find_layers() {
  const auto is_cloth = [&](uint32_t member) {
    return member == none || state_.members[member].model->type() == SoftType::Cloth;
  };
  if (state_.supports.empty() &&
      (state_.firm.begin + pairs_[0].size() == 0 || state_.runs.size() + state_.firm.size() == 0))
    return;
  for (Counterpart& counterpart : state_.counterparts) {
    const SoftLink* walker = counterpart.proxy != none ? state_.proxies[counterpart.proxy].walker : nullptr;
    counterpart.layered =
        is_cloth(counterpart.member) && is_cloth(counterpart.other) && (walker == nullptr || walker->falling != Vec{});
    if (counterpart.layered) state_.supports.resize(state_.at.size());
  }
}

}  // namespace tumble::core::TUMBLE_DIM
