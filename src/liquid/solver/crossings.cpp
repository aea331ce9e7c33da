#include "liquid/solver/crossings.hpp"

#include "geometry/distance/gap.hpp"
#include "geometry/distance/part_search.hpp"
#include "liquid/solver/wall_rays.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

using Exact = VecOf<double>;
using Corners = std::array<Exact, dim>;
using Weights = std::array<double, dim>;

/// A particle may pass this share of a facet beyond its border and still count, so that none slips through a seam.
constexpr double seam_overlap = 1e-3;
/// Its way back may lead through another fold.
constexpr int most_rounds = 8;

Exact front_of(const Corners& corners) {
#if TUMBLE_DIMENSIONS == 2
  return perpendicular(corners[1] - corners[0]);
#else
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
#endif
}

/// The barycentric coordinates of the origin.
Weights weights_in(const Corners& corners) {
  const Exact front = front_of(corners);
  Weights found;
  for (size_t corner = 0; corner < dim; ++corner) {
    Corners part = corners;
    part[corner] = {};
    found[corner] = dot(front_of(part), front) / length_squared(front);
  }
  return found;
}

struct Crossing {
  double time = 2;
  double side = 0;  ///< 1 if it came from the front.
  Weights weights{};
  uint32_t facet = none;
};

/// When a facet first passes over the origin, if each corner moves in a line.
std::optional<Crossing> find_crossing(const Corners& from, const Corners& to) {
  const auto corners_at = [&](double time) {
    Corners found;
    for (size_t corner = 0; corner < dim; ++corner) found[corner] = from[corner] + (to[corner] - from[corner]) * time;
    return found;
  };
  const auto side_at = [&](double time) {
    const Corners corners = corners_at(time);
    return dot(front_of(corners), corners[0]) <= 0 ? 1.0 : -1.0;
  };
  // The height is a cubic in time. Two roots that are close enough to be missed undo each other.
  constexpr int parts = 4, halvings = 24;
  double side = side_at(0);
  for (int part = 0; part < parts; ++part) {
    double early = double(part) / parts, late = double(part + 1) / parts;
    if (side_at(late) == side) continue;
    for (int i = 0; i < halvings; ++i) (side_at((early + late) / 2) == side ? early : late) = (early + late) / 2;
    const Weights weights = weights_in(corners_at(early));
    if (std::ranges::all_of(weights, [](double weight) { return weight > -seam_overlap; }))
      return Crossing{early, side, weights};
    side = -side;
  }
  return std::nullopt;
}

/// A soft body's step, in the frame that it ends in.
class SoftSweep {
 public:
  SoftSweep(const PoolState& state, uint32_t body, std::span<const Mover> facets)
      : state_(state),
        collider_(state.space().body(body).first_collider),
        surface_(soft_surface(state.space().geometry(collider_))),
        center_(state.space().center(body) - state.frame),
        velocity_(state.space().motion(body).velocity) {
    for (const Mover& mover : facets) {
      Move& move = moves_.emplace_back(Move{mover.inverse_mass.x, mover.corners});
      std::ranges::copy(surface_.facet(mover.facet).corner, move.to.begin());
      travel_ += (center_ + move.to[0] - move.from[0]) / float(facets.size());
    }
    for (Move& move : moves_) {
      for (size_t corner = 0; corner < dim; ++corner) {
        move.from[corner] += travel_ - center_;
        bending_ = max(bending_, abs(move.to[corner] - move.from[corner]));
        move.box = merged(merged(move.box, move.from[corner]), move.to[corner]);
      }
      move.box = grown(move.box, float(seam_overlap) * 4 * length(move.box.half()));
      bounds_ = merged(bounds_, move.box);
    }
  }

