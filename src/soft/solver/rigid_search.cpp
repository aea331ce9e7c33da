// The contacts of a soft body with rigid colliders.
#include "base/sort.hpp"
#include "geometry/builders/shape_builder.hpp"
#include "soft/solver/obstacles.hpp"
#include "soft/solver/search.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// How far a facet of a mesh, with what borders on it, could come through a soft one whose corners are clear of it.
float rise_of(const Facet& facet, float edge) {
  const Vec front = normalized(area_vector({0, 1, dim - 1}, [&](uint32_t corner) { return facet.corner[corner]; }));
  float rise = 0;
  for (int border = 0; border < dim; ++border) {
    if (!facet.has_ghost_vertex[border]) return infinity;
    Vec away = facet.ghost_vertex[border] - facet.corner[border];
    if constexpr (dim == 3) {
      const Vec along = normalized(facet.corner[(border + 1) % dim] - facet.corner[border]);
      away -= along * dot(away, along);
    }
    const float width = length(away), bend = abs(dot(away, front)) * reciprocal_or_zero(width);
    const Vec inward = facet.corner[(border + dim - 1) % dim] - facet.corner[border];
    // Small facets add up their bends.
    const bool folds_back = dot(away - front * dot(away, front), inward) > 0;
    rise = max(rise, folds_back ? infinity : bend * edge / 4 * max(1.0f, edge * reciprocal_or_zero(2 * width)));
  }
  return rise;
}

bool has_front(const FoundPart& found) {
  return found.surface != nullptr && (found.surface->one_sided || found.surface->solid_behind);
}

Facet corners_of(const Part& facet) {
  Facet found;
  for (int i = 0; i < dim; ++i)
    found.corner[i] = facet.origin + (dim == 3 ? facet.axes.column[i] : facet.half * float(2 * i - 1));
  return found;
}

bool is_blunt(const FoundPart& found, const Geometry& geometry, const SoftModel& model) {
  const float allowed = model.radius / 2 + tuning::blunt_share * model.edge;
  if (found.surface != nullptr)
    return geometry.form == Form::Surface && rise_of(found.surface->facet(found.index), model.edge) <= allowed;
  return found.part.core == Core::Plane || square(model.edge) <= 6 * (found.part.radius + model.radius) * allowed;
}

}  // namespace

void ContactSearch::search_links(uint32_t member, bool yielding) {
  const Space& space = state_.space();
  for (const SoftLink& link : state_.members[member].entry->links) {
    const ColliderRecord& record = space.collider(link.collider);
    const uint32_t proxy = state_.proxy_of(record.body);
    if (!record.soft && (proxy != none && state_.proxies[proxy].yields) == yielding)
      search_collider(side_of(member), link.collider, link.slick);
  }
}

// From the tree and not from its pairs, since a blow may send it anywhere within a step.
void ContactSearch::search_statics(uint32_t member) {
  const Space& space = state_.space();
  const Side side = side_of(member);
  const SoftEntry& entry = *side.member.entry;
  if (!space.collider(entry.collider).blocks()) return;
  const Aabb box = grown(swept(side.boxes[0], drift_ * horizon_), side.member.margin + side.member.model->radius);
  colliders_.clear();
  space.broad_phase().tree(BroadPhase::Still).query(placed(box, entry.origin), [&](uint32_t collider) {
    if (space.collider(collider).blocks() && space.filters_allow(entry.collider, collider) &&
        !std::ranges::binary_search(entry.apart, collider))
      colliders_.push_back(collider);
    return true;
  });
  sort_items(colliders_);
  for (const uint32_t collider : colliders_) search_collider(side, collider, false);
}

