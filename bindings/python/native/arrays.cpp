// Reading and driving many bodies at once. Results are NumPy's structured arrays, over memory that the engine filled.
#include <nanobind/ndarray.h>

#include "records.hpp"

namespace tumble::bindings::python {
namespace {

template <int D>
using Rows = nb::ndarray<const double, nb::shape<-1, D>, nb::device::cpu>;

/// The rows' fields lie as in C, which tumble/_arrays.py describes to NumPy.
template <class Row>
nb::object to_array(std::vector<Row> rows, nb::handle module, const char* layout) {
  // NumPy wants an address even for no rows.
  rows.reserve(1);
  auto* kept = new std::vector<Row>(std::move(rows));
  const nb::capsule owner(kept, [](void* all) noexcept { delete static_cast<std::vector<Row>*>(all); });
  nb::ndarray<nb::numpy, uint8_t> bytes(kept->data(), {kept->size() * sizeof(Row)}, owner);
  return bytes.cast().attr("view")(module.attr("_rows")[layout]);
}

template <int D>
struct Arrays {
  using Bodies = std::vector<Body<D>>;

  struct PoseRow {
    Id body;
    uint64_t user_data;
    Pose<D> pose;
  };
  struct VelocityRow {
    Id body;
    Vec<D> velocity;
    Angular<D> angular_velocity;
  };
  struct HitRow {
    Id body = 0, collider = 0;
    uint64_t user_data = 0;
    Position<D> point;
    Vec<D> normal;
    float distance = 0;
    bool hit = false;
  };
  struct PairRow {
    std::array<char32_t, 5> phase;
    Id a, b, body_a, body_b;
  };
  struct ContactRow {
    PairRow pair;
    Position<D> point;
    Vec<D> normal;
    float approach_speed, impulse;
  };

  struct MeshRow {
    Vec<D> position, normal;
  };

  struct ParticleRow {
    uint64_t tag;
    Vec<D> position, velocity;
    std::array<float, 4> color;
  };

  static inline nb::handle module;

  static Bodies chosen(Call& call, nb::handle self, nb::handle given) {
    const BasicWorld<D>& world = held<BasicWorld<D>>(call, "self", self);
    if (given.is_none()) return world.bodies();
    Bodies bodies = argument<Bodies>(call, "bodies", given);
    for (size_t i = 0; i < bodies.size(); ++i) {
      if (!bodies[i] || HandleAccess::link(bodies[i]) != call.host()->link)
        raise("StaleError", "bodies[" + std::to_string(i) + "] is not in this world");
    }
    return bodies;
  }

  static nb::object rows_of(const std::vector<BodyPose<D>>& poses) {
    std::vector<PoseRow> rows;
    rows.reserve(poses.size());
    for (const BodyPose<D>& one : poses) rows.push_back({one.body.id(), one.user_data, one.pose});
    return to_array(std::move(rows), module, "pose");
  }

  static nb::object poses(nb::handle self, nb::handle bodies, bool interpolated) {
    Call call;
    if (bodies.is_none()) return rows_of(bindings::poses(held<BasicWorld<D>>(call, "self", self), interpolated));
    std::vector<BodyPose<D>> poses;
    for (const Body<D>& body : chosen(call, self, bodies))
      poses.push_back({body, body.user_data(), interpolated ? body.interpolated_pose() : body.pose()});
    return rows_of(poses);
  }

  static nb::object moved_poses(nb::handle self, bool interpolated) {
    Call call;
    return rows_of(bindings::moved_poses(held<World<D>>(call, "self", self), interpolated));
  }

  static nb::object velocities(nb::handle self, nb::handle bodies) {
    Call call;
    std::vector<VelocityRow> rows;
    for (const Body<D>& body : chosen(call, self, bodies))
      rows.push_back({body.id(), body.velocity(), body.angular_velocity()});
    return to_array(std::move(rows), module, "velocity");
  }

  template <class Vector>
  static Vector row_of(const Rows<D>& rows, size_t row) {
    Vector vector;
    for (int axis = 0; axis < D; ++axis) vector[axis] = decltype(vector.x)(rows(row, axis));
    return vector;
  }

  static void apply_forces(nb::handle self, nb::handle given, const Rows<D>& forces) {
    Call call;
    const Bodies bodies = chosen(call, self, given);
    if (forces.shape(0) != bodies.size()) raise("BadValueError", "there must be a force for each body");
    for (size_t i = 0; i < bodies.size(); ++i) {
      if (!std::isfinite(length_squared(row_of<Vec<D>>(forces, i))))
        raise("BadValueError", "forces[" + std::to_string(i) + "] is not finite, or too large");
    }
    for (size_t i = 0; i < bodies.size(); ++i) bodies[i].apply_force(row_of<Vec<D>>(forces, i));
    call.check();
  }

