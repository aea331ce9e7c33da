// Drawing a joint: its anchors, what lies between them, and its limits.
#include "extras/drawing.hpp"

namespace tumble::nd::drawing {
namespace {

template <int D>
Vec<D> unit(int axis) {
  Vec<D> result;
  result[axis] = 1;
  return result;
}

template <int D>
class JointPicture {
 public:
  JointPicture(const Joint<D>& joint, Drawer<D>& drawer, const DrawOptions<D>& options)
      : drawer_(drawer),
        options_(options),
        joint_(joint.options()),
        a_(as_drawn(joint_.a, joint.pose_a())),
        b_(as_drawn(joint_.b, joint.pose_b())),
        mark_(*options.mark_size) {}

  void draw() {
    if (!joint_.b.enabled() || (joint_.a && !joint_.a.enabled())) return;
    Bounds<D> box{a_.position, a_.position};
    for (const Position<D>& point : {b_.position, joint_.pulley_a.value_or(a_.position),
                                     joint_.pulley_b.value_or(a_.position), joint_.b.position()})
      grow(box, point);
    for (const Vec<D>& point : joint_.path) grow(box, a_.world_point(point));
    if (!in_view(options_, box, 4 * mark_)) return;
    if (options_.joints) draw_link();
    if (options_.joint_limits) draw_limits();
  }

 private:
  [[nodiscard]] Pose<D> as_drawn(const Body<D>& body, const Pose<D>& frame) const {
    if (!body || !options_.interpolated) return frame;
    return body.interpolated_pose() *
           LocalPose<D>{body.pose().local_point(frame.position), inverse(body.rotation()) * frame.rotation};
  }

  void line(const Position<D>& from, const Position<D>& to) { drawer_.segment(from, to, options_.palette.joint); }

  void coil(const Position<D>& from, const Position<D>& to) {
    constexpr int bends = 14;
    const Vec<D> along = to - from, side = across(along) * (0.4f * mark_);
    Position<D> last = from;
    for (int i = 0; i <= bends; ++i) {
      const float swing = i == 0 || i == bends ? 0 : i % 2 == 0 ? 1 : -1;
      const Position<D> next = from + (along * (0.1f + 0.8f * float(i) / bends) + side * swing);
      line(last, next);
      last = next;
    }
    line(last, to);
  }

  void draw_link() {
    using enum JointType;
    const JointType type = joint_.type;
    if (type == RotarySpring || type == RotaryLimit || type == Ratchet || type == Gear || type == Motor) {
      // These have no anchors: a ring marks each body that they turn.
      for (const Body<D>& body : {joint_.a, joint_.b}) {
        if (!body || body.type() == BodyType::Static) continue;
        const Rotation<D> about_axis = rotation_between(unit<D>(D - 1), unit<D>(D == 2 ? 1 : 0));
        drawer_.circle({drawn_pose(body, options_).position, a_.rotation * about_axis}, mark_ / 2,
                       options_.palette.joint);
      }
      return;
    }
    if (type == Path) {
      const size_t count = joint_.path.size();
      for (size_t i = 0; i + (joint_.path_loop ? 0 : 1) < count; ++i)
        line(a_.world_point(joint_.path[i]), a_.world_point(joint_.path[(i + 1) % count]));
      return drawer_.point(b_.position, options_.palette.joint);
    }
    // One that holds nothing has nothing to show.
    if (type == SixAxis && joint_.linear == joint_.angular && joint_.linear == std::array<JointAxis, 3>{}) return;
    if (type == Pulley) {
      line(a_.position, *joint_.pulley_a);
      line(*joint_.pulley_a, *joint_.pulley_b);
      line(*joint_.pulley_b, b_.position);
    } else if (type == Spring || (joint_.spring && (type == Distance || type == Slider))) {
      coil(a_.position, b_.position);
    } else if (type == Groove) {
      range(a_.world_vector({1, 0}), joint_.limits, options_.palette.joint);
    } else {
      line(a_.position, b_.position);
    }
    // An arm shows what holds a body that does not reach its anchor.
    if (type == Hinge || type == Ball || type == Fixed) {
      if (const Position<D> origin = drawn_pose(joint_.b, options_).position; !reaches(joint_.b, b_.position))
        line(origin, b_.position);
    }
    if (type != Groove) drawer_.point(a_.position, options_.palette.joint);
    drawer_.point(b_.position, options_.palette.joint);
  }

