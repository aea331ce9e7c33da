#include "dynamics/solver/contacts/loads_at_rest.hpp"

#include "dynamics/solver/ladder.hpp"
#include "dynamics/solver/settings.hpp"

namespace tumble::core::TUMBLE_DIM {

void guess_loads_at_rest(Dynamics& dynamics) {
  const Space& space = dynamics.space;
  for (const ContactEntry& entry : dynamics.contacts.active()) {
    const auto rests = [&](uint32_t body) {
      return !space.is_dynamic(body) ||
             (dynamics.awake.idle_time(body) > 0 && dynamics.bodies.effort(body).direct == 0);
    };
    if (!rests(entry.body[0]) || !rests(entry.body[1])) continue;
    const SolverSettings settings = settings_at(dynamics.bodies.effort(entry.body[1]).level, dynamics);
    const Contact& contact = dynamics.contacts.manifold(entry.id);
    const Placement &a = space.motion(entry.body[0]).at, &b = space.motion(entry.body[1]).at;
    const Vec offset = offset_between(a, b), normal = contact_normal(contact, a, offset);
    const auto response_at = [&](uint32_t body, const Vec& arm) {
      if (!space.is_dynamic(body)) return 0.0f;
      const Response& response = dynamics.bodies.response(body);
      const auto root = InertiaRootOf<float>::of(response.spin, space.motion(body).at.rotation);
      return dot(response.inverse_mass * normal, normal) + length_squared(root.scaled_axis(cross(arm, normal)));
    };
    for (int i = 0; i < entry.point_count; ++i) {
      const Vec arm = b.rotation * contact.points[i].anchor;
      const float depth = (contact.plane - dot(offset, normal)) + (contact.points[i].offset - dot(arm, normal));
      const float response = response_at(entry.body[0], offset + arm) + response_at(entry.body[1], arm);
      const float speed = clamp(depth, 0, settings.max_push_speed / settings.contact_softness.bias_rate) /
                          settings.contact_softness.give;
      dynamics.contacts.write_impulses().edit(entry.id).normal[i] =
          speed * reciprocal_or_zero(response) * settings.store_scale;
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
