#include "dynamics/solver/joints/linkage_system.hpp"

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// One side of a row.
struct Side {
  uint32_t first;  ///< Its body's first unknown.
  double jacobian[freedoms];
};

}  // namespace

/// Calls `visit(row, sides)`, with the side of the later body last.
template <class Visit>
void LinkageSystem::for_rows(const JointContext& context, const Visit& visit) const {
  for (uint32_t index = 0; index < links_.size(); ++index) {
    const uint32_t* member = links_[index].member;
    const size_t entry = first_entry_ + index;
    const int later = member[child] != none && member[child] > member[parent] ? child : parent;
    for (LinkRow& row : std::span(context.link_rows + entry * max_joint_rows, context.link_row_counts[entry])) {
      Side sides[2];
      size_t count = 0;
      for (const int side : {1 - later, later}) {
        if (member[side] == none) continue;
        Side& own = sides[count++];
        own.first = member[side] * freedoms;
        TUMBLE_UNROLL
        for (int i = 0; i < freedoms; ++i)
          own.jacobian[i] = double(row.jacobian[side][i]) * bodies_[member[side]].scale[i];
      }
      visit(row, std::span<const Side>(sides, count));
    }
  }
}

void LinkageSystem::prepare(const JointContext& context, const Linkages& all, const Linkage& linkage,
                            uint32_t first_entry) {
  links_ = linkage.links.of(all.links);
  first_entry_ = first_entry;
  mass_ = 0;
  bodies_.clear();
  matrix_.clear();
  for (const auto& [body, first_neighbour] : linkage.members.of(all.members)) {
    Body& own = bodies_.emplace_back(Body{context.slot_of_body[body]});
    mass_ += reciprocal_or_zero(max_coordinate(context.frames[own.slot].inverse_mass));
    for (int i = 0; i < freedoms; ++i) {
      own.scale[i] = i < dim ? sqrt(context.frames[own.slot].inverse_mass[i]) : 1;
      matrix_.add_row(first_neighbour * freedoms);
    }
  }
  velocities_.resize(bodies_.size() * freedoms);
}

void LinkageSystem::begin(const JointContext& context, bool relaxing) {
  for (Body& body : bodies_) {
    body.free = context.solver_bodies[body.slot].velocity;
    if (!relaxing) body.free = {body.free.linear - body.added.linear, body.free.spin - body.added.spin};
  }
}

void LinkageSystem::factor(const JointContext& context) {
  matrix_.set_identity();
  for (Body& body : bodies_) body.steadying = 1;
  for (uint32_t index = 0; index < links_.size(); ++index) {
    const LinkRow& row = context.link_rows[size_t(first_entry_ + index) * max_joint_rows];
    for (int side = 0; side < 2 && context.link_row_counts[first_entry_ + index] > 0; ++side) {
      if (links_[index].member[side] != none) bodies_[links_[index].member[side]].steadying += row.steadying[side];
    }
  }
  for (uint32_t unknown = 0; unknown < velocities_.size(); ++unknown) {
    if (unknown % freedoms >= dim) *matrix_.at(unknown, unknown) = bodies_[unknown / freedoms].steadying;
  }
  for_rows(context, [&](const LinkRow& row, std::span<const Side> sides) {
    for (size_t side = 0; side < sides.size() && row.weight > 0; ++side) {
      const Side& own = sides[side];
      TUMBLE_UNROLL
      for (uint32_t i = 0; i < freedoms; ++i) {
        const double scaled = own.jacobian[i] * row.weight;
        double* entries = matrix_.at(own.first + i, own.first);
        TUMBLE_UNROLL
        for (uint32_t k = 0; k <= i; ++k) entries[k] += scaled * own.jacobian[k];
        if (side == 0) continue;
        entries = matrix_.at(own.first + i, sides[0].first);
        TUMBLE_UNROLL
        for (int k = 0; k < freedoms; ++k) entries[k] += scaled * sides[0].jacobian[k];
      }
    }
  });
  matrix_.factor();
}

double LinkageSystem::solve(const JointContext& context, bool relaxing) {
  for (size_t index = 0; index < bodies_.size(); ++index) {
    const Body& body = bodies_[index];
    for (int i = 0; i < freedoms; ++i) {
      // The steadying has had its share of the spin already.
      const double scale = i < dim ? reciprocal_or_zero(double(body.scale[i])) : relaxing ? body.steadying : 1;
      velocities_[index * freedoms + size_t(i)] = freedom(body.free, i) * scale;
    }
  }
  for_rows(context, [&](const LinkRow& row, std::span<const Side> sides) {
    const double impulse = row.impulse + double(row.weight) * row.target;
    for (const Side& side : sides) {
      TUMBLE_UNROLL
      for (uint32_t i = 0; i < freedoms; ++i) velocities_[side.first + i] += side.jacobian[i] * impulse;
    }
  });
  matrix_.solve(velocities_);
  double work = 0;
  for_rows(context, [&](LinkRow& row, std::span<const Side> sides) {
    double miss = row.target;
    for (const Side& side : sides) {
      TUMBLE_UNROLL
      for (uint32_t i = 0; i < freedoms; ++i) miss -= side.jacobian[i] * velocities_[side.first + i];
    }
    row.impulse = float(row.impulse + row.weight * miss);
    if (row.held != 0) work -= (double(row.held) + row.impulse) * miss;
  });
  for (size_t index = 0; index < bodies_.size(); ++index) {
    const Body& body = bodies_[index];
    for (int i = 0; i < freedoms; ++i) {
      freedom(context.solver_bodies[body.slot].velocity, i) =
          body.scale[i] > 0 ? float(velocities_[index * freedoms + size_t(i)] * body.scale[i]) : freedom(body.free, i);
    }
  }
  return work;
}

double LinkageSystem::relax_by(const JointContext& context, float released) {
  for (size_t entry = first_entry_; entry < first_entry_ + links_.size(); ++entry) {
    for (LinkRow& row : std::span(context.link_rows + entry * max_joint_rows, context.link_row_counts[entry]))
      row.impulse = -released * row.held;
  }
  return solve(context, true);
}

// Near a dead point the rows' compliance outweighs their bodies' response, so relaxing leaves some of the speed that
// mended their errors. With all that they held let go they are dampers, so some share of that ends their work.
void LinkageSystem::relax(const JointContext& context) {
  const double work = relax_by(context, 0);
  const double allowed = mass_ * square(tuning::linkage_mending_speed * context.settings.meter) / 2;
  if (!(work > allowed)) return;
  const double damped = min(relax_by(context, 1), 0.0);
  relax_by(context, float((work - allowed) / (work - damped)));
}

void LinkageSystem::end(const JointContext& context, bool relaxing) {
  for (Body& body : bodies_) {
    const VelocityOf<float>&velocity = context.solver_bodies[body.slot].velocity,
          before = relaxing ? body.added : VelocityOf<float>{};
    body.added = {before.linear + (velocity.linear - body.free.linear), before.spin + (velocity.spin - body.free.spin)};
  }
}

void LinkageSystem::spread_overflows(const JointContext& context) const {
  const auto is_sound = [&](const Body& body) {
    return stays_finite(context.solver_bodies[body.slot].velocity, context.frames[body.slot].root,
                        context.progress[body.slot]);
  };
  if (std::ranges::all_of(bodies_, is_sound)) return;
  for (const Body& body : bodies_) context.solver_bodies[body.slot].velocity.linear.x = infinity;
}

}  // namespace tumble::core::TUMBLE_DIM
