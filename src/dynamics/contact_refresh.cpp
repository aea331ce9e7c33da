// The narrow phase of one pair, and how its manifolds become contacts.
#include "dynamics/contact_update.hpp"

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

/// One pair, as it lies now.
struct ContactUpdate::Look {
  Look(const Space& space, const PairEntry& entry)
      : a(space.colliders[entry.collider[0]]),
        b(space.colliders[entry.collider[1]]),
        motion_a(space.motions[entry.body[0]]),
        motion_b(space.motions[entry.body[1]]),
        offset(offset_between(motion_a.at, motion_b.at)),
        lever(space.extents[entry.collider[1]].lever),
        margin(min(space.extents[entry.collider[0]].margin, space.extents[entry.collider[1]].margin)),
        radial(lever == 0 && space.extents[entry.collider[0]].lever == 0) {}

  [[nodiscard]] CollideInput input(const Space& space) const {
    const Placement &at_a = motion_a.at, &at_b = motion_b.at;
    const Rotation into_a = inverse(at_a.rotation * a.from_center.rotation);
    const Vec arm_a = at_a.rotation * a.from_center.position, arm_b = at_b.rotation * b.from_center.position;
    const VecOf<double> between =
        (cast<double>(at_b.high) - cast<double>(at_a.high)) + cast<double>((at_b.low - at_a.low) + (arm_b - arm_a));
    // The spin of a ball moves none of its surface away from where it was.
    const Angular spin_a = radial ? Angular{} : motion_a.spin;
    const Vec velocity =
        motion_b.velocity + cross(motion_b.spin, arm_b) - motion_a.velocity - cross(spin_a, offset + arm_b);
    const float swing = min(length(motion_b.spin - spin_a) * space.time_step, 1.0f) * lever;
    return {.a = &space.shapes.geometry(a.shape),
            .b = &space.shapes.geometry(b.shape),
            .b_in_a = {to_position(cast<double>(into_a) * between), into_a * (at_b.rotation * b.from_center.rotation)},
            .motion = into_a * velocity * space.time_step,
            .margin = margin + swing,
            .slop = margin / 4};
  }

  [[nodiscard]] Fresh convert(const Manifold& manifold, const CollideInput& input) const {
    Fresh result{.part = {manifold.part_a, manifold.part_b}, .point_count = uint8_t(manifold.count)};
    Contact& contact = result.contact;
    contact.normal = a.from_center.rotation * manifold.normal;
    contact.radius = manifold.radius;
    contact.friction = sqrt(a.friction * b.friction);
    contact.restitution = max(a.restitution, b.restitution);
    contact.radial = radial && !manifold.predicted ? 1 : 0;
    // These are the solver's own operations, so their rounding cancels even where a is a vast level.
    const Vec normal = contact_normal(contact, motion_a.at, offset);
    contact.plane = dot(offset, normal);
    const Rotation into_b = b.from_center.rotation * inverse(input.b_in_a.rotation);
    const Vec normal_in_b = inverse(motion_b.at.rotation) * normal;
    for (int i = 0; i < manifold.count; ++i) {
      const Vec anchor = b.from_center.position + into_b * manifold.points[i].anchor;
      contact.points[i] = {anchor, dot(anchor, normal_in_b) - manifold.points[i].separation};
    }
    const float gap = least_separation(manifold), approach = -dot(input.motion, manifold.normal);
    if (manifold.predicted && radial) {
      contact.lead = normal * contact.plane - offset;
    } else if (manifold.predicted && gap > 0 && approach > 0) {
      contact.lead = motion_a.at.rotation * (a.from_center.rotation * input.motion) * min(gap / approach, 1.0f);
    }
    return result;
  }

