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
                              {"six-axis", Anchors | Turns}};
static_assert(std::size(types) == size_t(JointType::SixAxis) + 1);

class Checker {
 public:
  Checker(const Call& call, const JointOptions& options)
      : call_(call), given_(options), framed_(options.frame_a || options.frame_b) {}

  [[nodiscard]] bool meanings() const {
    const JointOptions& o = given_;
    const std::array<JointAxis, 3> free_axes{};
    return allows("anchor", o.anchor, takes(Anchors) && !is(JointType::Groove)) &&
           allows("anchor_a", o.anchor_a, (takes(Anchors) && !is(JointType::Groove)) || framed_) &&
           allows("anchor_b", o.anchor_b, takes(Anchors)) &&
           allows("axis", o.axis, takes(SlideAxis) || (dim == 3 && takes(TurnAxis))) &&
           allows("axis_b", o.axis_b, dim == 3 && is(JointType::Gear)) &&
           allows("suspension_axis", o.suspension_axis, is(JointType::Wheel)) &&
           allows("from", o.from, is(JointType::Groove)) && allows("to", o.to, is(JointType::Groove)) &&
           allows("start_angle", o.start_angle, takes(StartAngle)) && allows("limits", o.limits, takes(Limits)) &&
           allows("motor", o.motor, takes(Motor)) && allows("a spring", o.spring, takes(Spring)) &&
           allows("a spring's rest", o.spring && o.spring->rest, takes(Rest)) &&
           allows("cone", o.cone, is(JointType::Ball)) && allows("twist", o.twist, is(JointType::Ball)) &&
           allows("lock_rotation", !o.lock_rotation, is(JointType::Slider)) &&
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

  [[nodiscard]] bool placement() const {
    const JointOptions& o = given_;
    return finite("anchor", o.anchor) && finite("anchor_a", o.anchor_a) && finite("anchor_b", o.anchor_b) &&
           direction("axis", o.axis) && direction("axis_b", o.axis_b) &&
           direction("suspension_axis", o.suspension_axis) && finite("from", o.from) && finite("to", o.to) &&
           (!o.from || call_.require(length_squared(*o.to - *o.from) > 1e-30f, "from and to are the same point")) &&
           frame("frame_a", o.frame_a) && frame("frame_b", o.frame_b) && finite("start_angle", o.start_angle) &&
           finite("pulley_a", o.pulley_a) && finite("pulley_b", o.pulley_b);
  }

  [[nodiscard]] bool values() const {
    const JointOptions& o = given_;
    const bool on_length = is(JointType::Distance) || is(JointType::Spring) || is(JointType::Pulley);
    for (const auto* axes : {&o.linear, &o.angular}) {
      for (const JointAxis& axis : *axes) {
        if (!drive(axis)) return false;
      }
    }
    return drive({o.limits, o.motor, o.spring}) && range("twist", o.twist) &&
           (!on_length || !o.limits || call_.require(o.limits->upper > 0, "limits must allow a positive length")) &&
           (!on_length || !o.spring || call_.not_negative("rest_length", o.spring->rest.value_or(0))) &&
           (!o.cone || call_.require(*o.cone >= 0 && *o.cone <= pi, "cone must lie between 0 and pi")) &&
           (!o.length || call_.positive("length", *o.length)) && finite("ratio", o.ratio) &&
           (!o.ratio || !on_length || call_.positive("ratio", *o.ratio)) && finite("phase", o.phase) &&
           finite("step", o.step) &&
           (!o.step || call_.require(abs(*o.step) >= 1e-4f, "step must be at least 0.0001 either way")) &&
           call_.limit("max_force", o.max_force) && call_.limit("max_torque", o.max_torque) &&
           call_.limit("break_force", o.break_force) && call_.limit("break_torque", o.break_torque);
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
  template <class T>
  bool finite(const char* what, const std::optional<T>& value) const {
    return !value || call_.finite(what, *value);
  }
  bool direction(const char* what, const std::optional<Vec>& value) const {
    return !value || call_.direction(what, *value);
  }
  bool frame(const char* what, const std::optional<LocalPose>& value) const {
    return !value || (call_.finite(what, value->position) && call_.rotation(what, value->rotation));
  }
  bool range(const char* what, const std::optional<JointLimits>& value) const {
    return !value || ((value->lower == -infinity || call_.finite(what, value->lower)) &&
                      (value->upper == infinity || call_.finite(what, value->upper)) &&
                      call_.require(value->lower <= value->upper, what, "must not be reversed: the lower comes first"));
  }
  [[nodiscard]] bool motor(const JointMotor& value) const {
    return call_.finite("motor speed", value.speed) && call_.limit("motor max_force", value.max_force) &&
           finite("motor position", value.position);
  }
  [[nodiscard]] bool spring(const JointSpring& value) const {
    return call_.not_negative("stiffness", value.stiffness) && call_.not_negative("damping", value.damping) &&
           call_.not_negative("hertz", value.hertz) && call_.not_negative("damping_ratio", value.damping_ratio) &&
           finite("the spring's rest", value.rest) &&
           call_.require(value.hertz == 0 || value.stiffness + value.damping == 0,
                         "hertz cannot be given with stiffness or damping") &&
           call_.require(value.hertz > 0 || value.damping_ratio == 0, "damping_ratio needs hertz");
  }
  [[nodiscard]] bool drive(const JointAxis& axis) const {
    return range("limits", axis.limits) && (!axis.motor || motor(*axis.motor)) &&
           (!axis.spring || spring(*axis.spring));
  }

  const Call& call_;
  const JointOptions& given_;
  bool framed_;
};

}  // namespace

bool check_joint_options(const Call& call, const JointOptions& options) {
  const bool spatial = options.type == JointType::Ball || options.type == JointType::SixAxis;
  const Checker checker(call, options);
  return call.require(options.type <= JointType::SixAxis, "type is not a joint type") &&
         call.require(dim == 3 || !spatial, "type is not a joint of this dimension") && checker.meanings() &&
         checker.combinations() && checker.placement() && checker.values();
}

bool has_start_angle(JointType type) { return (types[size_t(type)].takes & StartAngle) != 0; }

}  // namespace tumble::core::TUMBLE_DIM
