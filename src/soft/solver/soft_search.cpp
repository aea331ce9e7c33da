// The contacts of soft bodies with each other and with themselves: each particle with each facet, and in 3D edges
// with edges.
#include "soft/solver/search.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

Aabb shifted(const Aabb& box, const Vec& shift) { return {box.min + shift, box.max + shift}; }

/// Whether the unit vectors in a box all point one way (Volino and Magnenat-Thalmann 1994).
bool is_flat(const Aabb& cone) {
  return length_squared(max(max(cone.min, -cone.max), Vec{})) > square(tuning::flat_cone);
}

/// Whether they were one, and so begin with their ends in one place.
bool are_kin(const SoftEntry& a, const SoftEntry& b) {
  const Id from_a = a.shape->setup.torn_from, from_b = b.shape->setup.torn_from;
  return from_a == b.id || from_b == a.id || (from_a != 0 && from_a == from_b);
}

/// A solid that is partly inside out would hook its folds round another's corners. So only its particles meet that,
/// unless the other is light enough to fall between them. Of two such, the heavier keeps its facets.
bool gives_way(const Member& own, const Member& other) {
  if (own.effort.tangled == 0 || other.model->type() != SoftType::Solid) return false;
  return other.effort.tangled == 0
             ? own.own_mass() < 2 * other.own_mass()
             : std::pair(own.own_mass(), own.entry->body) < std::pair(other.own_mass(), other.entry->body);
}

}  // namespace

/// Measured at the start of the substep.
template <int Own, int Others>
SoftContact ContactSearch::contact_of(const SoftPair& pair) const {
  const Counterpart& counterpart = state_.counterparts[pair.counterpart];
  SoftContact contact = new_contact(Own, Others, radius_of(counterpart));
  std::ranges::copy(pair.row, contact.row);
  contact.counterpart = pair.counterpart;
  ContactView<Own, Others>(state_, contact).measure(0);
  return contact;
}

// It is crossed a little early, since the pass that follows may push the two on.
template <int Own, int Others>
TUMBLE_INLINE void ContactSearch::set_level(SoftPair& pair) const {
  const Counterpart& counterpart = state_.counterparts[pair.counterpart];
  const Vec normal = normal_of(pair);
  pair.level = -dot(normal, counterpart.center) - (1 + tuning::soft_crowding) * radius_of(counterpart);
  if (!has_solids_) return;
  float own = infinity, other = -infinity;
  for (int i = 0; i < Own; ++i) own = min(own, dot(normal, state_.insets[pair.row[i]]));
  for (int i = Own; i < Own + Others; ++i) other = max(other, dot(normal, state_.insets[pair.row[i]]));
  pair.level += own - other;
}

// Ropes in a plane that have come to cross lie over and under. Each would else pull the other apart there.
bool ContactSearch::is_at_crossing(const SoftPair& pair, const Side& a, const Side& b) const {
  constexpr int reach = 3;
  Vec paths[2][2 * reach + 1];
  for (int side = 0; side < 2; ++side) {
    const Member& member = (side == 0 ? a : b).member;
    const auto stride = int64_t(min(std::ceil(test_.radius / (2 * member.model->edge)), 1e6f));
    for (int i = -reach; i <= reach; ++i) {
      const int64_t row =
          std::clamp<int64_t>(pair.row[side == 0 ? 0 : 2] + i * stride, member.rows.begin, member.rows.end - 1);
      paths[side][i + reach] = place(uint32_t(row)) + (side == 0 ? Vec{} : test_.shift);
    }
  }
  const auto straddles = [](const Vec* ends, const Vec* line) {
    const Vec across = perpendicular(line[1] - line[0]);
    const auto side_of = [&](const Vec& end) { return end == line[1] ? 0 : dot(end - line[0], across); };
    return side_of(ends[0]) * side_of(ends[1]) < 0;
  };
  for (int i = 0; i < 2 * reach; ++i) {
    for (int k = 0; k < 2 * reach; ++k) {
      if (straddles(&paths[0][i], &paths[1][k]) && straddles(&paths[1][k], &paths[0][i])) return true;
    }
  }
  return false;
}

