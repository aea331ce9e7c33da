// One contact of a soft body: measuring its plane, following it through a substep, and solving it.
//
// The plane that separates two convex things holds them apart however stale it is. So a contact costs one test while
// its plane is not crossed, and only then is it measured anew, by conservative advancement from the start of the
// substep.
#pragma once

#include "geometry/distance/gap.hpp"
#include "soft/solver/cluster_state.hpp"
#include "soft/solver/nearest.hpp"

namespace tumble::core::TUMBLE_DIM {

/// For `Own` particles against `Others`, or against a rigid part if that is 0.
template <int Own, int Others>
class ContactView {
 public:
  static constexpr int count = Own + Others;

  ContactView(ClusterState& state, SoftContact& contact)
      : state_(state),
        contact_(contact),
        counterpart_(state.counterparts[contact.counterpart]),
        proxy_(Others == 0 && counterpart_.proxy != none ? &state.proxies[counterpart_.proxy] : nullptr) {}

  /// The least height over the plane, at the end of the substep or at its start.
  template <bool AtEnd>
  [[nodiscard]] TUMBLE_INLINE float least() const {
    float own = infinity, other = Others == 0 ? dot(contact_.normal, carried<AtEnd>()) : -infinity;
    for (int i = 0; i < Own; ++i) own = min(own, height<AtEnd>(i));
    for (int i = Own; i < count; ++i) other = max(other, height<AtEnd>(i));
    return own - other;
  }
  /// The height of the points that were nearest.
  template <bool AtEnd>
  [[nodiscard]] TUMBLE_INLINE float separation() const {
    float sum = Others == 0 ? -dot(contact_.normal, carried<AtEnd>()) : 0;
    for (int i = 0; i < count; ++i) sum += weight(i) * height<AtEnd>(i);
    return sum;
  }
  /// What the substep must mend, if it is negative. An old overlap ends slowly.
  [[nodiscard]] TUMBLE_INLINE float error() const {
    return separation<true>() -
           min(separation<false>() + tuning::soft_push_speed * state_.meter * state_.substep, 0.0f);
  }
  /// How far it has slid in this substep.
  [[nodiscard]] TUMBLE_INLINE Vec slip() const {
    Vec moved = carried<false>() - carried<true>() - counterpart_.belt * state_.substep;
    for (int i = 0; i < count; ++i) moved += (row<true>(i) - row<false>(i)) * weight(i);
    return across(moved);
  }

  /// Finds the plane at a share of the substep, and gives the gap.
  float measure(float time) {
    Vec places[count];
    for (int i = 0; i < count; ++i) {
      places[i] = row<false>(i) + (row<true>(i) - row<false>(i)) * time + state_.insets[contact_.row[i]];
      if (i >= Own) places[i] += counterpart_.center;
    }
    float gap = 0;
    if constexpr (Others == 0)
      gap = measure_part(places, time);
    else
      gap = measure_soft(places);
    set_plane(places, gap, time);
    return gap;
  }

  /// For a normal and weights that are known, at places that have their insets.
  TUMBLE_INLINE void set_plane(const Vec* places, float gap, float time) {
    Vec sum = proxy_ != nullptr ? -(carried<false>() + (carried<true>() - carried<false>()) * time) : Vec{};
    for (int i = 0; i < count; ++i) sum += places[i] * weight(i);
    contact_.base = sum;
    for (int i = 0; i < count; ++i) {
      const Vec offset =
          i < Own ? state_.insets[contact_.row[i]] : state_.insets[contact_.row[i]] + counterpart_.center;
      contact_.level[i] = dot(contact_.normal, offset) + (i < Own ? gap - dot(contact_.normal, sum) : 0);
      contact_.base -= offset * weight(i);
    }
    contact_.touching = gap <= slack();
    if (proxy_ != nullptr) contact_.turn = proxy_->last_turn;
  }

