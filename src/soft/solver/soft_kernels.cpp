// A cloth is solved by small steps of XPBD (Macklin and others 2019), and a solid by explicit steps of its forces.
#include "soft/solver/contact_kernels.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

using Row = SoftRowOf<Wide>;
constexpr size_t floats_in_item = size_t{rows_in_item} * 4;

TUMBLE_INLINE float* floats(SoftRow* rows) { return reinterpret_cast<float*>(rows); }
TUMBLE_INLINE const float* floats(const SoftRow* rows) { return reinterpret_cast<const float*>(rows); }

void predict(const SoftPass& pass, uint32_t begin, uint32_t end) {
  float gravity[floats_in_item] = {};
  for (size_t row = 0; row < rows_in_item; ++row) {
    for (int axis = 0; axis < dim; ++axis) gravity[4 * row + size_t(axis)] = pass.gravity[axis];
  }
  const float* accelerations = pass.accelerations != nullptr ? floats(pass.accelerations) : gravity;
  const size_t wrap = pass.accelerations != nullptr ? SIZE_MAX : floats_in_item - 1;
  const Wide h = pass.substep, decay = pass.decay, ahead = pass.substep * pass.lookahead;
  float *at = floats(pass.at), *last = floats(pass.last), *velocities = floats(pass.velocity);
  for (size_t i = begin * floats_in_item; i < end * floats_in_item; i += lanes) {
    const Wide from = Wide::load(at + i);
    const Wide velocity = Wide::load(velocities + i) * decay + Wide::load(accelerations + (i & wrap)) * h;
    velocity.store(velocities + i);
    from.store(last + i);
    (from + velocity * ahead).store(at + i);
  }
}

void place(const SoftPass& pass, uint32_t begin, uint32_t end) {
  const Wide h = pass.substep;
  float *at = floats(pass.at), *last = floats(pass.last), *velocities = floats(pass.velocity);
  for (size_t i = begin * floats_in_item; i < end * floats_in_item; i += lanes)
    (Wide::load(last + i) + Wide::load(velocities + i) * h).store(at + i);
}

// The prediction is rounded as it was, so what nothing has touched keeps its velocity exactly.
void settle(const SoftPass& pass, uint32_t begin, uint32_t end) {
  const Wide h = pass.substep, rate = 1 / pass.substep;
  float *at = floats(pass.at), *last = floats(pass.last), *velocities = floats(pass.velocity);
  for (size_t i = begin * floats_in_item; i < end * floats_in_item; i += lanes) {
    const Wide velocity = Wide::load(velocities + i);
    (velocity + (Wide::load(at + i) - (Wide::load(last + i) + velocity * h)) * rate).store(velocities + i);
  }
}

float stray(const SoftRow* at, const SoftRow* seen, const SoftRow* pace, uint32_t count, float time) {
  Wide most = 0.0f;
  for (size_t i = 0; i < count * floats_in_item; i += lanes)
    most = max(abs(Wide::load(floats(at) + i) - (Wide::load(floats(seen) + i) + Wide::load(floats(pace) + i) * time)),
               most);
  float each[lanes], found = 0;
  most.store(each);
  for (const float value : each) found = max(value, found);
  return found;
}

/// The part of a block that fills a register.
template <class Block>
struct Lanes {
  const Block& block;
  uint32_t index;
  uint32_t first;

  [[nodiscard]] TUMBLE_INLINE Wide value(int which) const { return Wide::load(block.value[which] + first); }
  [[nodiscard]] TUMBLE_INLINE Row read(const SoftRow* rows, int point) const {
    return gather(rows, block.point[point] + first);
  }
  TUMBLE_INLINE void write(SoftRow* rows, int point, const Row& row) const {
    scatter(rows, block.point[point] + first, row);
  }
  TUMBLE_INLINE void add(SoftRow* rows, int point, const WideVec& change) const {
    Row row = read(rows, point);
    row.value += change;
    write(rows, point, row);
  }
  TUMBLE_INLINE void note(float* notes, Wide figure) const {
    if (notes != nullptr) figure.store(notes + place());
  }
  /// What its slack leaves of a gain in length. The slack follows that, which damps the bounce of a load.
  TUMBLE_INLINE Wide stretch(const SoftPass& pass, float* slacks, Wide distance, Wide rest) const {
    const Wide slack = Wide::load(slacks + place()), left = max(distance - rest - slack, Wide(0.0f));
    const Wide least = select(left > Wide(0.0f), slack - rest * pass.intake, Wide(0.0f));
    max(slack * pass.slack_kept + left * pass.creep, least).store(slacks + place());
    return left;
  }
  [[nodiscard]] TUMBLE_INLINE size_t place() const { return size_t{index} * block_lanes + first; }
};