  static nb::object cast_rays(nb::handle self, const Rows<D>& origins, const Rows<D>& directions, float max_distance,
                              nb::handle given, const nb::kwargs& keywords) {
    Call call;
    const BasicWorld<D>& world = held<BasicWorld<D>>(call, "self", self);
    const auto filter = options<QueryFilter<D>>(call, "filter", given, keywords, {});
    std::vector<HitRow> rows(std::min(origins.shape(0), directions.shape(0)), {.distance = max_distance});
    without_lock([&] {
      std::vector<Ray<D>> rays(rows.size());
      for (size_t i = 0; i < rays.size(); ++i)
        rays[i] = {row_of<Position<D>>(origins, i), row_of<Vec<D>>(directions, i), max_distance};
      size_t i = 0;
      for (const std::optional<Hit<D>>& hit : bindings::cast_rays<D>(world, rays, filter)) {
        if (hit)
          rows[i] = {
              hit->body.id(), hit->collider.id(), hit->body.user_data(), hit->point, hit->normal, hit->distance, true};
        ++i;
      }
    })();
    call.check();
    return to_array(std::move(rows), module, "hit");
  }

  static PairRow pair_of(const PairEvent<D>& event) {
    constexpr std::array<char32_t, 5> names[] = {{'b', 'e', 'g', 'i', 'n'}, {'s', 't', 'a', 'y'}, {'e', 'n', 'd'}};
    return {names[size_t(event.phase)], event.a.id(), event.b.id(), event.body_a.id(), event.body_b.id()};
  }

  static nb::object contact_events(nb::handle self) {
    Call call;
    std::vector<ContactRow> rows;
    for (const ContactEvent<D>& event : held<BasicWorld<D>>(call, "self", self).events().contacts)
      rows.push_back({pair_of(event), event.point, event.normal, event.approach_speed, event.impulse});
    return to_array(std::move(rows), module, "contact");
  }

  static nb::object sensor_events(nb::handle self) {
    Call call;
    std::vector<PairRow> rows;
    for (const SensorEvent<D>& event : held<BasicWorld<D>>(call, "self", self).events().sensors)
      rows.push_back(pair_of(event));
    return to_array(std::move(rows), module, "pair");
  }

  /// Copies, since an array may outlive its world.
  static nb::object mesh(nb::handle self, nb::handle origin) {
    Call call;
    const SoftBody<D> soft = receiver<SoftBody<D>>(call, self, false);
    const Position<D> from = origin.is_none() ? Position<D>{} : argument<Position<D>>(call, "origin", origin);
    std::vector<MeshRow> rows;
    run(call, [&] {
      const List<Vec<D>> vertices = soft.vertices(from), normals = soft.normals();
      for (size_t i = 0; i < vertices.size(); ++i) rows.push_back({vertices[i], normals[i]});
    });
    return to_array(std::move(rows), module, "mesh");
  }

  static nb::object particles(nb::handle self, nb::handle origin) {
    Call call;
    const Liquid<D> liquid = receiver<Liquid<D>>(call, self, false);
    const Position<D> from = origin.is_none() ? Position<D>{} : argument<Position<D>>(call, "origin", origin);
    std::vector<ParticleRow> rows;
    run(call, [&] {
      const List<Vec<D>> vertices = liquid.vertices(from);
      const std::vector<Vec<D>> speeds = liquid.velocities();
      const std::vector<uint64_t> tags = liquid.tags();
      const List<float> colors = liquid.colors();
      for (size_t i = 0; i < vertices.size(); ++i)
        rows.push_back({tags[i],
                        vertices[i],
                        speeds[i],
                        {colors[4 * i], colors[4 * i + 1], colors[4 * i + 2], colors[4 * i + 3]}});
    });
    return to_array(std::move(rows), module, "particle");
  }
};

}  // namespace

template <int D>
void add_arrays(nb::handle module) {
  using namespace nb::literals;
  using Own = Arrays<D>;
  Own::module = module.inc_ref();
  const nb::object basic = module.attr("BasicWorld");
  const nb::is_method method;
  add_function(basic, "poses", "", &Own::poses, method, "bodies"_a = nb::none(), "interpolated"_a = false);
  add_function(module.attr("World"), "moved_poses", "", &Own::moved_poses, method, "interpolated"_a = false);
  add_function(basic, "velocities", "", &Own::velocities, method, "bodies"_a = nb::none());
  add_function(basic, "contact_events", "", &Own::contact_events, method);
  add_function(basic, "sensor_events", "", &Own::sensor_events, method);
  add_function(module.attr("SoftBody"), "mesh", "", &Own::mesh, method, "origin"_a = nb::none());
  add_function(module.attr("Liquid"), "particles", "", &Own::particles, method, "origin"_a = nb::none());
  add_function(basic, "_apply_forces", "", &Own::apply_forces, method);
  add_function(basic, "_cast_rays", "", &Own::cast_rays, method, "origins"_a, "directions"_a, "max_distance"_a,
               "filter"_a.none(), "fields"_a);
}
template void add_arrays<2>(nb::handle module);
template void add_arrays<3>(nb::handle module);

}  // namespace tumble::bindings::python
