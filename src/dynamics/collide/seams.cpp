#include "dynamics/collide/seams.hpp"

#include "collision/narrow/patch.hpp"
#include "geometry/distance/placed.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// A contact as one of its colliders, the mover, sees it. Points are measured from the mover's centre of mass.
struct Approach {
  Vec normal;  ///< Toward the mover.
  float gap = infinity;
  float closing = 0;  ///< In this step, at the nearest point.
  float level = 0;    ///< Of the other's surface, along the normal.

  Approach(const Dynamics& dynamics, uint32_t index, int mover) {
    const ContactEntry& entry = dynamics.contacts.entry(index);
    const Contact& contact = dynamics.contacts.manifold(index);
    const Motion &a = dynamics.space.motion(entry.body[0]), &b = dynamics.space.motion(entry.body[1]);
    const Vec offset = offset_between(a.at, b.at), to_b = contact_normal(contact, a.at, offset);
    Vec nearest;
    for (const Contact::Point& point : std::span(contact.points, entry.point_count)) {
      const Vec arm = b.at.rotation * point.anchor;
      const float separation = (dot(offset, to_b) - contact.plane) + (dot(arm, to_b) - point.offset);
      if (separation < gap) nearest = arm - to_b * contact.radius;
      gap = min(gap, separation);
    }
    const Vec velocity = b.velocity + cross(b.spin, nearest) - a.velocity - cross(a.spin, offset + nearest);
    closing = -dot(velocity, to_b) * dynamics.space.time_step();
    normal = mover == 1 ? to_b : -to_b;
    level = mover == 1 ? dot(nearest, to_b) - gap : -dot(offset + nearest, to_b);
  }
};

/// How far the part that the mover meets in a contact reaches along `direction`.
float top_of(const Dynamics& dynamics, uint32_t contact, int mover, const Vec& direction) {
  const Space& space = dynamics.space;
  const ContactRecord& record = dynamics.contacts.record(contact);
  const uint32_t other = space.pair(record.pair).collider[1 - mover], index = record.part[1 - mover];
  const Pose pose = space.collider_pose(other);
  const Position origin = space.center(dynamics.contacts.entry(contact).body[mover]);
  Placed placed{&space.geometry(other), cast<double>(pose.position) - cast<double>(origin), pose.rotation};
  if (placed.geometry->form == Form::Surface)
    return dot(support(place(FacetMover(placed).facet(index).corner), direction), direction);
  if (placed.geometry->has_children()) placed = placed.child(index);
  if (placed.geometry == nullptr || placed.geometry->form != Form::Convex || placed.is_plane()) return infinity;
  const Part part = placed.part();
  return dot(support(part, direction), direction) + part.radius;
}

bool is_hidden_from(const Dynamics& dynamics, uint32_t contact, int mover) {
  const Space& space = dynamics.space;
  const uint32_t* colliders = space.pair(dynamics.contacts.record(contact).pair).collider;
  const float slop = min(space.extent(colliders[0]).margin, space.extent(colliders[1]).margin) / 4;
  // A loose body that is round or tumbling stays flush with nothing.
  const uint32_t body = dynamics.contacts.entry(contact).body[1 - mover];
  const Extent& extent = space.extent(colliders[1 - mover]);
  const bool tumbles = length(space.motion(body).spin) * extent.max_extent * space.time_step() > slop;
  if (space.is_dynamic(body) && (tumbles || extent.max_extent == 0)) return false;
  const Approach edge(dynamics, contact, mover);
  if (!is_closing(dynamics, edge.gap, edge.closing, slop) || edge.gap < -slop) return false;
  const float time = max(edge.gap, 0.0f) / edge.closing;
  const auto is_on_face = [&](uint32_t index) { return dynamics.contacts.record(index).kind == ContactKind::OnFace; };
  const auto is_flush = [&](uint32_t index, const Approach& face) {
    return abs(top_of(dynamics, index, mover, face.normal) - face.level) <= slop;
  };

  bool hidden = false;
  space.for_pairs(colliders[mover], [&](uint32_t pair, int side) {
    dynamics.for_contacts(pair, [&](uint32_t other) {
      if (hidden || other == contact || !is_on_face(other) || dynamics.contacts.entry(other).disabled != 0) return;
      const Approach face(dynamics, other, side);
      // A face that bears the mover only later hides nothing, and one that it leaves only until then.
      if (face.gap - face.closing * time > slop) return;
      if (is_on_face(contact) && dot(face.normal, edge.normal) > same_normal) return;
      if (!is_flush(contact, face)) return;
      // Each of two faces may be the seam of the other, and then the narrow phase knows best.
      hidden = !is_on_face(contact) || abs(top_of(dynamics, other, side, edge.normal) - edge.level) > slop ||
               dynamics.contacts.impulses(other).total_normal > 0 || face.gap - face.closing * time < -slop;
    });
  });
  return hidden;
}

}  // namespace

bool lies_in_seam(const Dynamics& dynamics, uint32_t contact) {
  if (dynamics.contacts.impulses(contact).total_normal > 0) return false;
  if (dynamics.contacts.record(contact).kind == ContactKind::Foreseen) return false;
  return is_hidden_from(dynamics, contact, 1) ||
         (dynamics.space.is_dynamic(dynamics.contacts.entry(contact).body[0]) && is_hidden_from(dynamics, contact, 0));
}

}  // namespace tumble::core::TUMBLE_DIM
