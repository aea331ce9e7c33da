// Drawing a simulated world: sleep, islands, fluids, wheels, contacts and motion.
#include <iterator>

#include "base/disjoint_sets.hpp"
#include "base/own_color.hpp"
#include "base/sort.hpp"
#include "extras/drawing.hpp"

namespace tumble::nd {

using namespace drawing;

namespace {

/// The groups of dynamic bodies that touch or are joined.
template <int D>
class IslandColors {
 public:
  explicit IslandColors(const World<D>& world) : bodies_(world.bodies()) {
    std::erase_if(bodies_, [](const Body<D>& body) { return body.type() != BodyType::Dynamic || !body.enabled(); });
    core::sort_items(bodies_);
    for (size_t i = 0; i < bodies_.size(); ++i) islands_.add();
    for (const Body<D>& body : bodies_) {
      for (const ContactEvent<D>& contact : body.contacts()) join(body, contact.body_b);
    }
    for (const Joint<D>& joint : world.joints()) join(joint.a(), joint.b());
  }

  Color of(const Body<D>& body) {
    static constexpr Color colors[] = {{226, 124, 104}, {104, 164, 220}, {232, 190, 96},  {124, 188, 132},
                                       {176, 136, 208}, {96, 192, 196},  {220, 140, 180}, {168, 176, 96}};
    return colors[islands_.find(index_of(body)) % std::size(colors)];
  }

 private:
  [[nodiscard]] uint32_t index_of(const Body<D>& body) const {
    const auto found = std::lower_bound(bodies_.begin(), bodies_.end(), body);
    return uint32_t((found != bodies_.end() && *found == body ? found : bodies_.end()) - bodies_.begin());
  }
  void join(const Body<D>& a, const Body<D>& b) {
    const uint32_t index_a = index_of(a), index_b = index_of(b);
    if (std::max(index_a, index_b) < bodies_.size()) islands_.join(index_a, index_b);
  }

