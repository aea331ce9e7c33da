// The narrow phase of one pair, and how what it finds replaces the pair's contacts.
#include "dynamics/collide/contact_update.hpp"

#include "base/tuning.hpp"
#include "dynamics/collide/seams.hpp"
#include "math/safe_turn.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A pair after a share of the step, if its velocities hold.
struct Ahead {
  Ahead(const Space& space, const PairEntry& entry, float share)
      : seconds(share * space.time_step()),
        start{space.motion(entry.body[0]).at, space.motion(entry.body[1]).at},
        then{moved(space.motion(entry.body[0])), moved(space.motion(entry.body[1]))},
        view(space, entry.collider, then[0], then[1]) {}

  [[nodiscard]] Motion moved(Motion motion) const {
    shift_by(motion.at, motion.velocity * seconds);
    if (motion.spin != Angular{})
      motion.at.rotation = normalized(quick_turn(motion.spin * seconds) * motion.at.rotation);
    return motion;
  }

  float seconds;
  Placement start[2];
  Motion then[2];
  PairView view;
};

// On a rim that is nearly level, the least tilt sends the lowest point a long way. Points that bear load and do not
// slip stay beside it, or the body would rock from one to the other for ever.
void keep_footholds(const Dynamics& dynamics, uint32_t contact, float slop, FreshContact& fresh) {
  const Contact& old = dynamics.contacts.manifold(contact);
  const ContactEntry& entry = dynamics.contacts.entry(contact);
  const Motion &a = dynamics.space.motion(entry.body[0]), &b = dynamics.space.motion(entry.body[1]);
  const Vec offset = offset_between(a.at, b.at);
  if (old.radius != fresh.contact.radius || dot(old.normal, fresh.contact.normal) < tuning::matching_normal) return;
  const auto separation = [&](const Contact& of, const Contact::Point& point) {
    const Vec normal = contact_normal(of, a.at, offset);
    return (dot(offset, normal) - of.plane) + (dot(b.at.rotation * point.anchor, normal) - point.offset);
  };
  const auto own_separation = [&](const Contact::Point& point) { return separation(fresh.contact, point); };
  const auto points = [&] { return std::span(fresh.contact.points, fresh.point_count); };
  const float least = own_separation(std::ranges::min(points(), {}, own_separation));
  for (int i = 0; i < entry.point_count; ++i) {
    Contact::Point point = old.points[i];
    const Vec arm = b.at.rotation * point.anchor;
    const Vec slip = b.velocity + cross(b.spin, arm) - a.velocity - cross(a.spin, offset + arm);
    const auto is_same = [&](const Contact::Point& other) { return length(other.anchor - point.anchor) < slop; };
    if (dynamics.contacts.impulses(contact).normal[i] <= 0 || length(slip) * dynamics.space.time_step() > slop / 10 ||
        std::ranges::any_of(points(), is_same))
      continue;
    const float kept = max(separation(old, point), least);
    point.offset += own_separation(point) - kept;
    if (fresh.point_count < contact_points) {
      fresh.contact.points[fresh.point_count++] = point;
    } else if (Contact::Point& highest = *std::ranges::max_element(points(), {}, own_separation);
               own_separation(highest) > kept) {
      highest = point;
    }
  }
}

}  // namespace