  /// How far the bodies may move before these manifolds, or the lack of any, could be wrong.
  [[nodiscard]] Sighting sighting(std::span<const Manifold> manifolds, float distance, bool loaded) const {
    // Shapes that are corner to corner have none, and are at worst grazing after so short a move.
    float allowance = manifolds.empty() ? max(distance - margin / 4, margin / 8) : margin;
    for (const Manifold& manifold : manifolds) {
      if (!manifold.on_face && !radial) allowance = min(allowance, margin / 2);
      if (manifold.predicted) allowance = -1;
      if (loaded || radial) continue;
      // The narrow phase tells a graze from a hit only in the step that closes the gap, and only a narrow patch can
      // graze.
      if (!is_narrow(manifold, margin)) continue;
      allowance = min(allowance, max(least_separation(manifold), manifold.on_face ? 0 : margin / 8));
    }
    // Far out on a vast collider, a move may hide in the rounding of the offset.
    allowance -= max_coordinate(abs(offset)) * 0x1p-22f;
    const Rotation into_a = inverse(motion_a.at.rotation);
    return {into_a * offset, into_a * motion_b.at.rotation, allowance, lever, radial ? 1.0f : 0.0f};
  }

  const ColliderRecord &a, &b;
  const Motion &motion_a, &motion_b;
  const Vec offset;
  const float lever;
  const float margin;
  const bool radial;
};

// Each old point hands its impulse to the nearest new one, so the load survives any change of features.
void ContactUpdate::rewrite(uint32_t contact, const Fresh& fresh, Scratch& scratch) {
  Contact& old = dynamics_.contacts.edit(contact);
  ContactEntry& entry = dynamics_.contact_entries.edit(contact);
  ContactImpulses& impulses = dynamics_.contact_impulses.edit(contact);
  if (old.radial == 0 && dot(old.normal, fresh.contact.normal) < 0.7f) {
    impulses = {};
  } else {
    float handed[contact_points] = {};
    for (int i = 0; i < entry.point_count; ++i) {
      int nearest = 0;
      float least = infinity;
      for (int j = 0; j < fresh.point_count; ++j) {
        const float distance = length_squared(fresh.contact.points[j].anchor - old.points[i].anchor);
        nearest = distance < least ? j : nearest;
        least = min(distance, least);
      }
      handed[nearest] += impulses.normal[i];
    }
    std::ranges::copy(handed, impulses.normal);
  }
  old = fresh.contact;
  scratch.reshaped |= std::exchange(entry.point_count, fresh.point_count) != fresh.point_count;
  std::ranges::copy(fresh.part, dynamics_.contact_records.edit(contact).part);
}

void ContactUpdate::refresh(PairEntry& entry, int worker) {
  if (space_.pairs[entry.id].ghost) {
    entry.sighting.allowance = infinity;
    return;
  }
  Scratch& scratch = scratch_[worker];
  const Look look(space_, entry);
  CollideInput input = look.input(space_);
  Array<uint32_t>& unmatched = scratch.unmatched;
  unmatched.clear();
  float greatest_load = 0;
  dynamics_.for_contacts(entry.id, [&](uint32_t contact) {
    // The normal is that which bears most, or the side of the next part would pass for a wall that is leant on.
    const float load = dynamics_.contact_impulses[contact].total_normal;
    if (unmatched.empty() || load > greatest_load)
      input.last_normal = inverse(look.a.from_center.rotation) * dynamics_.contacts[contact].normal;
    greatest_load = max(load, greatest_load);
    unmatched.push_back(contact);
  });
  input.loaded = greatest_load > 0;

  const float distance = collide(input, scratch.collide);
  entry.sighting = look.sighting(scratch.collide.manifolds, distance, input.loaded);

  size_t manifolds_left = scratch.collide.manifolds.size();
  for (const Manifold& manifold : scratch.collide.manifolds) {
    const Fresh fresh = look.convert(manifold, input);
    const auto likeness = [&](uint32_t contact) {
      return dot(dynamics_.contacts[contact].normal, fresh.contact.normal);
    };
    const auto match = std::ranges::max_element(unmatched, {}, likeness);
    // A poor match is taken only if no later manifold could need it.
    if (match != unmatched.end() && (unmatched.size() >= manifolds_left || likeness(*match) > 0.99f)) {
      rewrite(*match, fresh, scratch);
      unmatched.erase(match);
    } else {
      note_addition(entry, fresh, worker);
    }
    --manifolds_left;
  }
  for (const uint32_t contact : unmatched) changes_.add(worker, {order_of(entry), Remove, contact});
}

}  // namespace tumble::core::TUMBLE_DIM
