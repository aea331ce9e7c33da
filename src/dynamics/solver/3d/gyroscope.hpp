// The free turning of bodies whose inertia changes as they turn, at any speed.
//
// The energy is split as L² / 2 Iy + Lx² (1 / Ix - 1 / Iy) / 2 + Lz² (1 / Iz - 1 / Iy) / 2. Each part alone is a steady
// turn that keeps the angular momentum, and for a body with two equal moments their product is exact (Dullweber,
// Leimkuhler and McLachlan, 1997). What is left of the error is kept out of the energy.
#pragma once

#include "dynamics/contacts/rows.hpp"
#include "simd/wide.hpp"

namespace tumble::core::in3d::TUMBLE_SET {

class Gyroscope {
 public:
  TUMBLE_INLINE void prepare(const SpinResponseOf<Wide>& response) {
    response_ = response;
    const WideVec& factor = response.root_factor;
    // About a single axis the inertia stays as it is.
    acts_ = response.is_uneven() & (factor.x * factor.y + factor.y * factor.z + factor.z * factor.x > 0.0f);
    restrained_ = acts_ & (max_coordinate(abs(factor - WideVec::all(1.0f))) > 0.0f);
    root_moments_ = reciprocals(response.root_inverse_moments);
  }

  [[nodiscard]] TUMBLE_INLINE Mask acts() const { return acts_; }

  /// Advances `rotation` and `root`, and returns the change of the scaled spin.
  TUMBLE_INLINE WideVec turn(WideRotation& rotation, InertiaRootOf<Wide>& root, const WideVec& scaled, Wide h) const {
    const Mask steady = ~acts_ | restrained_;
    const Matrix<3, Wide> start = response_.frame(rotation);
    const WideVec spin = root.spin(scaled);
    WideVec momentum = transposed_times(start, scaled) * root_moments_;
    const WideRotation own_turn = free_turn(momentum, h);
    const WideVec axis = start * vector_part(own_turn);
    WideRotation turn{axis.x, axis.y, axis.z, own_turn.w};
    if (any(steady)) turn = select(steady, small_turn(spin * h), turn);
    // Left off its unit length, a rotation would scale the inertia, and so the energy.
    rotation = select(acts_, normalized(turn * rotation), turn * rotation);

    const Matrix<3, Wide> end = response_.frame(rotation);
    const InertiaRootOf<Wide> turned = InertiaRootOf<Wide>::in_frame(response_, end);
    WideVec after = end * (momentum * response_.root_inverse_moments);
    Wide energy = length_squared(scaled);
    if (any(restrained_)) {
      // It keeps its momentum about the axes that are free, and a lock does no work.
      const WideVec loosen = reciprocals(response_.root_factor);
      const WideVec own = transposed_times(start, spin * loosen) * root_moments_;
      after = select(restrained_, turned.scaled_axis(start * (own * root_moments_) * loosen), after);
      energy = select(restrained_, length_squared(own), energy);
    }
    TUMBLE_UNROLL
    for (int i = 0; i < 3; ++i) root.rows.column[i] = select(acts_, turned.rows.column[i], root.rows.column[i]);
    const Wide found = length_squared(after);
    return select(acts_ & (found > 1e-30f), after * sqrt(energy / found) - scaled, WideVec{});
  }

 private:
  /// In the principal frame, as is `momentum`, which it advances.
  TUMBLE_INLINE WideRotation free_turn(WideVec& momentum, Wide h) const {
    const WideVec rate = response_.root_inverse_moments * response_.root_inverse_moments * h;
    WideRotation q = small_turn(momentum * rate.y);
    const auto about = [](Wide angle, Wide& along, Wide& first, Wide& second, Wide& w, Wide& p, Wide& r) {
      const WideRotation by = small_turn(WideVec{angle, 0.0f, 0.0f});
      const auto rotate = [](Wide& a, Wide& b, Wide cos, Wide sin) {
        const Wide old = a;
        a = a * cos + b * sin;
        b = b * cos - old * sin;
      };
      rotate(along, w, by.w, by.x);
      rotate(first, second, by.w, by.x);
      rotate(p, r, square(by.w) - square(by.x), by.w * by.x * 2.0f);
    };
    const Wide outer = (rate.x - rate.y) * 0.5f;
    about(momentum.x * outer, q.x, q.y, q.z, q.w, momentum.y, momentum.z);
    about(momentum.z * (rate.z - rate.y), q.z, q.x, q.y, q.w, momentum.x, momentum.y);
    about(momentum.x * outer, q.x, q.y, q.z, q.w, momentum.y, momentum.z);
    return q;
  }

  SpinResponseOf<Wide> response_;
  WideVec root_moments_;
  Mask acts_;
  Mask restrained_;  ///< It has an angular factor.
};

}  // namespace tumble::core::in3d::TUMBLE_SET