// Each old point hands its impulse to the nearest new one, so the load survives any change of features.
void ContactUpdate::rewrite(uint32_t contact, const FreshContact& fresh, Scratch& scratch) {
  const Contact& old = dynamics_.contacts.manifold(contact);
  const ContactEntry& entry = dynamics_.contacts.entry(contact);
  ContactImpulses& impulses = dynamics_.contacts.write_impulses().edit(contact);
  if (old.radial == 0 && dot(old.normal, fresh.contact.normal) < tuning::warm_normal) {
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
  scratch.reshaped |= dynamics_.contacts.replace(contact, fresh);
}

// A plane that is laid across the present gap would meet a fast turn at the wrong place and angle.
void ContactUpdate::follow_turn(const PairEntry& entry, const PairView& view, Scratch& scratch) const {
  const std::optional<float> share = view.find_impact();
  if (!share) return;
  const Ahead ahead(space_, entry, *share);
  ahead.view.foresee(ahead.start, ahead.seconds, scratch.collide, scratch.found);
}

// The point of contact runs along a rim that rolls. Lever arms from the start of the step would rock a coin ever
// harder, and those from its middle keep the energy. Later ones let the rocking die, so a slow body looks further
// ahead.
void ContactUpdate::follow_rim(const PairEntry& entry, float slop, Scratch& scratch) const {
  const Manifold first = scratch.collide.manifolds[0];
  const Motion &a = space_.motion(entry.body[0]), &b = space_.motion(entry.body[1]);
  const float speed =
      length(b.velocity - a.velocity) + length(b.spin - a.spin) * space_.extent(entry.collider[1]).max_extent;
  const Ahead ahead(space_, entry, clamp(4 * slop * reciprocal_or_zero(speed * space_.time_step()), 0.75f, 2));
  if (const auto later = ahead.view.roll_back(ahead.start, ahead.seconds, first, scratch.collide))
    scratch.found[0] = *later;
  if (scratch.unmatched.size() == 1) keep_footholds(dynamics_, scratch.unmatched[0], slop, scratch.found[0]);
}

/// Fills `scratch.found`, and renews the pair's cache.
void ContactUpdate::find_contacts(const PairEntry& entry, PairCache& cache, const Vec& last_normal, bool loaded,
                                  int worker) {
  Scratch& scratch = scratch_[worker];
  const PairView view(space_, entry.collider, space_.motion(entry.body[0]), space_.motion(entry.body[1]));
  scratch.found.clear();
  if (const float clearance = loaded ? 0 : view.clearance(); clearance > view.margin()) {
    cache = view.cache({}, clearance, false);
    return;
  }
  if (view.turns_fast(0) && space_.has_many_parts(entry.collider[0])) scratch.near_spinners.push_back(entry.body[1]);
  CollideInput input = view.input(space_.time_step());
  input.last_normal = last_normal;
  input.loaded = loaded;
  const float distance = collide(input, scratch.collide);
  const std::span<const Manifold> manifolds = scratch.collide.manifolds;
  cache = view.cache(manifolds, distance, loaded);
  if (manifolds.empty()) return;

  const auto is_far = [&](const Manifold& manifold) { return least_separation(manifold) > view.margin(); };
  if (!loaded && (view.turns_fast(0) || view.turns_fast(1)) && std::ranges::all_of(manifolds, is_far)) {
    cache.allowance = -1;
    return follow_turn(entry, view, scratch);
  }
  bool closes = false;
  for (const Manifold& manifold : manifolds) {
    scratch.found.push_back(view.convert(manifold, input));
    closes |= !(loaded && manifolds.size() == 1) && cache.radial == 0 &&
              is_closing(dynamics_, least_separation(manifold), -dot(input.motion, manifold.normal), input.slop);
  }
  if (closes) scratch.closing.push_back(entry.id);
  if (dim == 3 && loaded && manifolds.size() == 1 && manifolds[0].rolls) follow_rim(entry, input.slop, scratch);
}

void ContactUpdate::refresh(const PairEntry& entry, PairCache& cache, int worker) {
  if (space_.pair(entry.id).overlap_only) {
    cache.allowance = infinity;
    return;
  }
  Scratch& scratch = scratch_[worker];
  Array<uint32_t>& unmatched = scratch.unmatched;
  unmatched.clear();
  float greatest_load = 0;
  Vec last_normal;
  dynamics_.for_contacts(entry.id, [&](uint32_t contact) {
    // The normal is that which bears most, or the side of the next part would pass for a wall that is leant on.
    const float load = dynamics_.contacts.impulses(contact).total_normal;
    if (unmatched.empty() || load > greatest_load)
      last_normal = inverse(space_.collider(entry.collider[0]).from_center.rotation) *
                    dynamics_.contacts.manifold(contact).normal;
    greatest_load = max(load, greatest_load);
    unmatched.push_back(contact);
  });
  find_contacts(entry, cache, last_normal, greatest_load > 0, worker);

  size_t manifolds_left = scratch.found.size();
  for (const FreshContact& fresh : scratch.found) {
    const auto likeness = [&](uint32_t contact) {
      return dot(dynamics_.contacts.manifold(contact).normal, fresh.contact.normal);
    };
    const auto match = std::ranges::max_element(unmatched, {}, likeness);
    // A poor match is taken only if no later manifold could need it.
    if (match != unmatched.end() &&
        (unmatched.size() >= manifolds_left || likeness(*match) > tuning::matching_normal)) {
      rewrite(*match, fresh, scratch);
      unmatched.erase(match);
    } else {
      queue_addition(entry, fresh, worker);
    }
    --manifolds_left;
  }
  for (const uint32_t contact : unmatched) changes_.add(worker, {order_of(entry), Remove, contact});
}

}  // namespace tumble::core::TUMBLE_DIM
