#include "dynamics/collide/pair_view.hpp"

#include "base/tuning.hpp"

#include "geometry/casts/cast.hpp"

namespace tumble::core::TUMBLE_DIM {

static_assert(contact_points == max_points);

namespace {

/// Whether the points span less than `width` in some direction across the normal.
bool is_narrow(const Manifold& manifold, float width) {
  if (manifold.count < dim) return true;
  const auto spoke = [&](int i) { return manifold.points[i].anchor - manifold.points[0].anchor; };
  if (dim == 2) return length_squared(spoke(1)) < square(width);
  float longest = 0, area = 0;
  for (int i = 1; i < manifold.count; ++i) {
    longest = max(longest, length_squared(spoke(i)));
    area = max(area, length_squared(cross(spoke(i), spoke(i % (manifold.count - 1) + 1))));
  }
  return area <= square(width) * longest;
}

}  // namespace

CollideInput PairView::input(float seconds) const {
  const Placement &at_a = motion_a_.at, &at_b = motion_b_.at;
  const Rotation into_a = inverse(at_a.rotation * a_.from_center.rotation);
  const Vec arm_a = at_a.rotation * a_.from_center.position, arm_b = at_b.rotation * b_.from_center.position;
  const VecOf<double> between =
      (cast<double>(at_b.high) - cast<double>(at_a.high)) + cast<double>((at_b.low - at_a.low) + (arm_b - arm_a));
  // The spin of a ball moves none of its surface away from where it was.
  const Angular spin_a = radial_ ? Angular{} : motion_a_.spin;
  const Vec velocity =
      motion_b_.velocity + cross(motion_b_.spin, arm_b) - motion_a_.velocity - cross(spin_a, offset_ + arm_b);
  const float swing = min(length(motion_b_.spin - spin_a) * seconds, 1.0f) * max_extent_[1];
  // Seen from a, the path of b is an arc.
  const float turn = turns_fast(0) ? min(length(spin_a) * seconds, 2.0f) : 0;
  const float bow = turn > 0 ? turn * (length(velocity) * seconds + turn * length(offset_) / 2) : 0;
  return {.a = &space_.shapes().geometry(a_.shape),
          .b = &space_.shapes().geometry(b_.shape),
          .b_in_a = {to_position(cast<double>(into_a) * between), into_a * (at_b.rotation * b_.from_center.rotation)},
          .motion = into_a * velocity * seconds,
          .margin = margin_ + swing + bow,
          .slop = margin_ / 4};
}

FreshContact PairView::convert(const Manifold& manifold, const CollideInput& input) const {
  FreshContact result{.part = {manifold.part_a, manifold.part_b},
                      .point_count = uint8_t(manifold.count),
                      .kind = manifold.on_face ? ContactKind::OnFace : ContactKind::Plain};
  Contact& contact = result.contact;
  contact.normal = a_.from_center.rotation * manifold.normal;
  contact.radius = manifold.radius;
  const Grip grip = space_.grip(a_, b_);
  contact.friction = grip.friction;
  contact.restitution = grip.restitution;
  contact.radial = radial_ && !manifold.predicted ? 1 : 0;
  contact.rides = manifold.flat[0] && !manifold.predicted ? 1 : 0;
  // These are the solver's own operations, so their rounding cancels even where a is a vast level.
  const Vec normal = contact_normal(contact, motion_a_.at, offset_);
  contact.plane = dot(offset_, normal);
  const Rotation into_b = b_.from_center.rotation * inverse(input.b_in_a.rotation);
  const Vec normal_in_b = inverse(motion_b_.at.rotation) * normal;
  for (int i = 0; i < manifold.count; ++i) {
    const Vec anchor = b_.from_center.position + into_b * manifold.points[i].anchor;
    contact.points[i] = {anchor, dot(anchor, normal_in_b) - manifold.points[i].separation};
  }
  const float gap = least_separation(manifold), approach = -dot(input.motion, manifold.normal);
  if (manifold.predicted && radial_) {
    contact.lead = normal * contact.plane - offset_;
  } else if (manifold.predicted && gap > 0 && approach > 0) {
    contact.lead = motion_a_.at.rotation * (a_.from_center.rotation * input.motion) * min(gap / approach, 1.0f);
  }
  return result;
}

PairCache PairView::cache(std::span<const Manifold> manifolds, float distance, bool loaded) const {
  // Shapes that are corner to corner have none, and are at worst grazing after so short a move.
  float allowance = manifolds.empty() ? max(distance - margin_ / 4, margin_ / 8) : margin_;
  for (const Manifold& manifold : manifolds) {
    if (!manifold.on_face && !radial_) allowance = min(allowance, margin_ / 2);
    if (manifold.predicted) allowance = -1;
    if (loaded || radial_) continue;
    // The narrow phase tells a graze from a hit only in the step that closes the gap, and only a narrow patch can
    // graze.
    if (!is_narrow(manifold, margin_)) continue;
    allowance = min(allowance, max(least_separation(manifold), manifold.on_face ? 0 : margin_ / 8));
  }
  // Far out on a vast collider, a move may hide in the rounding of the offset.
  allowance -= max_coordinate(abs(offset_)) * 0x1p-22f;
  const Rotation into_a = inverse(motion_a_.at.rotation);
  return {into_a * offset_, into_a * motion_b_.at.rotation, allowance, max_extent_[1], radial_ ? 1.0f : 0.0f};
}

bool PairView::turns_fast(int side) const {
  const float squared = length_squared((side == 0 ? motion_a_ : motion_b_).spin) * square(space_.time_step());
  if (max_extent_[side] == 0 ||
      (squared <= square(tuning::max_straight_turn) && squared * max_extent_[side] <= 2 * margin_))
    return false;
  // What matters is how far that carries a surface, beside the thinner of the two. A mesh has no thickness.
  const auto [thin, thick] =
      std::minmax(space_.shapes().geometry(a_.shape).inner_radius, space_.shapes().geometry(b_.shape).inner_radius);
  return squared * square(max_extent_[side]) > square(thin > 0 ? thin : thick);
}

std::optional<float> PairView::find_impact() const {
  const auto path = [&](const ColliderRecord& collider, const Motion& motion, float max_extent) {
    return Sweep{center_pose(motion.at) * collider.from_center, inverse(collider.from_center).position,
                 motion.velocity * space_.time_step(), max_extent > 0 ? motion.spin * space_.time_step() : Angular{}};
  };
  const std::optional<Impact> impact =
      time_of_impact(space_.shapes().geometry(a_.shape), path(a_, motion_a_, max_extent_[0]),
                     space_.shapes().geometry(b_.shape), path(b_, motion_b_, max_extent_[1]), {.graze = margin_ / 4});
  return impact ? std::optional(impact->when) : std::nullopt;
}

/// The contact for a solve that starts `seconds` earlier, with the separations that its points then have.
FreshContact PairView::from_start(const Manifold& manifold, const CollideInput& input, const Placement* start,
                                  float seconds, float* separations) const {
  FreshContact fresh = convert(manifold, input);
  Contact& contact = fresh.contact;
  const Vec start_offset = offset_between(start[0], start[1]), travel = offset_ - start_offset;
  const Vec normal = contact_normal(contact, motion_a_.at, offset_);
  contact.radial = contact.rides = 0;
  contact.normal = inverse(start[0].rotation) * normal;
  contact.plane = dot(start_offset, contact_normal(contact, start[0], start_offset));
  contact.lead += travel;
  for (int i = 0; i < fresh.point_count; ++i) {
    const Vec anchor = motion_b_.at.rotation * contact.points[i].anchor;
    const Vec turned = cross(motion_b_.spin, anchor) - cross(motion_a_.spin, start_offset + contact.lead + anchor);
    separations[i] = manifold.points[i].separation - dot(travel + turned * seconds, normal);
    contact.points[i] = {inverse(start[1].rotation) * anchor, dot(anchor, normal) - separations[i]};
  }
  return fresh;
}

void PairView::foresee(const Placement* start, float seconds, CollideScratch& scratch,
                       Array<FreshContact>& contacts) const {
  const CollideInput then = input(space_.time_step() - seconds);
  collide(then, scratch);
  for (const Manifold& manifold : scratch.manifolds) {
    float separations[max_points];
    FreshContact fresh = from_start(manifold, then, start, seconds, separations);
    Contact::Point* points = fresh.contact.points;
    fresh.kind = ContactKind::Foreseen;
    fresh.point_count = 0;
    for (int i = 0; i < manifold.count; ++i) {
      const Contact::Point point = std::exchange(points[i], {});
      // One that began behind this plane has come round, which no plane can stand for.
      if (separations[i] >= -margin_)
        points[fresh.point_count++] = {point.anchor, point.offset + min(separations[i], 0.0f)};
    }
    if (fresh.point_count > 0) contacts.push_back(fresh);
  }
}

std::optional<FreshContact> PairView::roll_back(const Placement* start, float seconds, const Manifold& first,
                                                CollideScratch& scratch) const {
  CollideInput then = input(0);
  then.last_normal = first.normal;
  then.loaded = true;
  collide(then, scratch);
  if (scratch.manifolds.size() != 1 || dot(scratch.manifolds[0].normal, first.normal) < 0.9f) return std::nullopt;
  float separations[max_points];
  FreshContact fresh = from_start(scratch.manifolds[0], then, start, seconds, separations);
  const float error = *std::min_element(separations, separations + fresh.point_count) - least_separation(first);
  for (int i = 0; i < fresh.point_count; ++i) fresh.contact.points[i].offset += error;
  return fresh;
}

}  // namespace tumble::core::TUMBLE_DIM