template <int Own, int Others>
TUMBLE_INLINE void ContactSearch::keep(SoftPair pair, const Side& a, const Side& b) {
  // The lips of a tear lay in one another, and would hook together.
  for (int i = 0; i < Own * Others && test_.rest != nullptr; ++i) {
    if (rest_[pair.row[i % Own]].value == rest_[pair.row[Own + i / Own]].value) return;
  }
  pair.counterpart = counterpart_of(a);
  --effort_left_;
  // The ropes' system is planned from the contacts.
  if (a.member.is_rope() || b.member.is_rope()) {
    if (dim == 2 && a.member.is_rope() && b.member.is_rope() && is_at_crossing(pair, a, b)) return;
    SoftContact contact = contact_of<Own, Others>(pair);
    return offer<Own, Others>(contact, test_.margin);
  }
  set_level<Own, Others>(pair);
  Array<SoftPair>& pairs = pairs_[Others - 1];
  // They are most of a crumpled cloth's memory.
  if (pairs.size() == pairs.capacity()) pairs.reserve(pairs.size() + pairs.size() / 8 + 256);
  pairs.push_back(pair);
}

template <int Own, int Others>
void ContactSearch::promote() {
  Array<SoftPair>& pairs = pairs_[Others - 1];
  const uint32_t count = state_.kernels->crossed[Others - 1](state_.at.data(), pairs.data(), uint32_t(pairs.size()),
                                                             at_least(others_, pairs.size()));
  for (uint32_t index = 0; index < count; ++index) {
    SoftPair& pair = pairs[others_[index]];
    SoftContact contact = contact_of<Own, Others>(pair);
    // The two may only have turned.
    if (ContactView<Own, Others>(state_, contact).template least<true>() >
        1.5f * tuning::soft_crowding * contact.radius) {
      for (int axis = 0; axis < dim; ++axis) pair.normal[axis] = contact.normal[axis];
      set_level<Own, Others>(pair);
    } else {
      pair.level = infinity;
      offer<Own, Others>(contact, infinity);
    }
  }
}

void ContactSearch::promote_pairs() {
  if (!pairs_[0].empty()) promote<dim, 1>();
  if (dim == 3 && !pairs_[1].empty()) promote<2, dim - 1>();
}

std::span<const SoftPair> ContactSearch::find_pairs(int kind) {
  SoftPair* found = at_least(found_, wanted_.size() * block_lanes);
  return {found,
          state_.kernels->find_near[kind](test_, others_.data(), wanted_.data(), uint32_t(wanted_.size()), found)};
}

void ContactSearch::find_normals(const Side& side) {
  if (first_facet_[side.index] != none) return;
  const SoftModel& model = *side.member.model;
  first_facet_[side.index] = uint32_t(normals_.size());
  const auto at = [&](uint32_t particle) { return place(side.member.rows.begin + particle); };
  for (const Triangle& corners : model.facets) {
    const Vec way = model.facet_corners != dim ? at(corners[1]) - at(corners[0]) : area_vector(corners, at);
    normals_.push_back(way * (1 / sqrt(length_squared(way) + 1e-30f)));
  }
}

void ContactSearch::begin_test(const Side& a, const Side& b, float margin) {
  first_member_ = a.index;
  shift_ = b.member.entry->origin - a.member.entry->origin;
  test_ = {.places = places_.data(),
           .ends = ends_.data(),
           .paces = state_.pace.data(),
           .horizon = horizon_,
           .radius = a.member.model->radius + b.member.model->radius,
           .margin = margin};
  reach_ = margin + test_.radius;
  effort_left_ = tuning::soft_search_effort * int64_t{a.member.rows.size() + b.member.rows.size()};
}

/// What lies within so many thicknesses at rest never meets.
void ContactSearch::spare_neighbours(const Side& a, const Side& b, float least_apart) {
  test_.rest = at_least(rest_, state_.at.size());
  test_.least_apart = least_apart * test_.radius;
  for (const Side* side : {&a, &b}) {
    const SoftModel& model = *side->member.model;
    // The parts of a rope share the path that it was made along.
    for (uint32_t particle = 0; particle < model.size(); ++particle)
      rest_[side->member.rows.begin + particle].value =
          &a != &b && side->member.is_rope() ? model.recipe.points[particle] : model.rest[particle];
    if (&a == &b) break;
  }
}