void ContactSearch::search_collider(const Side& side, uint32_t collider, bool slick) {
  const Space& space = state_.space();
  const Position& origin = side.member.entry->origin;
  const Pose pose = space.collider_pose(collider);
  const Placed at{&space.geometry(collider), cast<double>(pose.position) - cast<double>(origin), pose.rotation};
  const uint32_t index = state_.proxy_of(space.collider(collider).body);
  const Proxy still, &proxy = index != none ? state_.proxies[index] : still;
  const Vec center = index != none ? proxy.center - origin : Vec{}, motion = (proxy.pace - drift_) * horizon_;
  const float farthest = length(side.boxes[0].center() - center) + length(side.boxes[0].half());
  const float swing = min(length(proxy.turn_pace) * horizon_, 2.0f) * min(farthest, proxy.extent);
  // The parts are found, and kept, where they began the step.
  Aabb box = grown(swept(side.boxes[0], -motion), side.member.margin + side.member.model->radius + swing);
  if (index != none) {
    const Vec back = center + proxy.last_travel;
    box = turned({box.min - back, box.max - back}, inverse(proxy.turned));
    box = {box.min + center, box.max + center};
  }
  if (is_buried(at, box.center()))
    box = merged(box, box.center() + at.rotation * unit_axis(1, at.geometry->surface->rising()) *
                                         at.geometry->surface->depth_of(cast<float>(at.local(box.center()))));
  parts_.clear();
  search_parts(at, NearSearch{box}, 0, [&](const FoundPart& found) {
    parts_.push_back(found);
    return 0.0f;
  });
  // A tree's arrangement must decide nothing.
  sort_items(parts_, [](const FoundPart& a, const FoundPart& b) {
    return a.index != b.index ? a.index < b.index : comes_before(a.part.center(), b.part.center());
  });
  for (const FoundPart& found : parts_) {
    Counterpart& added = add_counterpart(side.index, collider, found.index);
    added.part = found.part;
    added.center = center;
    added.proxy = index;
    added.friction = slick ? 0 : added.friction;
    const size_t before = state_.contacts.size();
    const auto first = uint32_t(state_.obstructed.size());
    search_part(side, at, found, motion, swing);
    if (const Range rows{first, uint32_t(state_.obstructed.size())}; rows.size() > 0) {
      state_.runs.push_back({uint32_t(state_.counterparts.size() - 1), uint32_t(state_.contacts.size()), rows});
      while (state_.obstructed.size() % block_lanes != 0)
        state_.obstructed.push_back(uint32_t{state_.obstructed.back()});
    } else if (state_.contacts.size() == before) {
      state_.counterparts.pop_back();
    }
  }
}

void ContactSearch::search_part(const Side& side, const Placed& placed, const FoundPart& found, const Vec& motion,
                                float swing) {
  const Counterpart& counterpart = state_.counterparts.back();
  Part part = found.part;
  if (counterpart.proxy != none) {
    const Proxy& proxy = state_.proxies[counterpart.proxy];
    part = placed_at({counterpart.center + proxy.last_travel - proxy.turned * counterpart.center, proxy.turned}, part);
  }
  const SoftModel& model = *side.member.model;
  const float reach = side.member.margin + model.radius + swing;
  Aabb box = grown(swept(bounds_of(part), motion), reach);
  const bool has_depth = found.surface != nullptr && found.surface->solid_behind;
  if (has_depth)
    box = swept(box, placed.rotation * unit_axis(1, -found.surface->rising()) * (2 * placed.geometry->outer_radius));
  std::optional<bool> blunt;
  side.tree.walk(
      [&](uint32_t node) { return overlap(side.boxes[node], box); },
      [&](uint32_t leaf) {
        const Aabb& own = side.boxes[leaf];
        const Gap gap = find_exact_gap(part, {.origin = own.center()}, {}, infinity);
        const float clearance = gap.distance - dot(abs(gap.normal), own.half()) - max(dot(gap.normal, motion), 0.0f);
        if (clearance > reach && !(has_depth && dot(gap.normal, front_of(part)) < 0)) return;
        const Patches::Patch& patch = side.tree.patch_at(leaf);
        add_particles(side, patch.own_particles().of(side.tree.particles), placed, found, box);
        // Over one flat face, no facet can be nearer than its corners.
        if (gap.play > length(own.half()) + length(motion) + reach) return;
        if (!blunt) blunt = is_blunt(found, *placed.geometry, model);
        if (!*blunt)
          model.facet_corners == 2 ? add_facets<2>(side, patch, found, box) : add_facets<dim>(side, patch, found, box);
      });
  const Range exposed{first_exposed_[side.index], first_exposed_[side.index + 1]};
  if (exposed.size() > 0) add_particles(side, exposed.of(exposed_), placed, found, box);
}

