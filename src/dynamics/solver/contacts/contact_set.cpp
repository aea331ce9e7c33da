#include "dynamics/solver/contacts/contact_set.hpp"

#include "base/sort.hpp"
#include "base/tuning.hpp"
#include "simd/dispatch.hpp"

namespace tumble::core::TUMBLE_DIM {

TUMBLE_DISPATCH(ContactKernels, contact_kernels)

namespace {

bool closes_within(const Dynamics& dynamics, const ContactEntry& entry, float seconds, float slop) {
  const Contact& contact = dynamics.contacts.manifold(entry.id);
  const Motion &a = dynamics.space.motion(entry.body[0]), &b = dynamics.space.motion(entry.body[1]);
  const Vec offset = offset_between(a.at, b.at), normal = contact_normal(contact, a.at, offset);
  return std::any_of(contact.points, contact.points + entry.point_count, [&](const Contact::Point& point) {
    const Vec arm = b.at.rotation * point.anchor;
    const Vec velocity = b.velocity + cross(b.spin, arm) - a.velocity - cross(a.spin, offset + contact.lead + arm);
    const float gap = (dot(offset, normal) - contact.plane) + (dot(arm, normal) - point.offset);
    return gap + min(dot(velocity, normal), 0.0f) * seconds < slop / 2;
  });
}

/// Whether a contact has a load, or is closed or closing. The rest would only fill a direct solve's matrix.
bool may_bear(const Dynamics& dynamics, const ContactEntry& entry, const SolverSettings& settings) {
  return dynamics.contacts.impulses(entry.id).total_normal > 0 ||
         closes_within(dynamics, entry, settings.time_step, settings.slop);
}

bool is_length_scale_turn(uint64_t step_count) {
  return step_count % tuning::long_interval == tuning::long_interval - 1;
}

bool sets_length_scales(const Group& group, uint64_t step_count) {
  return !group.lean && (group.untried || is_length_scale_turn(step_count));
}

}  // namespace

// These are solved as if one by one, so their order matters. Each joins the first round after those of its bodies'
// earlier contacts. A round shares batches, or a pile-up would take a whole block for each contact.
void ContactSet::add_overflow(uint32_t group, Range entries, size_t body_count) {
  overflow_.assign(entries_.data() + entries.begin, entries_.data() + entries.end);
  sort_by(std::span(overflow_), [&](const ContactEntry& entry) { return local_order(dynamics_, entry); });
  const uint8_t color = overflow_[0].color;
  const size_t first = color >= first_anchored_color ? 1 : 0;
  uint32_t *next = at_least(next_round_, body_count), *places = at_least(round_places_, entries.size());
  std::fill_n(places, entries.size(), 0);
  for (const bool placing : {false, true}) {
    for (const ContactEntry& entry : overflow_) next[entry.body[first]] = next[entry.body[1]] = 0;
    for (const ContactEntry& entry : overflow_) {
      uint32_t &a = next[entry.body[first]], &b = next[entry.body[1]];
      a = b = max(a, b) + 1;
      const uint32_t place = places[a - 1]++;
      if (placing) entries_[place] = entry;
    }
    for (uint32_t round = 0, begin = entries.begin; begin < entries.end && !placing; ++round) {
      const uint32_t end = begin + std::exchange(places[round], begin);
      order_.add(group, {begin, end}, color, uint32_t(kernels_->lanes));
      begin = end;
    }
  }
}

// Within a colour, contacts are graded by their number of points, since a batch does as much as its fullest lane.
void ContactSet::plan(Grouping& grouping, Workers& workers) {
  uint8_t kind_of_color[color_count] = {}, color_of_kind[color_count] = {}, kinds = 0;
  for (uint64_t left = grouping.contact_colors; left != 0; left &= left - 1, ++kinds)
    kind_of_color[color_of_kind[kinds] = uint8_t(std::countr_zero(left))] = kinds;
  const std::span<const ContactEntry> active = dynamics_.contacts.active();
  const auto key_of = [&, entries = active.data(), groups = grouping.group_of_body.data(), kinds](uint32_t index) {
    const ContactEntry& entry = entries[index];
    const uint32_t group = groups[entry.body[1]], kind = group * kinds + kind_of_color[entry.color];
    return entry.disabled || group == none ? none : kind * contact_points + entry.point_count - 1;
  };
  const auto group_count = uint32_t(grouping.groups.size());
  order_.reset(group_count);
  for (const auto& [entries, group, kind] :
       dealer_.deal(active, {group_count, kinds, contact_points}, key_of, entries_, workers)) {
    if (is_overflow(color_of_kind[kind]))
      add_overflow(group, entries, grouping.group_of_body.size());
    else
      order_.add(group, entries, color_of_kind[kind], uint32_t(kernels_->lanes));
  }
  at_least(errors_, active.size());
  at_least(direct_, active.size());
  workspaces_.fit(workers);
}

void ContactSet::mark_dirty(Workers& workers) {
  mark_rows_dirty(dynamics_.contacts.write_impulses(), dynamics_.contacts.active(), &ContactEntry::id, workers);
}

// The loads that the step ended with serve as well as those that it began with, where there was a touch to bear them.
void ContactSet::rewind(std::span<const uint8_t> marks) {
  for (const ContactEntry& entry : dynamics_.contacts.active()) {
    if (marks[entry.body[1]] != 0 &&
        !closes_within(dynamics_, entry, 0, tuning::slop * dynamics_.space.units_per_meter()))
      dynamics_.contacts.write_impulses().edit(entry.id) = {};
  }
}

bool ContactSet::open(const SolverContext& context, const Group& group, uint32_t group_index, int workspace) {
  const Range batches = order_.range_of(group_index), entries = entries_of(group_index);
  // A body that has lost its contacts gets its plain length scale back, whatever else is in its group.
  if (batches.size() == 0 && !sets_length_scales(group, dynamics_.space.step_count())) return false;
  for (uint32_t index = entries.begin; index < entries.end && group.direct; ++index) {
    const ContactEntry& entry = entries_[index];
    const bool anchored = entry.color >= first_anchored_color;
    const bool chosen =
        (dynamics_.bodies.effort(entry.body[anchored]).direct | dynamics_.bodies.effort(entry.body[1]).direct) != 0;
    const bool fits = entry.has_extras == 0 || !dynamics_.contacts.extras()[entry.id + 1].is_wide_only();
    direct_[index] = chosen && fits && may_bear(dynamics_, entry, context.settings) ? 1 : 0;
  }
  Workspace& own = workspaces_[workspace];
  own.context = {context,
                 dynamics_.contacts.manifolds(),
                 dynamics_.contacts.extras(),
                 dynamics_.contacts.write_impulses().untracked_data(),
                 entries_.data(),
                 entries.end,
                 order_.batches.data() + batches.begin,
                 group.direct ? direct_.data() : nullptr,
                 errors_.data(),
                 own.blocks.at_least(batches.size() * kernels_->block_size)};
  return true;
}

bool ContactSet::prepare(GroupStep& step) {
  return step.runner.ask(order_.colors_of(step.group_index), step.pass(context_of(step.workspace), kernels_->prepare));
}

void ContactSet::bounce(GroupStep& step) {
  const ContactContext& context = context_of(step.workspace);
  const std::span<const ColorRun> colors = order_.colors_of(step.group_index);
  for (int round = 0; round < tuning::max_bounce_rounds; ++round) {
    if (!step.runner.ask(colors, step.pass(context, kernels_->aim_rebounds))) return;
    step.runner.by_color(colors, step.pass(context, kernels_->time_rebounds));
    const auto pass = step.pass(context, kernels_->solve_rebounds);
    for (int count = 0; count < tuning::max_rebound_passes && step.runner.ask(colors, pass);) ++count;
    step.runner.by_color(colors, step.pass(context, kernels_->end_rebounds));
  }
}

void ContactSet::solve(GroupStep& step) {
  step.runner.by_color(order_.colors_of(step.group_index), step.pass(context_of(step.workspace), kernels_->solve));
}

void ContactSet::relax(GroupStep& step) {
  step.runner.by_color(order_.colors_of(step.group_index), step.pass(context_of(step.workspace), kernels_->relax));
}

bool ContactSet::measure(GroupStep& step) {
  const ColorRun all{{0, order_.range_of(step.group_index).size()}, false};
  return step.runner.ask({&all, 1}, step.pass(context_of(step.workspace), kernels_->measure));
}

void ContactSet::report(const GroupStep& step, Array<Strain>& strains) {
  const Range entries = entries_of(step.group_index);
  const size_t first = strains.size();
  strains.resize(first + entries.size());
  Strain* strain = strains.data() + first;
  const uint32_t* slot_of_body = step.context.slot_of_body;
  for (uint32_t index = entries.begin; index < entries.end; ++index) {
    const ContactEntry& entry = entries_[index];
    const bool anchored = entry.color >= first_anchored_color;
    *strain++ = {
        {slot_of_body[entry.body[anchored]], slot_of_body[entry.body[1]]}, errors_[index], StrainKind::OfContact};
  }
}

void ContactSet::finish(GroupStep& step) {
  step.runner.all(order_.range_of(step.group_index).size(), step.pass(context_of(step.workspace), kernels_->finish));
  if (!sets_length_scales(step.group, dynamics_.space.step_count())) return;
  step.runner.each(1, [&](uint32_t /*job*/) {
    const std::span<const ContactEntry> entries = entries_of(step.group_index).of(entries_);
    workspaces_[step.workspace].buckling.set_length_scales(dynamics_, step.context, entries,
                                                           is_length_scale_turn(dynamics_.space.step_count()));
  });
}

}  // namespace tumble::core::TUMBLE_DIM