void ContactSearch::search_pair(uint32_t member, uint32_t other) {
  const Side a = side_of(member), b = side_of(other);
  begin_test(a, b, max(a.member.margin, b.member.margin));
  if (!overlap(grown(a.boxes[0], reach_), shifted(b.boxes[0], shift_))) return;
  for (int side = 0; side < 2; ++side) {
    counterparts_[side] = uint32_t(state_.counterparts.size());
    Counterpart& added = add_counterpart(side == 0 ? member : other, (side == 0 ? b : a).member.entry->collider, none);
    added.other = side == 0 ? other : member;
    added.center = side == 0 ? shift_ : -shift_;
  }
  if (are_kin(*a.member.entry, *b.member.entry)) spare_neighbours(a, b, 1.01f);
  nearest_.resize(state_.at.size());
  for (const Side* side : {&a, &b}) {
    std::fill_n(&nearest_[side->member.rows.begin], side->member.rows.size(), infinity);
    find_normals(*side);
  }
  search_between(a, 0, b, 0);
  add_deepest();
}

void ContactSearch::search_self(uint32_t member) {
  const Side side = side_of(member);
  const SoftModel& model = *side.member.model;
  find_normals(side);
  side.tree.refit(at_least(cones_, side.tree.nodes.size()), [&](const Patches::Patch& patch) {
    Aabb cone;
    for (const uint32_t facet : patch.facets.of(side.tree.facets)) cone = merged(cone, normal_of(side, facet));
    return cone;
  });
  if (side.tree.nodes[0].connected && is_flat(cones_[0])) return;
  begin_test(side, side, min(side.member.margin, tuning::soft_margin * model.edge));
  // Within a thick body, neighbours lie nearer than its thickness.
  spare_neighbours(side, side, side.member.is_rope() ? 1.6f : 0.9f);
  counterparts_[0] = counterparts_[1] = uint32_t(state_.counterparts.size());
  add_counterpart(member, side.member.entry->collider, none).other = member;
  search_within(side, 0);
}

void ContactSearch::search_within(const Side& side, uint32_t node) {
  const Patches::Node& own = side.tree.nodes[node];
  if (own.connected && is_flat(cones_[node])) return;
  if (own.second == none) {
    add_points_on_facets(side, node, side, node);
    return add_crossing_edges(side, node, side, node);
  }
  search_within(side, node + 1);
  search_within(side, own.second);
  search_between(side, node + 1, side, own.second);
}

void ContactSearch::search_between(const Side& a, uint32_t node_a, const Side& b, uint32_t node_b) {
  if (effort_left_ <= 0 || !overlap(grown(a.boxes[node_a], reach_), shifted(b.boxes[node_b], shift_))) return;
  const Patches::Node &first = a.tree.nodes[node_a], &second = b.tree.nodes[node_b];
  if (first.second != none && first.end - node_a >= second.end - node_b) {
    search_between(a, node_a + 1, b, node_b);
    return search_between(a, first.second, b, node_b);
  }
  if (second.second != none) {
    search_between(a, node_a, b, node_b + 1);
    return search_between(a, node_a, b, second.second);
  }
  if (a.index == b.index && first.connected && second.connected && is_flat(merged(cones_[node_a], cones_[node_b])) &&
      std::ranges::binary_search(a.tree.patches[first.patch].neighbours.of(a.tree.neighbours), second.patch))
    return;
  effort_left_ -= block_lanes;
  add_points_on_facets(a, node_a, b, node_b);
  add_points_on_facets(b, node_b, a, node_a);
  add_crossing_edges(a, node_a, b, node_b);
}

void ContactSearch::add_points_on_facets(const Side& a, uint32_t leaf_a, const Side& b, uint32_t leaf_b) {
  const SoftModel& model = *a.member.model;
  if (model.facet_corners != dim || gives_way(a.member, b.member)) return;
  test_.shift = a.index == first_member_ ? shift_ : -shift_;
  const Aabb box = grown(shifted(a.boxes[leaf_a], -test_.shift), reach_);
  others_.clear();
  for (const uint32_t particle : b.tree.patch_at(leaf_b).own_particles().of(b.tree.particles)) {
    if (overlap(sweeps_[b.member.rows.begin + particle], box)) others_.push_back(b.member.rows.begin + particle);
  }
  if (others_.empty()) return;
  const std::span<const uint32_t> facets = a.tree.patch_at(leaf_a).facets.of(a.tree.facets);
  test_.own_count = uint32_t(facets.size());
  for (size_t lane = 0; lane < facets.size(); ++lane) {
    for (size_t i = 0; i < dim; ++i) test_.own[i][lane] = a.member.rows.begin + model.facets[facets[lane]][i];
  }
  wanted_.assign(others_.size(), (1U << facets.size()) - 1);
  for (const SoftPair& pair : find_pairs(0)) {
    if (model.type() == SoftType::Solid) {
      const float facing = dot(normal_of(pair), normal_of(a, facets[pair.counterpart % block_lanes]));
      if (a.index != b.index) nearest_[pair.row[dim]] = min(nearest_[pair.row[dim]], pair.level);
      if (a.index != b.index && facing > 0.9f) behind_.emplace_back(pair).counterpart = counterpart_of(a);
      if (facing > 0) continue;
    }
    keep<dim, 1>(pair, a, b);
  }
}