template <class Block, class Visit>
TUMBLE_INLINE void for_lanes(const Block* blocks, uint32_t begin, uint32_t end, const Visit& visit) {
  for (uint32_t index = begin; index < end; ++index) {
    for (uint32_t first = 0; first < blocks[index].count; first += lanes)
      visit(Lanes<Block>{blocks[index], index, first});
  }
}

/// Neo-Hookean: with J = det G / det G₀, S the inverse metric at rest and q = H - G Q for each hourglass mode,
///   energy = V (μ tr(G S Gᵀ) / 2 - μ ln J + λ (J - 1)² / 2) + k Σ q² / 2.
/// k = E V min(S) / 3 gives a beam its true stiffness in bending, however few cells thick it is. A cell that has become
/// too stiff for the substep is softened as a whole.
void cells(const SoftPass& given, const CellBlock* blocks, uint32_t begin, uint32_t end) {
  const SoftPass pass = given;
  for_lanes(blocks, begin, end, [&](const Lanes<CellBlock>& cell) TUMBLE_INLINE_LAMBDA {
    Uncleared<WideVec[cell_corners]> room;
    WideVec(&modes)[cell_corners] = room.value;
    Wide inverse_mass[cell_corners];
    TUMBLE_UNROLL
    for (int corner = 0; corner < cell_corners; ++corner) {
      const Row row = cell.read(pass.at, corner);
      modes[corner] = row.value;
      inverse_mass[corner] = row.inverse_mass;
    }
    to_modes(modes);
    const Matrix<dim, Wide> axes = axes_of(modes), normals = cofactors(axes);
    const Wide inverse_size = cell.value(CellInverseSize),
               ratio = dot(axes.column[0], normals.column[0]) * inverse_size;
    const Wide mu = pass.shear_modulus, lambda = pass.lame_modulus;
    const Wide bounded = max(ratio, Wide(pass.crushed_volume)), inverse = Wide(1.0f) / bounded;
    const Wide slope = lambda + mu * inverse * inverse;
    const Wide pressure = (lambda * (bounded - 1.0f) - mu * inverse + slope * (ratio - bounded)) * inverse_size;

    Wide least = cell.value(0), most = least, areas = 0.0f, lengths = 0.0f;
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      least = min(least, cell.value(axis));
      most = max(most, cell.value(axis));
      areas = areas + length_squared(normals.column[axis]);
      lengths = lengths + length_squared(axes.column[axis]);
    }
    const Wide curving = dim == 2 ? pressure : pressure * sqrt(lengths * (1.0f / 3));
    const Wide stiffness =
        mu * most + max(slope * areas * square(inverse_size) + curving * float(dim - 1), abs(curving) * 2.0f);
    const Wide swing =
        stiffness * cell.value(CellVolume) * cell.value(CellMobility) * (pass.inverse_mass * pass.substep);
    cell.note(pass.notes, swing);
    const Wide volume = cell.value(CellVolume) * min(Wide(tuning::stiffest_cell) / swing, Wide(1.0f));

    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      WideVec row;
      TUMBLE_UNROLL
      for (int other = 0; other < dim; ++other) row[other] = cell.value(metric_place(axis, other));
      modes[1 << axis] = (axes * row) * -(mu * volume) - normals.column[axis] * (pressure * volume);
    }
    const Wide hourglass_stiffness = volume * least * (pass.young_modulus / 3);
    TUMBLE_UNROLL
    for (int index = 0; index < hourglass_count; ++index) {
      WideVec rest;
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) rest[axis] = cell.value(CellHourglass + index * dim + axis);
      const WideVec force = (axes * rest - modes[hourglass_mode(index)]) * hourglass_stiffness;
      modes[hourglass_mode(index)] = force;
      TUMBLE_UNROLL
      for (int axis = 0; axis < dim; ++axis) modes[1 << axis] -= force * rest[axis];
    }
    modes[0] = {};
    to_corners(modes);
    TUMBLE_UNROLL
    for (int corner = 0; corner < cell_corners; ++corner)
      cell.add(pass.velocity, corner, modes[corner] * inverse_mass[corner]);
  });
}