void ContactSearch::add_particles(const Side& side, std::span<const uint32_t> particles, const Placed& placed,
                                  const FoundPart& found, const Aabb& box) {
  const uint32_t proxy = state_.counterparts.back().proxy;
  const Vec facing = found.surface == nullptr ? Vec{}
                     : proxy != none          ? state_.proxies[proxy].turned * front_of(found.part)
                                              : front_of(found.part);
  const Vec front = has_front(found) ? facing : Vec{};
  const bool obstructs = found.surface == nullptr && is_obstacle(state_, state_.counterparts.back());
  for (const uint32_t particle : particles) {
    const uint32_t row = side.member.rows.begin + particle;
    if (!overlap(sweeps_[row], box)) continue;
    if (obstructs) {
      state_.obstructed.push_back(row);
      continue;
    }
    SoftContact contact = new_contact(1, 0, side.member.model->radius);
    contact.row[0] = row;
    ContactView<1, 0> view(state_, contact);
    float gap = view.measure(0);
    if (found.surface != nullptr && side.member.model->type() == SoftType::Solid) {
      // The particle itself keeps just clear of a facet, so that it has a side if it loses its inset.
      const float height = dot(state_.insets[row], facing) * (dot(contact.normal, facing) < 0 ? -1.0f : 1.0f);
      const float radius = max(height, 0.0f) + state_.skin_of(*side.member.model);
      gap += std::exchange(contact.radius, radius) - radius;
      view.set_plane(&place(row), gap, 0);
    }
    if (dot(contact.normal, front) < 0) {
      // What lies under a heightfield comes up through the facet that is above it.
      const Vec at = place(row);
      if (!found.surface->solid_behind || !is_buried(placed, at) ||
          !in_column(corners_of(found.part), placed.rotation * unit_axis(1), at))
        continue;
      const float depth = (gap + contact.radius) * -dot(contact.normal, front);
      contact.normal = front;
      view.set_plane(&at, -depth - contact.radius, 0);
      contact.allowance = far_away;
    }
    offer<1, 0>(contact, side.member.margin);
  }
}

// A facet is half as thick as a particle, so that it bears only what its corners cannot. It starts with the plane of
// its middle, which is quick to find.
template <int Corners>
void ContactSearch::add_facets(const Side& side, const Patches::Patch& patch, const FoundPart& found, const Aabb& box) {
  const SoftModel& model = *side.member.model;
  const Counterpart& counterpart = state_.counterparts.back();
  const Proxy still, &proxy = counterpart.proxy != none ? state_.proxies[counterpart.proxy] : still;
  const Vec center = counterpart.center + proxy.last_travel;
  for (const uint32_t facet : patch.facets.of(side.tree.facets)) {
    SoftContact contact = new_contact(Corners, 0, model.radius / 2);
    Aabb own;
    Vec places[Corners], middle;
    for (size_t i = 0; i < Corners; ++i) {
      contact.row[i] = side.member.rows.begin + model.facets[facet][i];
      contact.weight[i] = 1.0f / Corners;
      own = merged(own, sweeps_[contact.row[i]]);
      middle += (places[i] = place(contact.row[i])) * contact.weight[i];
    }
    if (!overlap(own, box)) continue;
    const Gap gap = find_exact_gap(
        counterpart.part, {.origin = counterpart.center + inverse(proxy.turned) * (middle - center)}, {}, infinity);
    if (has_front(found) && dot(gap.normal, front_of(counterpart.part)) < 0) continue;
    contact.normal = proxy.turned * gap.normal;
    contact.arm = middle - contact.normal * gap.distance - center;
    ContactView<Corners, 0>(state_, contact).set_plane(places, gap.distance - contact.radius, 0);
    contact.touching = false;
    if (side.member.is_rope() && gap.distance < model.edge) ContactView<Corners, 0>(state_, contact).measure(0);
    offer<Corners, 0>(contact, side.member.margin);
  }
}

}  // namespace tumble::core::TUMBLE_DIM
