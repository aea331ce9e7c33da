// The rows of a batch of joints, and their part in eliminating a tree (Baraff, "Linear-time dynamics using Lagrange
// multipliers", 1996), in terms of mobility so that a locked axis or a fixed body needs no case of its own.
//
// Each row obeys   firmness (target - J v) = compliance (impulse - base).
// With W the mobility of a body and all that has been eliminated into it, a joint between a child c and a parent p has
//   S = Jc Wc Jcᵀ + Jp Wp Jpᵀ + compliance / firmness = L D Lᵀ,   G = L⁻¹ Jp Wp,   and leaves   Wp - Gᵀ D⁻¹ G.
// `forward` finds the impulses as if the parent had no other joints. `backward` corrects them for those.
#pragma once

#include "dynamics/solver/joints/wide/kernels.hpp"
#include "dynamics/solver/wide_bodies.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {

/// The change of a body's velocity from an impulse: the diagonal of a symmetric matrix, then what lies below.
struct Mobility {
  Wide entries[freedoms * (freedoms + 1) / 2];
};

TUMBLE_INLINE constexpr int mobility_entry(int i, int j) {
  return i == j ? i : freedoms + max(i, j) * (max(i, j) - 1) / 2 + min(i, j);
}

TUMBLE_INLINE void set_diagonal(Mobility& mobility, const WideVec& inverse_mass, Wide spin) {
  TUMBLE_UNROLL
  for (int i = 0; i < freedoms * (freedoms + 1) / 2; ++i)
    mobility.entries[i] = i < dim ? inverse_mass[i] : i < freedoms ? spin : Wide(0.0f);
}

TUMBLE_INLINE Wide inner(const Velocity& a, const Velocity& b) { return dot(a.linear, b.linear) + dot(a.spin, b.spin); }

/// The mobility of a body with no joints, whose spin is scaled to a unit inertia.
struct OwnMobility {
  const WideVec& inverse_mass;
};

/// A part that only some forms have.
template <bool Present, class T>
struct Maybe : T {};
template <class T>
struct Maybe<false, T> {};

template <RowForm Form>
struct JointRows {
  /// The first rows lock a point along the world's axes, and store no linear part.
  static constexpr int point_rows = Form == RowForm::General ? 0 : dim;
  static constexpr int capacity = Form == RowForm::Pivot ? dim : max_joint_rows;
  static constexpr bool is_pivot = Form == RowForm::Pivot;

  struct Linear {
    WideVec linear[2];
  };
  /// What a row needs if its law can change.
  struct Yielding {
    Wide firmness;
    Wide rest;      ///< Its target when relaxing.
    Wide mobility;  ///< With the rows before it holding.
    Wide speed;     ///< After `backward`. Before, what it would be with no impulse of its own.
  };
  struct Row : Maybe<Form == RowForm::General, Linear>, Maybe<!is_pivot, Yielding> {
    WideAngular angular[2];  ///< Scaled by the inertia roots.
    Wide target;
    Wide base;
    Wide compliance;
    Wide impulse;
    Wide inverse_pivot;
    Wide known;    ///< The share of the base that it keeps.
    Wide partial;  ///< Its impulse, or the change of that, between the two sweeps.
    Velocity gain;
  };

  int row_count;
  Row rows[capacity];
  Wide couplings[capacity * (capacity - 1) / 2];  ///< L D, below the diagonal.

  [[nodiscard]] TUMBLE_INLINE int count() const { return is_pivot ? dim : row_count; }
  TUMBLE_INLINE Wide& coupling(int i, int k) { return couplings[i * (i - 1) / 2 + k]; }

  template <bool Point>
  [[nodiscard]] TUMBLE_INLINE Wide along(int i, int side, const Velocity& velocity) const {
    const Wide turning = dot(rows[i].angular[side], velocity.spin);
    if constexpr (Point)
      return side == child ? turning - velocity.linear[i] : turning + velocity.linear[i];
    else if constexpr (Form == RowForm::General)
      return turning + dot(rows[i].linear[side], velocity.linear);
    else
      return turning;
  }
  template <bool Point>
  [[nodiscard]] TUMBLE_INLINE Wide speed_of(int i, const Velocity* velocity) const {
    return along<Point>(i, child, velocity[child]) + along<Point>(i, parent, velocity[parent]);
  }

  /// Adds what an impulse on the row gives to both sides.
  template <bool Point>
  TUMBLE_INLINE void push(int i, Wide impulse, Velocity* sums) const {
    TUMBLE_UNROLL
    for (int side = 0; side < 2; ++side) {
      Velocity& sum = sums[side];
      sum.spin = sum.spin + rows[i].angular[side] * impulse;
      if constexpr (Point)
        sum.linear[i] = side == child ? sum.linear[i] - impulse : sum.linear[i] + impulse;
      else if constexpr (Form == RowForm::General)
        sum.linear += rows[i].linear[side] * impulse;
    }
  }

  /// W Jᵀ.
  template <bool Point>
  [[nodiscard]] TUMBLE_INLINE Velocity moved(int i, int side, const Mobility& mobility) const {
    Velocity result;
    TUMBLE_UNROLL
    for (int j = 0; j < freedoms; ++j) {
      Velocity column;
      TUMBLE_UNROLL
      for (int k = 0; k < freedoms; ++k) freedom(column, k) = mobility.entries[mobility_entry(j, k)];
      freedom(result, j) = along<Point>(i, side, column);
    }
    return result;
  }
  template <bool Point>
  [[nodiscard]] TUMBLE_INLINE Velocity moved(int i, int side, const OwnMobility& own) const {
    Velocity result{{}, rows[i].angular[side]};
    if constexpr (Point)
      result.linear[i] = side == child ? -own.inverse_mass[i] : own.inverse_mass[i];
    else if constexpr (Form == RowForm::General)
      result.linear = rows[i].linear[side] * own.inverse_mass;
    return result;
  }

