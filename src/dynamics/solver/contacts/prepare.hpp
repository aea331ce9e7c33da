// From the world's contacts to blocks at the start of a step.
#pragma once

#include "base/read_ahead.hpp"
#include "dynamics/solver/contacts/block.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// The mass of a resistance whose rows have this response along and across each other: that of its lightest direction.
TUMBLE_INLINE Wide lightest_mass(Wide first, Wide last, Wide across) {
  if constexpr (tangent_count == 1) return reciprocal_or_zero(first);
  return reciprocal_or_zero((first + last) * 0.5f + sqrt(square((first - last) * 0.5f) + square(across)));
}

template <Anchoring Kind>
class ContactBuilder {
 public:
  using Pair = BodyPair<Kind>;

  TUMBLE_INLINE ContactBuilder(const ContactContext& context, ContactBlock& block, const uint32_t* id)
      : context_(context),
        block_(block),
        id_(id),
        a_(is_anchored() ? anchored_frame(context, block.slot[0]) : gather(context.frames, block.slot[0])),
        b_(gather(context.frames, block.slot[1])),
        offset_(offset_between(a_.at, b_.at)),
        old_(gather(context.contact_impulses, id)),
        warm_(warm_sums()) {}

  /// `wide` is 0 in the lanes that are solved directly, which get no mass and no impulses.
  TUMBLE_INLINE void build(const uint32_t* extras_index, Wide wide) {
    warm_scale_ = wide * context_.settings.warm_scale;
    if (!is_anchored() && block_.has_extras) add_dominance(extras_index);
    add_points(wide);
    add_friction();
    if (block_.has_extras) add_extras(gather(context_.contact_extras, extras_index));
    if (block_.twists()) add_twist();
    warm_.template store<&SolverBody::drift>(context_, block_);
  }

 private:
  [[nodiscard]] TUMBLE_INLINE bool is_anchored() const { return Pair::is_anchored(block_.anchored); }
  [[nodiscard]] TUMBLE_INLINE Pair warm_sums() const {
    return {is_anchored() ? Velocity{} : read<&SolverBody::drift>(context_, block_.slot[0]),
            read<&SolverBody::drift>(context_, block_.slot[1]), block_.anchored};
  }

  /// Both bodies are pushed at one point, so angular momentum is kept.
  [[nodiscard]] TUMBLE_INLINE AngularJacobian jacobian_at(const WideVec& arm, const WideVec& direction) const {
    return {a_.root.scaled_axis(cross(offset_ + arm, direction)), b_.root.scaled_axis(cross(arm, direction))};
  }
  [[nodiscard]] TUMBLE_INLINE AngularJacobian jacobian_about(const WideAngular& axis) const {
    return {a_.root.scaled_axis(axis), b_.root.scaled_axis(axis)};
  }
  [[nodiscard]] TUMBLE_INLINE Wide linear_coupling(const WideVec& first, const WideVec& second) const {
    return dot((a_.inverse_mass + b_.inverse_mass) * first, second);
  }

  TUMBLE_INLINE void add_dominance(const uint32_t* extras_index) {
    float ranks[lanes];
    for (int lane = 0; lane < lanes; ++lane) ranks[lane] = context_.contact_extras[extras_index[lane]].dominance;
    const auto stiffen = [](FrameOf<Wide>& frame, Mask dominates) {
      const Wide yield = select(dominates, Wide(0x1p-30f), Wide(1.0f));
      frame.inverse_mass = select(dominates, WideVec{}, frame.inverse_mass);
      frame.root.scale(yield);
      return yield;
    };
    block_.yield[0] = stiffen(a_, Wide::load(ranks) > 0.0f);
    block_.yield[1] = stiffen(b_, Wide::load(ranks) < 0.0f);
    warm_.scale_spins(block_);
  }

  TUMBLE_INLINE void follow_travel(const ContactOf<Wide>& head, const WideVec& normal) {
    WideVec ramp;
    if ((!is_anchored() || block_.carried) && any(head.rides * old_.total_normal > 0.0f)) {
      const auto bodies = Pair::template load<&SolverBody::velocity>(context_, block_);
      const WideVec travel = contact_travel(head, old_.total_normal, bodies.a.linear, bodies.b.linear);
      ramp = cross(a_.root.spin(bodies.a.spin), travel);
      // The mean over an arc, to second order. The velocities are those of half a substep ago.
      const float seconds = context_.settings.time_step;
      offset_ += travel * (seconds / 2) + ramp * (seconds * (seconds / 6 + context_.settings.substep / 4));
    }
    block_.normal_ramp = dot(ramp, normal);
    TUMBLE_UNROLL
    for (int k = 0; k < tangent_count; ++k) block_.sliding_ramp[k] = dot(ramp, tangents_[k]);
  }