  void check(uint32_t row, Array<uint32_t>& near) const {
    if (surface_.encloses && state_.is_crushed(row)) return;
    const PoolMember& member = state_.member_of(row);
    const Vec from =
        member.shape->particles.positions[state_.sources[row] - member.first] + member.shift + (travel_ - center_);
    for (int round = 0; round < most_rounds; ++round) {
      const Vec to = state_.vec(channel::Place, row) - center_;
      if (!overlap(bounds_, {min(from, to), max(from, to)}) ||
          !std::ranges::binary_search(member.neighbours, collider_, {}, &std::pair<uint32_t, uint32_t>::first))
        return;
      const Crossing first = first_crossing(from, to, near);
      if (first.facet == none) return expel(row, to, member.shape->spacing);
      put_back(row, first, tuning::wedged_radius * member.shape->spacing / float(1 << round));
    }
  }

 private:
  struct Move {
    float inverse_mass;
    std::array<Vec, dim> from, to;
    Aabb box;
  };

  static Corners seen_from(const std::array<Vec, dim>& corners, const Vec& place) {
    Corners found;
    for (size_t corner = 0; corner < dim; ++corner) found[corner] = cast<double>(corners[corner]) - cast<double>(place);
    return found;
  }

  [[nodiscard]] Crossing first_crossing(const Vec& from, const Vec& to, Array<uint32_t>& near) const {
    const Aabb path{min(from, to), max(from, to)};
    near.clear();
    surface_.find_facets({path.min - bending_, path.max + bending_}, near);
    Crossing first;
    for (const uint32_t facet : near) {
      const Move& move = moves_[facet];
      if (!overlap(move.box, path)) continue;
      const std::optional<Crossing> found = find_crossing(seen_from(move.from, from), seen_from(move.to, to));
      if (!found || (found->side < 0 && surface_.encloses) ||
          std::pair(found->time, facet) >= std::pair(first.time, first.facet))
        continue;
      first = *found;
      first.facet = facet;
    }
    return first;
  }

  void put_back(uint32_t row, const Crossing& crossing, float gap) const {
    const Corners corners = seen_from(moves_[crossing.facet].to, {});
    const Vec normal = normalized(cast<float>(front_of(corners) * crossing.side));
    Exact place;
    for (size_t corner = 0; corner < dim; ++corner) place += corners[corner] * crossing.weights[corner];
    shove(state_, row, center_ + (cast<float>(place) + normal * gap));
    const Vec velocity = state_.vec(channel::Velocity, row);
    const float rising = dot(velocity - (velocity_ + surface_.motion_of(crossing.facet).velocity), normal);
    // A light facet cannot hurl it.
    const float share = 1 / (1 + state_.member_of(row).mass * moves_[crossing.facet].inverse_mass);
    state_.set(channel::Velocity, row, velocity - normal * (min(rising, 0.0f) * share));
  }

  /// A solid may have been put into the liquid.
  void expel(uint32_t row, const Vec& place, float spacing) const {
    const Placed placed{&state_.space().geometry(collider_), {}, {}};
    if (!is_buried(placed, place)) return;
    Gap nearest{.distance = infinity};
    search_parts(placed, NearSearch{{place, place}}, far_away, [&](const FoundPart& found) {
      const Gap gap = find_exact_gap(found.part, {.origin = place}, {}, infinity);
      if (gap.distance < nearest.distance ||
          (gap.distance == nearest.distance && comes_before(gap.normal, nearest.normal)))
        nearest = gap;
      return nearest.distance + spacing;
    });
    const float way = min(nearest.distance + tuning::wedged_radius * spacing, tuning::most_plunge * spacing);
    shove(state_, row, center_ + (place - nearest.normal * way));
  }

  const PoolState& state_;
  uint32_t collider_;
  const SoftSurface& surface_;
  Vec center_;
  Vec velocity_;
  Vec travel_;
  Vec bending_;  ///< The most that a corner has moved beside that.
  Aabb bounds_;
  Array<Move> moves_;
};

}  // namespace

void undo_crossings(PoolState& state, uint32_t body, std::span<const Mover> facets) {
  const SoftSweep sweep(state, body, facets);
  state.for_chunks([&](ClumpChunk& chunk, int /*worker*/) {
    Array<uint32_t> near;
    for (uint32_t row = chunk.first_row(); row < chunk.end_row(); ++row) sweep.check(row, near);
  });
}

}  // namespace tumble::core::TUMBLE_DIM