  template <class AnyMobility>
  TUMBLE_INLINE void factor(const AnyMobility& below, const AnyMobility& above) {
    Uncleared<Velocity[capacity][2]> room;
    auto& moves = room.value;
    TUMBLE_UNROLL
    for (int i = 0; i < point_rows; ++i) factor_row<true>(i, below, above, moves);
    for (int i = point_rows; i < count(); ++i) factor_row<false>(i, below, above, moves);
  }

  /// Takes the joint out of its parent's mobility.
  TUMBLE_INLINE void eliminate(Mobility& mobility) const {
    TUMBLE_UNROLL
    for (int i = 0; i < point_rows; ++i) eliminate_row(i, mobility);
    for (int i = point_rows; i < count(); ++i) eliminate_row(i, mobility);
  }

  /// When relaxing it finds changes of the impulses, and otherwise the whole of them. Returns the parent's velocity.
  template <bool Relax>
  TUMBLE_INLINE Velocity forward(const Velocity* velocity) {
    Velocity filtered = velocity[parent];
    TUMBLE_UNROLL
    for (int i = 0; i < point_rows; ++i) forward_row<Relax, true>(i, velocity, filtered);
    for (int i = point_rows; i < count(); ++i) forward_row<Relax, false>(i, velocity, filtered);
    return filtered;
  }

  /// `later` is the impulse of the parent's later joints, if it has any. It adds its own to `sums`.
  template <bool Relax, bool Alone>
  TUMBLE_INLINE void backward(const Velocity& later, Velocity* sums) {
    for (int i = count() - 1; i >= point_rows; --i) backward_row<Relax, Alone, false>(i, later, sums);
    TUMBLE_UNROLL
    for (int i = point_rows - 1; i >= 0; --i) backward_row<Relax, Alone, true>(i, later, sums);
  }

 private:
  template <bool Point, class AnyMobility>
  TUMBLE_INLINE void factor_row(int i, const AnyMobility& below, const AnyMobility& above, Velocity (*moves)[2]) {
    Row& row = rows[i];
    moves[i][child] = moved<Point>(i, child, below);
    Velocity gain = moves[i][parent] = moved<Point>(i, parent, above);
    Wide pivot = speed_of<Point>(i, moves[i]), lower[capacity];
    TUMBLE_UNROLL
    for (int k = 0; k < capacity - 1; ++k) {
      if (k == i) break;
      Wide entry = speed_of<Point>(i, moves[k]);
      TUMBLE_UNROLL
      for (int m = 0; m < k; ++m) entry = entry - coupling(k, m) * lower[m];
      coupling(i, k) = entry;
      lower[k] = entry * rows[k].inverse_pivot;
      pivot = pivot - entry * lower[k];
      if constexpr (std::is_same_v<AnyMobility, Mobility>) gain = gain - rows[k].gain * lower[k];
    }
    if constexpr (std::is_same_v<AnyMobility, Mobility>) row.gain = gain;
    pivot = max(pivot, Wide(0.0f));
    // A direction in which nothing can move has no compliance either, and gets no impulse.
    if constexpr (is_pivot) {
      row.inverse_pivot = reciprocal_or_zero(pivot + row.compliance);
      row.known = row.base * (row.compliance * row.inverse_pivot);
    } else {
      const Wide scale = reciprocal_or_zero(row.firmness * pivot + row.compliance);
      row.inverse_pivot = row.firmness * scale;
      row.known = row.base * (row.compliance * scale);
      row.mobility = pivot;
    }
  }

  TUMBLE_INLINE void eliminate_row(int i, Mobility& mobility) const {
    const Velocity& gain = rows[i].gain;
    TUMBLE_UNROLL
    for (int j = 0; j < freedoms; ++j) {
      const Wide scaled = freedom(gain, j) * rows[i].inverse_pivot;
      TUMBLE_UNROLL
      for (int k = 0; k <= j; ++k) {
        Wide& entry = mobility.entries[mobility_entry(j, k)];
        entry = entry - scaled * freedom(gain, k);
      }
    }
  }

  template <bool Relax, bool Point>
  TUMBLE_INLINE void forward_row(int i, const Velocity* velocity, Velocity& filtered) {
    Row& row = rows[i];
    Wide speed = speed_of<Point>(i, velocity);
    TUMBLE_UNROLL
    for (int k = 0; k < capacity - 1; ++k) {
      if (k == i) break;
      speed = speed + coupling(i, k) * rows[k].partial;
    }
    if constexpr (!is_pivot) row.speed = speed;
    if constexpr (!Relax)
      row.partial = (row.target - speed) * row.inverse_pivot + row.known;
    else if constexpr (is_pivot)
      row.partial = -speed * row.inverse_pivot;
    else
      row.partial = (row.rest - speed) * row.inverse_pivot;
    filtered = filtered + row.gain * row.partial;
  }

  template <bool Relax, bool Alone, bool Point>
  TUMBLE_INLINE void backward_row(int i, const Velocity& later, Velocity* sums) {
    Row& row = rows[i];
    Wide extra = Alone ? Wide(0.0f) : inner(row.gain, later);
    for (int k = i + 1; k < count(); ++k) extra = extra + coupling(k, i) * rows[k].partial;
    const Wide impulse = row.partial = row.partial - extra * row.inverse_pivot;
    row.impulse = Relax ? row.impulse + impulse : impulse;
    if constexpr (!is_pivot) row.speed = row.speed + (extra + row.mobility * impulse);
    push<Point>(i, impulse, sums);
  }
};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