// A particle that is inside a solid leaves by the nearest facet.
void ContactSearch::add_deepest() {
  for (const SoftPair& pair : behind_) {
    const float distance = pair.level;
    if (distance > nearest_[pair.row[dim]]) continue;
    SoftContact contact = contact_of<dim, 1>(pair);
    Vec places[dim + 1];
    for (int i = 0; i <= dim; ++i) places[i] = place(contact.row[i]);
    places[dim] += state_.counterparts[contact.counterpart].center;
    contact.normal = -contact.normal;
    ContactView<dim, 1>(state_, contact).set_plane(places, -distance - contact.radius, 0);
    offer<dim, 1>(contact, test_.margin);
  }
  behind_.clear();
}

/// Those in a box, with the sharp ones first. Returns the count of those.
uint32_t ContactSearch::list_edges(const Side& side, uint32_t leaf, const Aabb& box, bool all,
                                   Array<const Patches::Edge*>& edges) const {
  const Aabb* sweeps = &sweeps_[side.member.rows.begin];
  uint32_t sharp = 0;
  edges.clear();
  for (const Patches::Edge& edge : side.tree.patch_at(leaf).edges.of(side.tree.edges)) {
    if (!overlap(merged(sweeps[edge.particle[0]], sweeps[edge.particle[1]]), box)) continue;
    edges.push_back(&edge);
    if (all || edge.facet[1] == none ||
        dot(normal_of(side, edge.facet[0]), normal_of(side, edge.facet[1])) < tuning::sharp_edge)
      std::swap(edges[sharp++], edges.back());
  }
  return sharp;
}

// Particles keep the edges of two solids apart where both are flat. A cloth would tremble as its edges came and went.
void ContactSearch::add_crossing_edges(const Side& a, uint32_t leaf_a, const Side& b, uint32_t leaf_b) {
  if (dim == 2 || gives_way(a.member, b.member) || gives_way(b.member, a.member)) return;
  test_.shift = shift_;
  const bool all =
      a.index == b.index || a.member.model->type() != SoftType::Solid || b.member.model->type() != SoftType::Solid;
  const uint32_t sharp_a = list_edges(a, leaf_a, grown(shifted(b.boxes[leaf_b], shift_), reach_), all, edges_[0]);
  if (edges_[0].empty()) return;
  const uint32_t sharp_b = list_edges(b, leaf_b, grown(shifted(a.boxes[leaf_a], -shift_), reach_), all, edges_[1]);
  // A solid's edge is met only from outside, or two that had crossed would lock.
  const auto faces = [&](const Side& side, const Patches::Edge& own, const Vec& way) {
    return side.member.model->type() != SoftType::Solid || dot(normal_of(side, own.facet[0]), way) > -0.3f;
  };
  const auto below = [](uint32_t count, uint32_t first) {
    return (1U << min(max(count, first) - first, uint32_t{block_lanes})) - 1;
  };
  for (uint32_t first = 0; first < edges_[0].size() && sharp_a + sharp_b > 0; first += block_lanes) {
    const Patches::Edge* const* own = &edges_[0][first];
    test_.own_count = min(uint32_t(edges_[0].size()) - first, uint32_t{block_lanes});
    for (size_t lane = 0; lane < test_.own_count; ++lane) {
      for (size_t i = 0; i < 2; ++i) test_.own[i][lane] = a.member.rows.begin + own[lane]->particle[i];
    }
    others_.clear();
    wanted_.clear();
    for (uint32_t index = 0; index < edges_[1].size(); ++index) {
      for (const uint32_t particle : edges_[1][index]->particle) others_.push_back(b.member.rows.begin + particle);
      const uint32_t count = index < sharp_b ? uint32_t(edges_[0].size()) : sharp_a;
      wanted_.push_back(below(a.index == b.index && leaf_a == leaf_b ? min(count, index) : count, first));
    }
    for (const SoftPair& pair : find_pairs(1)) {
      if (faces(a, *own[pair.counterpart % block_lanes], -normal_of(pair)) &&
          faces(b, *edges_[1][pair.counterpart / block_lanes], normal_of(pair)))
        keep<2, dim - 1>(pair, a, b);
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