  [[nodiscard]] bool reaches(const Body<D>& body, const Position<D>& point) const {
    const Bounds<D> box = body.bounds();
    for (int axis = 0; axis < D; ++axis) {
      if (point[axis] < box.min[axis] - mark_ || point[axis] > box.max[axis] + mark_) return false;
    }
    return true;
  }

  /// Offsets from a's anchor, with a tick at each end that is not open.
  void range(const Vec<D>& direction, const std::optional<JointLimits>& limits, Color color) {
    if (!limits) return;
    const Vec<D> tick = across(direction) * (mark_ / 3);
    const auto end = [&](float limit, float open) {
      if (!std::isfinite(limit)) return a_.position + direction * (dot(b_.position - a_.position, direction) + open);
      const Position<D> at = a_.position + direction * limit;
      drawer_.segment(at - tick, at + tick, color);
      return at;
    };
    const Position<D> lower = end(limits->lower, -mark_), upper = end(limits->upper, mark_);
    drawer_.segment(lower, upper, color);
  }

  /// Angles about one axis of a's frame, and a hand where b is.
  void sector(int axis, const std::optional<JointLimits>& limits) {
    if (!limits || !(std::isfinite(limits->lower) || std::isfinite(limits->upper))) return;
    const Vec<D> x = unit<D>(D == 2 ? 0 : (axis + 1) % 3) * (2 * mark_);
    const Vec<D> y = unit<D>(D == 2 ? 1 : (axis + 2) % 3) * (2 * mark_);
    const float lower = std::isfinite(limits->lower) ? limits->lower : limits->upper - pi / 2;
    const float span = std::isfinite(limits->upper) ? std::min(limits->upper - lower, 2 * pi) : pi / 2;
    constexpr int steps = 16;
    Position<D> last = b_.position;
    for (int i = 0; i <= steps; ++i) {
      const Vec<2> turn = spoke<2>(lower + span * float(i) / steps);
      const Position<D> next = b_.position + a_.world_vector(x * turn.x + y * turn.y);
      drawer_.segment(last, next, options_.palette.limit);
      last = next;
    }
    drawer_.segment(last, b_.position, options_.palette.limit);
    line(b_.position, b_.world_point(x));
  }

  void cone(float about_y, float about_z) {
    constexpr int steps = 24;
    const auto rim = [&](int i) {
      const Vec<2> swing = spoke<2>(2 * pi * float(i) / steps) * Vec<2>{about_z, about_y};
      const Vec<2> tilt = spoke<2>(length(swing)) * (2 * mark_), lean = normalized(swing) * tilt.y;
      return a_.world_point(unit<D>(0) * tilt.x + unit<D>(1) * lean.x + unit<D>(D - 1) * lean.y);
    };
    for (int i = 0; i < steps; ++i) {
      drawer_.segment(rim(i), rim(i + 1), options_.palette.limit);
      if (i % (steps / 4) == 0) drawer_.segment(a_.position, rim(i), options_.palette.limit);
    }
    line(b_.position, b_.world_point({2 * mark_, 0}));
  }

  void draw_limits() {
    const Color color = options_.palette.limit;
    switch (joint_.type) {
      case JointType::Slider: return range(a_.world_vector({1, 0}), joint_.limits, color);
      case JointType::Distance:
      case JointType::Spring: return range(normalized(b_.position - a_.position), joint_.limits, color);
      case JointType::Wheel: return range(a_.world_vector(*joint_.suspension_axis), joint_.limits, color);
      case JointType::Ball:
        if (joint_.cone) cone(*joint_.cone, joint_.cone_z.value_or(*joint_.cone));
        return sector(0, joint_.twist);
      case JointType::SixAxis:
        for (int axis = 0; axis < D; ++axis) {
          range(a_.world_vector(unit<D>(axis)), joint_.linear[axis].limits, color);
          sector(axis, joint_.angular[axis].limits);
        }
        return;
      case JointType::Groove:
      case JointType::Path:
      case JointType::Pulley: return;
      default: return sector(0, joint_.limits);
    }
  }

  Drawer<D>& drawer_;
  const DrawOptions<D>& options_;
  JointOptions<D> joint_;
  Pose<D> a_, b_;
  float mark_;
};

}  // namespace

template <int D>
void draw_joint(const Joint<D>& joint, Drawer<D>& drawer, const DrawOptions<D>& options) {
  JointPicture<D>(joint, drawer, options).draw();
}

template void draw_joint(const Joint<dim>&, Drawer<dim>&, const DrawOptions<dim>&);

}  // namespace tumble::nd::drawing