  TUMBLE_INLINE void add_points(Wide wide) {
    const auto head = gather<ContactOf<Wide>>([&](int lane) { return context_.contacts + id_[lane]; });
    const WideVec normal = contact_normal(head, a_.at, offset_);
    const Wide gap = dot(offset_, normal) - head.plane;
    offset_ += head.lead;
    find_tangents(normal, tangents_);
    follow_travel(head, normal);
    block_.normal = normal;
    block_.inverse_mass[0] = a_.inverse_mass;
    block_.inverse_mass[1] = b_.inverse_mass;
    block_.linear_response = linear_coupling(normal, normal);
    block_.friction = head.friction;
    block_.restitution = head.restitution;
    block_.bouncy = any(head.restitution > 0.0f);
    block_.total_normal = 0.0f;

    const Matrix<dim, Wide> axes = to_matrix(b_.at.rotation);
    Wide load = 0.0f;
    BurdenOf<Wide> start;
    TUMBLE_UNROLL
    for (int i = 0; i < contact_points; ++i) {
      if (i == block_.point_count) break;
      ContactPoint& point = block_.points[i];
      const WideVec anchor = axes * head.points[i].anchor;
      arms_[i] = anchor - normal * head.radius;
      point.jacobian = jacobian_at(arms_[i], normal);
      const Wide response = block_.linear_response + warm_.coupling(point.jacobian, point.jacobian);
      point.mass = reciprocal_or_zero(response) * wide;
      point.separation = gap + (dot(anchor, normal) - head.points[i].offset);
      point.impulse = old_.normal[i] * warm_scale_;
      start = {max(start.load, point.impulse * response), max(start.depth, -point.separation)};
    }
    block_.start = start;
    block_.allowed = min(a_.length_scale, b_.length_scale) * context_.settings.tolerance;
    // A load that is far beyond what its overlap bears is the end of an impact, left by a stiffer solve. These kernels
    // could not take it back before it had launched the heavier body.
    const float give = (is_anchored() ? context_.settings.anchored_softness : context_.settings.contact_softness).give;
    const Wide bearable = (start.depth + block_.allowed) * (tuning::impact_tolerance / give);
    const Wide kept = select(start.load > bearable, Wide(0.0f), Wide(1.0f));
    warm_scale_ = warm_scale_ * kept;
    TUMBLE_UNROLL
    for (int i = 0; i < contact_points; ++i) {
      if (i == block_.point_count) break;
      ContactPoint& point = block_.points[i];
      point.impulse = point.impulse * kept;
      warm_.turn(point.jacobian, point.impulse);
      load = load + point.impulse;
    }
    warm_.push(block_, normal * load);
  }

  TUMBLE_INLINE void add_friction() {
    Wide nearest = block_.points[0].separation;
    for (int i = 1; i < block_.point_count; ++i) nearest = min(nearest, block_.points[i].separation);
    WideVec from_first;
    Wide weights = 0.0f;
    for (int i = 0; i < block_.point_count; ++i) {
      const Wide weight = touch_weight(block_.points[i].separation - nearest, context_.settings.slop);
      from_first += (arms_[i] - arms_[0]) * weight;
      weights = weights + weight;
    }
    center_ = arms_[0] + from_first * reciprocal_or_zero(weights);

    Resistance& sliding = block_.sliding;
    WideVec impulse;
    TUMBLE_UNROLL
    for (int k = 0; k < tangent_count; ++k) {
      sliding.jacobian[k] = jacobian_at(center_, tangents_[k]);
      sliding.impulse[k] = dot(old_.friction, tangents_[k]) * warm_scale_;
      block_.total_sliding[k] = 0.0f;
      warm_.turn(sliding.jacobian[k], sliding.impulse[k]);
      impulse += tangents_[k] * sliding.impulse[k];
    }
    warm_.push(block_, impulse);
    const auto response = [&](int j, int k) {
      return linear_coupling(tangents_[j], tangents_[k]) + warm_.coupling(sliding.jacobian[j], sliding.jacobian[k]);
    };
    sliding.mass = lightest_mass(response(0, 0), response(last, last), response(0, last));
  }

  TUMBLE_INLINE void add_twist() {
    Wide arms = block_.has_extras ? block_.rolling_resistance : Wide(0.0f);
    for (int i = 0; i < block_.point_count; ++i) {
      block_.twist_arm[i] = select(block_.points[i].separation < 1e17f, length(arms_[i] - center_), Wide(0.0f));
      arms = arms + block_.twist_arm[i];
    }
    const WideAngular axis = twist_axis(block_.normal);
    block_.twist_jacobian = jacobian_about(axis);
    block_.twist_mass = reciprocal_or_zero(warm_.coupling(block_.twist_jacobian, block_.twist_jacobian));
    block_.twist_impulse = select(arms > 0.0f, dot(old_.torque, axis) * warm_scale_, Wide(0.0f));
    warm_.turn(block_.twist_jacobian, block_.twist_impulse);
  }

