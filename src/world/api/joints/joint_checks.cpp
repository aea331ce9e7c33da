// Which options each type of joint takes, and what values they may have.
#include "world/api/joints/joint_options.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

enum Takes : uint32_t {
  Anchors = 1 << 0,
  SlideAxis = 1 << 1,
  TurnAxis = 1 << 2,
  StartAngle = 1 << 3,
  Limits = 1 << 4,
  Motor = 1 << 5,
  Spring = 1 << 6,
  Rest = 1 << 7,
  Torque = 1 << 8,
  Length = 1 << 9,
  Ratio = 1 << 10,
  Phased = 1 << 11,
  Drives = Limits | Motor | Spring | Rest,
  Turns = TurnAxis | StartAngle | Torque,
};

struct TypeInfo {
  const char* name;
  uint32_t takes;
};

/// In the order of JointType.
constexpr TypeInfo types[] = {{"hinge", Anchors | Turns | Drives},
                              {"ball", Anchors | Turns | Motor | Spring | Rest},
                              {"fixed", Anchors | Torque | Spring},
                              {"slider", Anchors | SlideAxis | Torque | Drives},
                              {"groove", Anchors | Drives},
                              {"distance", Anchors | Length | Drives},
                              {"spring", Anchors | Drives},
                              {"rotary spring", Turns | Drives},
                              {"rotary limit", Turns | Drives},
                              {"ratchet", Turns | Phased},
                              {"gear", Turns | Ratio | Phased},
                              {"motor", Turns | Drives},
                              {"wheel", Anchors | Turns | Drives},
                              {"target", Anchors | Spring},
                              {"pulley", Anchors | Length | Ratio | Drives},
                              {"six-axis", Anchors | SlideAxis | Turns},
                              {"path", Anchors | Torque | Drives},
                              {"rack and pinion", Anchors | Turns | Ratio | Phased}};
static_assert(std::size(types) == size_t(JointType::RackAndPinion) + 1);

class Checker {
 public:
  Checker(const Call& call, const JointOptions& options)
      : call_(call), given_(options), framed_(options.frame_a || options.frame_b) {}

  [[nodiscard]] bool meanings() const {
    const JointOptions& o = given_;
    const std::array<JointAxis, 3> free_axes{};
    return allows("anchor", o.anchor, takes(Anchors) && !is(JointType::Groove) && !is(JointType::Path)) &&
           allows("anchor_a", o.anchor_a, (takes(Anchors) && !is(JointType::Groove)) || framed_) &&
           allows("anchor_b", o.anchor_b, takes(Anchors)) &&
           allows("axis", o.axis, takes(SlideAxis) || (dim == 3 && takes(TurnAxis))) &&
           allows("axis_b", o.axis_b, dim == 3 && is(JointType::Gear)) &&
           allows("suspension_axis", o.suspension_axis, is(JointType::Wheel)) &&
           allows("from", o.from, is(JointType::Groove)) && allows("to", o.to, is(JointType::Groove)) &&
           allows("start_angle", o.start_angle, takes(StartAngle)) && allows("limits", o.limits, takes(Limits)) &&
           allows("motor", o.motor, takes(Motor)) && allows("a spring", o.spring, takes(Spring)) &&
           allows("a spring's rest", o.spring && o.spring->rest, takes(Rest)) &&
           allows("slack", o.spring && o.spring->slack, takes(Rest) && !o.orientation) &&
           allows("cone", o.cone, is(JointType::Ball)) && allows("twist", o.twist, is(JointType::Ball)) &&
           allows("lock_rotation", !o.lock_rotation, is(JointType::Slider) || is(JointType::Path)) &&
           allows("cone_z", o.cone_z, is(JointType::Ball)) &&
           allows("orientation", o.orientation || o.orientation_speed != Angular{}, is(JointType::Ball)) &&
           allows("rack_axis", o.rack_axis, is(JointType::RackAndPinion)) &&
           allows("path", !o.path.empty() || o.path_loop, is(JointType::Path)) &&
           allows("path_normals", !o.path_normals.empty(), dim == 3 && is(JointType::Path)) &&
           allows("length", o.length, takes(Length)) && allows("ratio", o.ratio, takes(Ratio)) &&
           allows("phase", o.phase, takes(Phased)) && allows("step", o.step, is(JointType::Ratchet)) &&
           allows("pulley_a", o.pulley_a, is(JointType::Pulley)) &&
           allows("pulley_b", o.pulley_b, is(JointType::Pulley)) &&
           allows("linear", o.linear != free_axes, is(JointType::SixAxis)) &&
           allows("angular", o.angular != free_axes, is(JointType::SixAxis)) &&
           allows("max_torque", o.max_torque != infinity, takes(Torque)) &&
           allows("break_torque", o.break_torque != infinity, takes(Torque));
  }