  /// Whether its plane is crossed at the end of the substep, once that has been brought up to date.
  TUMBLE_INLINE bool review() {
    if (least<true>() >= 0) return false;
    if ((!contact_.touching || is_stale()) && !advance()) return false;
    return counterpart_.one_way == Vec{} ||
           (dot(contact_.normal, counterpart_.one_way) > 0.5f && separation<false>() > -contact_.radius);
  }
  [[nodiscard]] TUMBLE_INLINE bool is_pushing() const {
    return contact_.pushed_until > state_.time && contact_.pushed > 0;
  }
  /// For one that bears a load, and so holds whether its plane is crossed or not.
  void follow() {
    if (is_stale()) measure_start();
  }

  /// Moves both sides to the plane, with friction. Returns how far. With `takes`, it takes the burdens of what it
  /// bears.
  TUMBLE_INLINE float solve(bool takes = false) {
    const float depth = -error();
    if (!(depth > 0) && !is_pushing()) return 0;
    const bool yields = proxy_ != nullptr && proxy_->yields;
    Sides sides{.friction = counterpart_.friction, .other = Others > 0 || yields};
    if (counterpart_.layered) find_supports(sides);
    float response = 0;
    for (int i = 0; i < count; ++i)
      response += sides.moves(i) ? square(weight(i)) * state_.at[contact_.row[i]].inverse_mass : 0;
    const float rate = 1 / state_.substep;
    float impulse = depth / (yields ? response + proxy_->response(contact_.arm, contact_.normal) : response);
    if (sides.other || !sides.own) {
      const float before = is_pushing() ? contact_.pushed : 0;
      impulse = max(impulse, -before);
      contact_.pushed = before + impulse;
      contact_.pushed_until = state_.time + state_.substep / 2;
    }
    push(contact_.normal * impulse, sides, rate);
    if (counterpart_.layered && sides.own != sides.other) impulse = hand_on(sides, impulse, takes);
    contact_.impulse += impulse * rate;
    if (!(sides.friction * impulse > 0)) return depth;
    if (yields && sides.other) resist_rolling(min(sides.friction, 1.0f) * impulse, rate);
    const Vec slid = slip();
    const float distance = length(slid);
    if (!(distance > 1e-15f)) return depth;
    if (yields) response += proxy_->response(contact_.arm, slid / distance);
    const Vec grip = slid * -min(1 / response, sides.friction * impulse / distance);
    push(grip, sides, rate);
    contact_.friction += grip * rate;
    return depth;
  }

 private:
  template <bool AtEnd>
  [[nodiscard]] TUMBLE_INLINE const Vec& row(int i) const {
    return (AtEnd ? state_.at : state_.last)[contact_.row[i]].value;
  }
  template <bool AtEnd>
  [[nodiscard]] TUMBLE_INLINE float height(int i) const {
    return dot(contact_.normal, row<AtEnd>(i)) + contact_.level[i];
  }
  [[nodiscard]] TUMBLE_INLINE float weight(int i) const { return Own == 1 ? 1 : contact_.weight[i]; }
  /// How far the rigid side's point has come since the step began.
  template <bool AtEnd>
  [[nodiscard]] TUMBLE_INLINE Vec carried() const {
    if (proxy_ == nullptr) return {};
    return AtEnd ? proxy_->travel + cross(proxy_->turn, contact_.arm)
                 : proxy_->last_travel + cross(proxy_->last_turn, contact_.arm);
  }
  [[nodiscard]] TUMBLE_INLINE Vec across(const Vec& v) const { return v - contact_.normal * dot(v, contact_.normal); }
  [[nodiscard]] TUMBLE_INLINE float slack() const { return tuning::soft_touch * contact_.radius; }

  /// Which may move.
  struct Sides {
    float friction;
    bool own = true;
    bool other;

    [[nodiscard]] TUMBLE_INLINE bool moves(int i) const { return i < Own ? own : other; }
  };