  TUMBLE_INLINE void add_extras(const ContactExtrasOf<Wide>& extras) {
    Resistance& rolling = block_.rolling;
    block_.rolling_resistance = extras.rolling_resistance;
    TUMBLE_UNROLL
    for (int k = 0; k < tangent_count; ++k) {
      block_.surface_speed[k] = dot(extras.surface_velocity, tangents_[k]);
      const WideAngular axis = rolling_axis(tangents_[k]);
      rolling.jacobian[k] = jacobian_about(axis);
      rolling.impulse[k] = select(extras.rolling_resistance > 0.0f, dot(old_.torque, axis) * warm_scale_, Wide(0.0f));
      warm_.turn(rolling.jacobian[k], rolling.impulse[k]);
    }
    const auto response = [&](int j, int k) { return warm_.coupling(rolling.jacobian[j], rolling.jacobian[k]); };
    rolling.mass = lightest_mass(response(0, 0), response(last, last), response(0, last));

    // The points share the spring.
    Wide count = 0.0f, mass = 0.0f;
    for (int i = 0; i < block_.point_count; ++i) {
      const Mask used = block_.points[i].separation < 1e17f;
      count = count + select(used, Wide(1.0f), Wide(0.0f));
      mass = mass + select(used, block_.points[i].mass, Wide(0.0f));
    }
    const Wide h = context_.settings.substep;
    block_.grip_compliance = reciprocal_or_zero(extras.friction_drag * h);
    block_.sliding.mass = block_.sliding.mass / (Wide(1.0f) + block_.sliding.mass * block_.grip_compliance);
    const Wide per_speed = reciprocal_or_zero(extras.damping + extras.stiffness * h);
    block_.spring_rate = extras.stiffness * per_speed;
    // A spring that is stiffer than its bodies can bear would ring ever louder under a load, so it counts as rigid.
    const Mask springy = (extras.stiffness > 0.0f) & (extras.stiffness * h * h < mass * tuning::stiffest_spring);
    // One that needs more than the world's substeps may have sunk too far before it had them.
    const Wide plain = context_.settings.reference_substep;
    const Mask stiff = extras.stiffness * plain * plain >= mass * tuning::stiffest_spring;
    block_.spring_recovery =
        select(stiff, min(Wide(tuning::contact_recovery) / block_.spring_rate, Wide(1.0f)), Wide(1.0f));
    block_.spring_compliance = select(springy, count * per_speed / h, Wide(0.0f));
  }

  static constexpr int last = tangent_count - 1;

  const ContactContext& context_;
  ContactBlock& block_;
  const uint32_t* id_;
  FrameOf<Wide> a_;
  FrameOf<Wide> b_;
  WideVec offset_;
  const ContactImpulsesOf<Wide> old_;
  Pair warm_;
  Wide warm_scale_;
  WideVec arms_[contact_points];  ///< From b's centre of mass.
  WideVec center_;
  WideVec tangents_[tangent_count];
};

/// Also adds the warm-start impulses to the bodies' sums, so it runs colour by colour.
inline bool prepare_contacts(const ContactPass& pass) {
  const ContactContext& context = pass.context;
  bool bouncy = false;
  for (uint32_t index = pass.begin; index < pass.end; ++index) {
    ContactBlock& block = contact_block(context, index);
    const Batch batch = context.contact_batches[index];
    const uint8_t color = context.contact_entries[batch.first].color;
    const bool anchored = color >= first_anchored_color;
    block.beside_last = index > 0 && context.contact_entries[batch.first - 1].color == color && !is_overflow(color);
    uint32_t id[lanes], extras_index[lanes];
    uint8_t point_count = 0, has_extras = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      const ContactEntry& entry = context.contact_entries[batch.first + lane_item(lane, batch.count)];
      // These rows lie anywhere, and waiting for them would take longer than all the arithmetic.
      const uint32_t later = context.contact_entries[min(batch.first + 2 * lanes + lane, context.entry_end - 1)].id;
      read_ahead(context.contacts[later]);
      read_ahead(context.contact_impulses[later]);
      id[lane] = entry.id;
      extras_index[lane] = (entry.id + 1) * entry.has_extras;
      block.slot[0][lane] = anchored ? entry.body[0] : context.slot_of_body[entry.body[0]];
      block.slot[1][lane] = context.slot_of_body[entry.body[1]];
      point_count = max(point_count, entry.point_count);
      has_extras |= entry.has_extras;
    }
    Wide wide = 1.0f;
    if (context.direct != nullptr) {
      float direct[lanes];
      for (int lane = 0; lane < lanes; ++lane)
        direct[lane] = context.direct[batch.first + lane_item(lane, batch.count)];
      wide = wide - Wide::load(direct);
    }
    block.point_count = point_count;
    block.has_extras = has_extras != 0;
    block.anchored = anchored;
    if (anchored) {
      const Velocity carrier = read_anchored(context, block.slot[0]);
      block.carried = any(max_coordinate(abs(carrier.linear)) + length_squared(carrier.spin) > 0.0f);
    }
    if (anchored_kind != free_kind && anchored)
      ContactBuilder<anchored_kind>(context, block, id).build(extras_index, wide);
    else
      ContactBuilder<free_kind>(context, block, id).build(extras_index, wide);
    bouncy |= block.bouncy;
  }
  return bouncy;
}

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