  std::vector<Body<D>> bodies_;
  core::DisjointSets islands_;
};

template <int D>
void draw_colliders(const World<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options) {
  std::optional<IslandColors<D>> islands;
  if (options.islands) islands.emplace(world);
  DrawOptions<D> by_state = options;
  by_state.recolor = [&](const Collider<D>& collider, Color color) {
    const Body<D> body = collider.body();
    if (body.type() == BodyType::Dynamic && !collider.sensor()) {
      const std::optional<Color> own = core::own_color(collider.shape());
      if (islands)
        color = islands->of(body);
      else if (own)
        color = *own;
      else if (!body.awake())
        color = options.palette.sleeping_body;
    }
    return options.recolor ? options.recolor(collider, color) : color;
  };
  debug_draw(static_cast<const BasicWorld<D>&>(world), drawer, by_state);
}

template <int D>
void draw_wheels(const World<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options) {
  for (const Vehicle<D>& vehicle : world.vehicles()) {
    const VehicleOptions<D> made = vehicle.options();
    for (int i = 0; i < vehicle.wheel_count() && made.chassis.enabled(); ++i) {
      const float radius = *made.wheels[i].radius, width = *made.wheels[i].width;
      const Pose<D> pose = drawn_pose(made.chassis, options) * vehicle.wheel(i).local_pose;
      if (!in_view(options, {pose.position, pose.position}, 2 * radius)) continue;
      if constexpr (D == 3) {
        const LocalPose<D> on_axle{{}, rotation_between(Vec<D>{0, 1}, cross(*made.local_up, *made.local_forward))};
        drawer.shape(Shape<D>::cylinder(radius, width), pose * on_axle, options.palette.wheel);
      } else {
        const LocalPose<D> ahead{{}, rotation_between(Vec<D>{1, 0}, *made.local_forward)};
        drawer.shape(Shape<D>::box({2 * radius, width}), pose * ahead, options.palette.wheel);
      }
    }
  }
}

template <int D>
void draw_fluids(const World<D>& world, Drawer<D>& drawer, const DrawOptions<D>& options) {
  const Vec<D> up = normalized(world.options().up);
  for (const Force<D>& force : world.forces()) {
    const ForceOptions<D> fluid = force.options();
    if (fluid.type != ForceType::Buoyancy || !fluid.enabled) continue;
    const double level = world.options().pixels_per_meter ? -fluid.level : fluid.level;
    if (!fluid.region) {
      const Pose<D> surface{Position<D>() + up * float(level), rotation_between(Vec<D>{0, 1}, up)};
      draw_plane(world, drawer, options, surface, options.palette.fluid);
      continue;
    }
    // A pool is its region, cut to the view and, where up is along an axis, to the surface.
    Bounds<D> pool = *fluid.region;
    const Bounds<D> shown = options.view ? *options.view : visible_bounds(world);
    for (int axis = 0; axis < D; ++axis) {
      pool.min[axis] = std::max({pool.min[axis], shown.min[axis], up[axis] == -1 ? -level : -infinity});
      pool.max[axis] = std::min({pool.max[axis], shown.max[axis], up[axis] == 1 ? level : infinity});
    }
    if (const Shape<D> box = Shape<D>::box(pool.max - pool.min))
      drawer.shape(box, {middle(pool)}, options.palette.fluid);
  }
}

template <int D>
void draw_contacts(const Body<D>& body, Drawer<D>& drawer, const DrawOptions<D>& options, float fall_per_step) {
  const float mark = *options.mark_size;
  for (const ContactEvent<D>& contact : body.contacts()) {
    const bool shared = contact.body_b.type() == BodyType::Dynamic;
    if ((shared && contact.body_b < body) || !in_view(options, {contact.point, contact.point}, mark)) continue;
    for (int i = 0; i < contact.point_count; ++i) {
      const Position<D>& at = contact.points[i].position;
      if (options.contact_points) drawer.point(at, options.palette.contact);
      if (options.contact_normals) drawer.arrow(at, at - contact.normal * mark, options.palette.vector);
    }
    if (options.contact_impulses) {
      const float weight = std::min(body.mass(), shared ? contact.body_b.mass() : infinity) * fall_per_step;
      const Vec<D> impulse = contact.normal * contact.impulse + contact.friction_impulse;
      drawer.arrow(contact.point, contact.point - impulse * (mark / weight), options.palette.contact);
    }
  }
}

template <int D>
void draw_motion(const Body<D>& body, Drawer<D>& drawer, const DrawOptions<D>& options) {
  const Pose<D> pose = drawn_pose(body, options);
  const Position<D> center = pose.world_point(body.local_center_of_mass());
  if (options.velocities) drawer.arrow(center, center + body.velocity() / 4, options.palette.vector);
  if (!options.centers_of_mass || body.type() != BodyType::Dynamic) return;
  const Color axis_colors[] = {options.palette.contact, options.palette.limit, options.palette.vector};
  for (int axis = 0; axis < D; ++axis) {
    Vec<D> local;
    local[axis] = *options.mark_size;
    drawer.segment(center, center + pose.world_vector(local), axis_colors[axis]);
  }
  drawer.point(center, options.palette.joint);
}

}  // namespace

template <int D>
void debug_draw(const World<D>& world, Drawer<D>& drawer, const DrawOptions<D>& given) {
  const WorldOptions<D> settings = world.options();
  DrawOptions<D> options = given;
  if (!options.mark_size) options.mark_size = 0.3f * settings.units_per_meter;

  draw_colliders(world, drawer, options);
  if (options.shapes) draw_wheels(world, drawer, options);
  if (options.fluids) draw_fluids(world, drawer, options);
  if (options.joints || options.joint_limits) {
    for (const Joint<D>& joint : world.joints()) draw_joint(joint, drawer, options);
  }

  const bool contacts = options.contact_points || options.contact_normals || options.contact_impulses;
  if (!contacts && !options.centers_of_mass && !options.velocities) return;
  const float gravity = world.gravity() == Vec<D>() ? 9.81f * settings.units_per_meter : length(world.gravity());
  for (const Body<D>& body : world.bodies()) {
    if (body.type() == BodyType::Static || !body.enabled() || !in_view(options, body.bounds())) continue;
    if (contacts && body.type() == BodyType::Dynamic)
      draw_contacts(body, drawer, options, gravity * float(settings.time_step));
    draw_motion(body, drawer, options);
  }
}

template void debug_draw(const World<dim>&, Drawer<dim>&, const DrawOptions<dim>&);

}  // namespace tumble::nd
