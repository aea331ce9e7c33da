#include "dynamics/solver/contacts/buckling.hpp"

#include <numeric>

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// The points that a body stands on, by their loads: one that has almost lifted off adds almost nothing.
class Footing {
 public:
  void add(const Vec& point, float load) {
    load_ += load;
    sum_ += point * load;
    for (int axis = 0; axis < dim; ++axis) moments_[axis] += point * (point[axis] * load);
  }

  [[nodiscard]] Vec center() const { return sum_ * reciprocal_or_zero(load_); }

  /// The square of their radius, in the direction in which they tip most easily.
  [[nodiscard]] float spread() const {
    const Vec mean = center();
    float trace = 0, squares = 0;
    for (int axis = 0; axis < dim; ++axis) {
      const Vec row = moments_[axis] * reciprocal_or_zero(load_) - mean * mean[axis];
      trace += row[axis];
      squares += length_squared(row);
    }
    // The lesser of the two variances of points in a plane.
    return max(dim == 2 ? trace : (trace - sqrt(max(2 * squares - square(trace), 0.0f))) / 2, 0.0f);
  }

 private:
  float load_ = 0;
  Vec sum_;
  Vec moments_[dim];
};

}  // namespace

void Buckling::link(const Dynamics& dynamics, const SolverContext& context, std::span<const ContactEntry> entries) {
  bodies_.assign(context.body_count, {});
  order_.clear();
  Link* links = at_least(links_, 2 * entries.size());
  uint32_t count = 0;
  const auto add = [&](uint32_t entry, uint32_t slot, uint32_t other) {
    links[count] = {entry, other, std::exchange(bodies_[slot].first_link, count)};
    ++count;
  };
  for (uint32_t index = 0; index < entries.size(); ++index) {
    const ContactEntry& entry = entries[index];
    if (dynamics.contacts.impulses(entry.id).total_normal <= 0) continue;
    const uint32_t b = context.slot_of_body[entry.body[1]];
    const uint32_t a = entry.color >= first_anchored_color ? none : context.slot_of_body[entry.body[0]];
    add(index, b, a);
    if (a != none)
      add(index, a, b);
    else if (std::exchange(bodies_[b].depth, 0) == none)
      order_.push_back(b);
  }
}

/// Finds a body's figures from those that it stands on, and queues those that stand on it.
void Buckling::climb(const Dynamics& dynamics, const SolverContext& context, std::span<const ContactEntry> entries,
                     uint32_t slot) {
  Body& body = bodies_[slot];
  const Placement& at = context.frames[slot].at;
  Footing footing;
  float load = 0, on_faces = 0, all_load = 0;
  Vec fabric[dim];
  Body below{.tilt = body.depth == 0 ? 0 : infinity, .slenderness = body.depth == 0 ? 0 : infinity};
  for (uint32_t next = body.first_link; next != none; next = links_[next].next) {
    const Link& link = links_[next];
    const ContactEntry& entry = entries[link.entry];
    const Contact& contact = dynamics.contacts.manifold(entry.id);
    const float own_load = dynamics.contacts.impulses(entry.id).total_normal;
    const Placement &a = context.motions[entry.body[0]].at, &holder = context.motions[entry.body[1]].at;
    const Vec normal = contact_normal(contact, a, offset_between(a, holder));
    for (int axis = 0; axis < dim; ++axis) fabric[axis] += normal * (normal[axis] * own_load);
    all_load += own_load;
    if (link.other != none) {
      Body& other = bodies_[link.other];
      if (other.depth == none) {
        other.depth = body.depth + 1;
        order_.push_back(link.other);
      }
      if (other.depth >= body.depth) continue;
      below.tilt = min(below.tilt, other.tilt);
      below.slenderness = min(below.slenderness, other.slenderness);
    }
    load += own_load;
    if (entry.point_count < dim) continue;
    on_faces += own_load;
    const Vec offset = offset_between(at, holder);
    const float* loads = dynamics.contacts.impulses(entry.id).normal;
    const float least = std::accumulate(loads, loads + entry.point_count, 0.0f) / 256;
    for (int i = 0; i < entry.point_count; ++i)
      footing.add(offset + holder.rotation * contact.points[i].anchor, loads[i] + least);
  }
  // A footing that shrinks to a point has no stiffness to lose: it tips however hard it is.
  const float spread = footing.spread(), height = 2 * length(footing.center());
  const float point = square(max(dynamics.bodies.effort(context.bodies[slot]).thickness / 4, height / 32));
  // Only a face hands a tilt on, and not where a load from another direction braces the body.
  float aligned = 0;
  for (const Vec& row : fabric) aligned += length_squared(row * reciprocal_or_zero(all_load));
  const float bracing = max(1 - aligned, 0.0f) * tuning::bracing;
  // A joint that can turn lets its body tilt whatever it lies on.
  dynamics.for_joints(context.bodies[slot], [&](uint32_t joint, int /*side*/) {
    if (dynamics.joints.record(joint).type != JointType::Fixed) on_faces = 0;
  });
  const float share = body.share = on_faces * reciprocal_or_zero(load) / (1 + square(bracing));
  body.tilt = share * (below.tilt + spread * reciprocal_or_zero(square(spread) + square(point)));
  body.slenderness = share * below.slenderness + body.tilt * height;
}

void Buckling::set_length_scales(Dynamics& dynamics, const SolverContext& context,
                                 std::span<const ContactEntry> entries, bool in_turn) {
  link(dynamics, context, entries);
  size_t climbed = 0;
  const auto climb_all = [&] {
    for (; climbed < order_.size(); ++climbed) climb(dynamics, context, entries, order_[climbed]);
  };
  climb_all();
  // What no contact holds up, its joints may: the bed of a truck is ground to its load.
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    if (bodies_[slot].depth != none || dynamics.joints.colors(context.bodies[slot]) == 0) continue;
    bodies_[slot].depth = 0;
    order_.push_back(slot);
  }
  climb_all();
  for (size_t next = order_.size(); next-- > 0;) {
    Body& body = bodies_[order_[next]];
    for (uint32_t link = body.first_link; link != none; link = links_[link].next) {
      const uint32_t other = links_[link].other;
      if (other != none && bodies_[other].depth > body.depth)
        body.slenderness = max(body.slenderness, bodies_[other].slenderness * bodies_[other].share);
    }
  }
  for (uint32_t slot = 0; slot < context.body_count; ++slot) {
    const uint32_t body = context.bodies[slot];
    const float plain = dynamics.plain_length_scale(body), slenderness = bodies_[slot].slenderness;
    const float length_scale =
        slenderness * plain > tuning::buckling_ratio ? tuning::buckling_ratio / slenderness : plain;
    const bool due = in_turn || (context.review_flags[slot] & Untried) != 0;
    if (due && length_scale != context.frames[slot].length_scale && context.deferred[slot] == 0)
      dynamics.bodies.set_length_scale(body, length_scale);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