  TUMBLE_INLINE void push(const Vec& impulse, const Sides& sides, float rate) {
    for (int i = 0; i < count; ++i) {
      SoftRow& own = state_.at[contact_.row[i]];
      if (sides.moves(i)) own.value += impulse * (weight(i) * own.inverse_mass);
    }
    if (Others == 0 && sides.other) proxy_->push(contact_.arm, -impulse, rate);
  }

  /// A body dents what is soft, and so rolls and spins against a patch. Contacts that share particles would else drive
  /// a ball round, by the order in which they are solved.
  void resist_rolling(float impulse, float rate) {
    const Angular turn = proxy_->turn - proxy_->last_turn;
    const float angle = length(turn);
    if (!(angle > 1e-15f)) return;
    const Angular axis = proxy_->root.scaled_axis(turn / angle);
    const float most = impulse * tuning::soft_patch * state_.members[counterpart_.member].model->edge;
    proxy_->move({}, axis * -min(angle * reciprocal_or_zero(length_squared(axis)), most), rate);
  }

  /// A side stays where it is if it is pushed onto its supports. Nothing can then grip it harder than those do.
  TUMBLE_INLINE void find_supports(Sides& sides) const {
    if (!sides.other) return;
    float borne[2] = {}, friction[2] = {};
    for (int i = 0; i < count; ++i) {
      const Support& support = state_.supports[contact_.row[i]];
      const float against = dot(support.normal, contact_.normal) * (i < Own ? -1.0f : 1.0f);
      if (!(support.until > state_.time && against > tuning::support_cosine)) continue;
      borne[i < Own ? 0 : 1] += abs(weight(i));
      friction[i < Own ? 0 : 1] += abs(weight(i)) * support.friction;
    }
    if ((borne[0] > 0.6f) == (borne[1] > 0.6f)) return;
    const int side = borne[0] > 0.6f ? 0 : 1;
    (side == 0 ? sides.own : sides.other) = false;
    sides.friction = min(sides.friction, friction[side] / borne[side]);
  }

  /// The side that stays now bears the other. Returns the impulse with the burdens that it has taken.
  TUMBLE_INLINE float hand_on(const Sides& sides, float impulse, bool takes) {
    const float squared = square(state_.substep);
    for (int i = 0; i < count; ++i) {
      Support& support = state_.supports[contact_.row[i]];
      if (!sides.moves(i) || abs(weight(i)) < 0.2f) continue;
      impulse += takes ? max(support.burden, 0.0f) * squared : 0;
      support = {i < Own ? contact_.normal : -contact_.normal, state_.lapse(), sides.friction,
                 takes ? 0 : support.burden};
    }
    for (int i = 0; i < count; ++i) {
      if (!sides.moves(i)) state_.supports[contact_.row[i]].burden += abs(weight(i)) * impulse / squared;
    }
    return impulse;
  }

  [[nodiscard]] TUMBLE_INLINE bool is_stale() const {
    Vec drift = -contact_.base - carried<false>();
    for (int i = 0; i < count; ++i) drift += row<false>(i) * weight(i);
    // The plane does not turn with the part.
    const float swung = proxy_ != nullptr ? length_squared(cross(proxy_->last_turn - contact_.turn, contact_.arm)) : 0;
    return length_squared(across(drift)) + swung > square(contact_.allowance) ||
           (Own > 1 && separation<false>() - least<false>() > 5 * slack());
  }

  /// What a load has pressed through to the other side must come back the way that it went.
  float measure_start() {
    const float before = contact_.touching ? separation<false>() : 0;
    if (before >= -contact_.radius / 2) return measure(0);
    const SoftContact old = contact_;
    const float gap = measure(0);
    if (dot(old.normal, contact_.normal) > -0.5f) return gap;
    contact_ = old;
    return before;
  }