  [[nodiscard]] bool combinations() const {
    const JointOptions& o = given_;
    const bool by_ends = is(JointType::Groove) && !framed_;
    return needs("a spring", o.spring, is(JointType::Spring) || is(JointType::RotarySpring) || is(JointType::Target)) &&
           needs("limits", o.limits, is(JointType::RotaryLimit) || (is(JointType::Groove) && framed_)) &&
           needs("motor", o.motor, is(JointType::Motor)) && needs("step", o.step, is(JointType::Ratchet)) &&
           needs("pulley_a", o.pulley_a, is(JointType::Pulley)) &&
           needs("pulley_b", o.pulley_b, is(JointType::Pulley)) && needs("from", o.from, by_ends) &&
           needs("to", o.to, by_ends) &&
           call_.require(!o.cone_z || o.cone.value_or(0) >= 0.01f, "cone_z needs a cone of at least 0.01") &&
           call_.require(!o.orientation || !((o.motor && o.motor->position) || (o.spring && o.spring->rest)),
                         "orientation cannot be given with a motor's position or a spring's rest") &&
           call_.require(
               dim == 3 || (o.linear[2] == JointAxis{} && o.angular[1] == JointAxis{} && o.angular[2] == JointAxis{}),
               "in 2D there are two linear axes and one angular") &&
           call_.require(!by_ends || !o.limits, "limits cannot be given with a groove's ends") &&
           call_.require(!o.anchor || !(o.anchor_a || o.anchor_b),
                         "anchor cannot be given with anchor_a or anchor_b") &&
           call_.require(!framed_ || !(o.anchor || o.anchor_b || o.axis || o.axis_b || o.from || o.to ||
                                       (o.anchor_a && o.a.id() != 0)),
                         "frames cannot be given with anchors or axes") &&
           call_.require(!o.length || !(o.limits || (is(JointType::Distance) && (o.motor || o.spring))),
                         "length cannot be given with limits, nor for a rod with a motor or a spring") &&
           call_.require(!is(JointType::Fixed) || !o.spring || o.spring->hertz > 0,
                         "a fixed joint's spring must be given in hertz, since it both moves and turns");
  }

  [[nodiscard]] bool values() const {
    const JointOptions& o = given_;
    const bool on_length = spans_anchors(o.type);
    return accepts_fields(call_, detail::joint_state, o) && accepts_fields(call_, detail::joint_settings, o) &&
           (!o.from || call_.require(length_squared(*o.to - *o.from) > 1e-30f, "from and to are the same point")) &&
           (!on_length || !o.limits || call_.require(o.limits->upper > 0, "limits must allow a positive length")) &&
           (!on_length || !o.spring || call_.not_negative("rest_length", o.spring->rest.value_or(0))) &&
           (!o.ratio || !on_length || call_.positive("ratio", *o.ratio)) &&
           (!o.step || call_.require(abs(*o.step) >= 1e-4f, "step must be at least 0.0001 either way"));
  }

 private:
  [[nodiscard]] bool is(JointType type) const { return given_.type == type; }
  [[nodiscard]] const TypeInfo& info() const { return types[size_t(given_.type)]; }
  [[nodiscard]] bool takes(Takes option) const { return (info().takes & option) != 0; }
  [[nodiscard]] std::string whose() const { return std::string("a ") + info().name + " joint"; }

  template <class Option>
  bool allows(const char* what, const Option& option, bool meant) const {
    return !option || meant || call_.require(false, what, "has no meaning for " + whose());
  }
  template <class Option>
  bool needs(const char* what, const Option& option, bool needed) const {
    return option || !needed || call_.require(false, whose() + " needs", what);
  }

  const Call& call_;
  const JointOptions& given_;
  bool framed_;
};

}  // namespace

bool check_joint_options(const Call& call, const JointOptions& options) {
  const Checker checker(call, options);
  return call.require(options.type <= JointType::RackAndPinion, "type is not a joint type") &&
         call.require(dim == 3 || options.type != JointType::Ball, "type is not a joint of this dimension") &&
         checker.meanings() && checker.combinations() && checker.values();
}

bool has_start_angle(JointType type) { return (types[size_t(type)].takes & StartAngle) != 0; }

}  // namespace tumble::core::TUMBLE_DIM