#if TUMBLE_DIMENSIONS == 3

/// Each corner takes a third of the pressure times the area.
void pressure(const SoftPass& pass, const FaceBlock* blocks, uint32_t begin, uint32_t end) {
  for_lanes(blocks, begin, end, [&](const Lanes<FaceBlock>& face) TUMBLE_INLINE_LAMBDA {
    const Row corners[3] = {face.read(pass.at, 0), face.read(pass.at, 1), face.read(pass.at, 2)};
    const WideVec impulse =
        cross(corners[1].value - corners[0].value, corners[2].value - corners[0].value) * Wide(pass.pressure / 6);
    for (int corner = 0; corner < 3; ++corner) face.add(pass.velocity, corner, impulse * corners[corner].inverse_mass);
  });
}

void tethers(const SoftPass& given, const TetherBlock* blocks, uint32_t begin, uint32_t end) {
  const SoftPass pass = given;
  const Wide rate = 1 / pass.substep;
  for_lanes(blocks, begin, end, [&](const Lanes<TetherBlock>& tether) TUMBLE_INLINE_LAMBDA {
    Row row = tether.read(pass.at, 0);
    const WideVec offset = row.value - tether.read(pass.at, 1).value;
    const Wide distance = length(offset), stretch = tether.stretch(pass, pass.tether_slack, distance, tether.value(0));
    const Mask taut = stretch > 0.0f;
    if (!any(taut)) return;
    const WideVec move = offset * (-stretch / distance);
    row.value = select(taut, row.value + move, row.value);
    tether.write(pass.at, 0, row);
    TUMBLE_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      float* pull = pass.pulls[tether.index].along[axis] + tether.first;
      select(taut, Wide::load(pull) + move[axis] * rate, Wide::load(pull)).store(pull);
    }
  });
}

/// The share of its error that a constraint mends is σ / (1 + σ), where σ is its stiffness times h² over its mass. One
/// pass of Gauss-Seidel would then be too soft by σ / 2, which is taken off.
TUMBLE_INLINE Wide yield_of(Wide sigma) { return max(Wide(1.0f) + sigma * 0.5f, sigma); }

/// The angle between two triangles, with the gradient of Bridson, Marino and Fedkiw (2003).
void hinges(const SoftPass& given, const HingeBlock* blocks, uint32_t begin, uint32_t end) {
  const SoftPass pass = given;
  for_lanes(blocks, begin, end, [&](const Lanes<HingeBlock>& hinge) TUMBLE_INLINE_LAMBDA {
    Row rows[4] = {hinge.read(pass.at, 0), hinge.read(pass.at, 1), hinge.read(pass.at, 2), hinge.read(pass.at, 3)};
    const WideVec edge = rows[1].value - rows[0].value, left = rows[2].value - rows[0].value,
                  right = rows[3].value - rows[0].value;
    const Wide inverse_length = Wide(1.0f) / sqrt(length_squared(edge) + 1e-24f);
    const WideVec along = edge * inverse_length, a = cross(along, left), b = cross(right, along);
    // One over each height. A triangle that has folded flat has no angle.
    const Wide floor = length_squared(edge) * 1e-6f + 1e-24f;
    const Wide over_a = Wide(1.0f) / sqrt(length_squared(a) + floor),
               over_b = Wide(1.0f) / sqrt(length_squared(b) + floor);
    const Wide cosine = dot(a, b) * (over_a * over_b), sine = dot(cross(b, a), along) * (over_a * over_b);
    const Wide off_cosine = cosine * hinge.value(HingeCosine) + sine * hinge.value(HingeSine);
    const Wide error = (sine * hinge.value(HingeCosine) - cosine * hinge.value(HingeSine)) /
                       sqrt(max(off_cosine * 0.5f + 0.5f, Wide(0.01f)));

    const Wide share_a = dot(left, along) * inverse_length, share_b = dot(right, along) * inverse_length;
    WideVec gradient[4] = {{}, {}, a * square(over_a), b * square(over_b)};
    gradient[1] = -(gradient[2] * share_a + gradient[3] * share_b);
    gradient[0] = -(gradient[1] + gradient[2] + gradient[3]);
    Wide response = 0.0f;
    TUMBLE_UNROLL
    for (int i = 0; i < 4; ++i) response = response + rows[i].inverse_mass * length_squared(gradient[i]);
    const Wide stiffness = hinge.value(HingeBreadth) * pass.bend_stiffness, sigma = stiffness * response;
    // A turn of more than a radian would also stretch the triangles.
    const Wide impulse = -(error * stiffness) / max(yield_of(sigma), abs(error) * sigma);
    TUMBLE_UNROLL
    for (int i = 0; i < 4; ++i) {
      rows[i].value += gradient[i] * (impulse * rows[i].inverse_mass);
      hinge.write(pass.at, i, rows[i]);
    }
  });
}