  /// Returns whether the two meet within the substep.
  [[gnu::noinline]] bool advance() {
    float gap = measure_start(), time = 0;
    if (least<true>() >= 0) return false;
    if (gap <= slack() && length_squared(slip()) <= square(contact_.allowance)) return true;
    // A plane from the end that the start lies behind too is better: it takes no seam for a wall.
    const SoftContact first = contact_;
    const float last_gap = measure(1);
    if (least<false>() >= min(gap, 0.0f) - slack() && dot(first.normal, contact_.normal) > -0.5f) return last_gap < 0;
    contact_ = first;
    for (int round = 0; round < tuning::max_advancements && gap > slack(); ++round) {
      time += (1 - time) * gap / (gap - least<true>());
      gap = measure(time);
      if (least<true>() >= 0) return false;
    }
    return true;
  }

  float measure_part(const Vec* places, float time) {
    Vec local[Own], center = counterpart_.center;
    Rotation turned;
    std::copy_n(places, Own, local);
    if (proxy_ != nullptr) {
      center += proxy_->last_travel + (proxy_->travel - proxy_->last_travel) * time;
      turned = time > 0 && proxy_->turn != proxy_->last_turn
                   ? small_turn((proxy_->turn - proxy_->last_turn) * time) * proxy_->turned
                   : proxy_->turned;
      for (Vec& place : local) place = counterpart_.center + inverse(turned) * (place - center);
    }
    const Part& part = counterpart_.part;
    const Gap gap = find_exact_gap(part, part_of(local), {}, infinity);
    if constexpr (Own == 2) nearest_on_segment(local, gap.point, contact_.weight);
    if constexpr (Own == 3) nearest_on_triangle(local, gap.point, contact_.weight);
    if constexpr (Own == 1) contact_.weight[0] = 1;
    contact_.normal = gap.normal;
    const bool steady = Own == 1 && (proxy_ == nullptr || proxy_->turn == Angular{});
    const float play = !steady ? 0 : part.core == Core::Plane ? far_away : gap.play;
    contact_.allowance =
        max(play, tuning::soft_slide * part.radius + (steady ? tuning::soft_slide : 0.25f) * contact_.radius);
    if (proxy_ != nullptr) {
      contact_.normal = turned * gap.normal;
      contact_.arm = turned * (gap.point - gap.normal * gap.distance - counterpart_.center);
    }
    return gap.distance - contact_.radius;
  }

  TUMBLE_INLINE static Part part_of(const Vec (&corners)[Own]) {
    if constexpr (Own == 1) {
      return {.origin = corners[0]};
    } else if constexpr (Own == dim) {
      return place(corners);
    } else {
      const Vec half = (corners[1] - corners[0]) * 0.5f;
      return {.core = Core::Segment,
              .size = length(half),
              .origin = corners[0] + half,
              .half = half,
              .axes = to_matrix(Rotation{})};
    }
  }

  float measure_soft(const Vec* places) {
    const Vec between = nearest_between<Own, Others>(places, contact_.weight);
    const float distance = length(between);
    // Things that pass right through each other's middles keep the normal that they had.
    if (distance > 1e-4f * contact_.radius) contact_.normal = between / distance;
    contact_.allowance = 0.3f * contact_.radius;
    return distance - contact_.radius;
  }

  ClusterState& state_;
  SoftContact& contact_;
  const Counterpart& counterpart_;
  Proxy* proxy_;
};

/// Calls `visit(view)` with the view that suits the contact.
template <class Visit>
TUMBLE_INLINE auto with_view(ClusterState& state, SoftContact& contact, const Visit& visit) {
  if (contact.own == 1) return visit(ContactView<1, 0>(state, contact));
  if (contact.others == 0)
    return contact.own == 2 ? visit(ContactView<2, 0>(state, contact)) : visit(ContactView<dim, 0>(state, contact));
  if (dim == 3 && contact.others == 2) return visit(ContactView<2, dim - 1>(state, contact));
  return visit(ContactView<dim, 1>(state, contact));
}

}  // namespace tumble::core::TUMBLE_DIM