/// Real cloth buckles within an edge, so a spring is soft when squeezed, up to a point. A mesh would otherwise fold
/// only along its edges.
///
/// A pull along where the edge is now damps its turning, and adds a little torque. That would roll a balloon, so a
/// `Taut` cloth pulls along where the edge was (Ryckaert and others 1977) as far as that is stable.
template <bool Taut>
void solve_springs(const SoftPass& given, const SpringBlock* blocks, uint32_t begin, uint32_t end) {
  const SoftPass pass = given;
  for_lanes(blocks, begin, end, [&](const Lanes<SpringBlock>& spring) TUMBLE_INLINE_LAMBDA {
    Row a = spring.read(pass.at, 0), b = spring.read(pass.at, 1);
    WideVec offset = b.value - a.value;
    const Wide distance = sqrt(length_squared(offset) + 1e-24f), rest = spring.value(SpringLength);
    const Wide stretch = spring.stretch(pass, pass.slack, distance, rest), squeeze = min(distance - rest, Wide(0.0f));
    const Wide response = a.inverse_mass + b.inverse_mass, scale = spring.value(SpringBreadth) * response;
    const Wide stretched = min(scale * pass.stretch_stiffness, Wide(2.0f));
    const Wide sigma =
        select(stretch > 0.0f, stretched, min(scale * pass.squeeze_stiffness + pass.squeeze_rate, stretched));
    const Wide yield = Wide(1.0f) + sigma * 0.5f, over = Wide(1.0f) / (yield * response * distance);
    const Wide crushed = min(squeeze + rest * tuning::most_squeeze, Wide(0.0f));
    const Wide impulse = ((stretch + squeeze - crushed) * sigma + crushed * stretched * yield * 0.5f) * over;
    spring.note(pass.notes, impulse * response * distance);
    if constexpr (Taut) {
      const WideVec before = spring.read(pass.last, 1).value - spring.read(pass.last, 0).value;
      const Wide share = min(max(abs(impulse) * response * 20.0f - 1.0f, Wide(0.0f)), Wide(1.0f));
      offset = before + (offset - before) * share;
    }
    a.value += offset * (impulse * a.inverse_mass);
    b.value -= offset * (impulse * b.inverse_mass);
    spring.write(pass.at, 0, a);
    spring.write(pass.at, 1, b);
  });
}

void springs(const SoftPass& pass, const SpringBlock* blocks, uint32_t begin, uint32_t end) {
  pass.pressure > 0 ? solve_springs<true>(pass, blocks, begin, end) : solve_springs<false>(pass, blocks, begin, end);
}

#endif

}  // namespace

extern const SoftKernels soft_kernels{lanes,
                                      predict,
                                      place,
                                      settle,
                                      stray,
                                      obstruct,
                                      {find_near<dim, 1>, find_near<2, 2>},
                                      {find_crossed<dim, 1>, find_crossed<2, 2>},
                                      cells,
#if TUMBLE_DIMENSIONS == 3
                                      pressure,
                                      tethers,
                                      hinges,
                                      springs
#endif
};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
