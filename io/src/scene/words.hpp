// The words that a scene file has for the engine's enumerations.
#pragma once

#include "json/reader.hpp"
#include "tumble/detail/fields.hpp"

namespace tumble::io {

using json::Choice;
using ::tumble::detail::Field;
using ::tumble::detail::Rule;
namespace fields = ::tumble::detail;

/// A spring's keys lie among its owner's, and depend on whether it turns.
template <class T>
inline constexpr bool is_written_apart =
    std::is_same_v<T, std::optional<JointSpring>> || std::is_same_v<T, std::array<JointAxis, 3>>;

inline constexpr int format_version = 1;

inline constexpr Choice<BodyType> body_types[] = {
    {"dynamic", BodyType::Dynamic}, {"static", BodyType::Static}, {"kinematic", BodyType::Kinematic}};

inline constexpr Choice<Combine> combine_rules[] = {
    {"default", Combine::Default},   {"geometric_mean", Combine::GeometricMean},
    {"average", Combine::Average},   {"min", Combine::Min},
    {"multiply", Combine::Multiply}, {"max", Combine::Max}};

inline constexpr Choice<JointType> joint_types[] = {{"fixed", JointType::Fixed},
                                                    {"hinge", JointType::Hinge},
                                                    {"ball", JointType::Ball},
                                                    {"slider", JointType::Slider},
                                                    {"groove", JointType::Groove},
                                                    {"distance", JointType::Distance},
                                                    {"spring", JointType::Spring},
                                                    {"rotary_spring", JointType::RotarySpring},
                                                    {"rotary_limit", JointType::RotaryLimit},
                                                    {"ratchet", JointType::Ratchet},
                                                    {"gear", JointType::Gear},
                                                    {"motor", JointType::Motor},
                                                    {"wheel", JointType::Wheel},
                                                    {"target", JointType::Target},
                                                    {"pulley", JointType::Pulley},
                                                    {"six_axis", JointType::SixAxis},
                                                    {"path", JointType::Path},
                                                    {"rack_and_pinion", JointType::RackAndPinion}};

inline constexpr Choice<VehicleType> vehicle_types[] = {
    {"car", VehicleType::Car}, {"tracked", VehicleType::Tracked}, {"motorcycle", VehicleType::Motorcycle}};

inline constexpr Choice<ForceType> force_types[] = {{"constant", ForceType::Constant},
                                                    {"drag", ForceType::Drag},
                                                    {"buoyancy", ForceType::Buoyancy},
                                                    {"attractor", ForceType::Attractor},
                                                    {"wind", ForceType::Wind}};

inline constexpr Choice<SoftType> soft_types[] = {
    {"rope", SoftType::Rope}, {"cloth", SoftType::Cloth}, {"solid", SoftType::Solid}};

/// Calls `visit(key, items)` for each of a soft body's lists of numbers.
template <class Options, class Visit>
void for_soft_lists(Options& options, const Visit& visit) {
  visit("points", options.points);
  visit("vertices", options.vertices);
  visit("triangles", options.triangles);
  visit("cells", options.cells);
  visit("welds", options.welds);
  visit("sources", options.sources);
  visit("positions", options.positions);
  visit("velocities", options.velocities);
  visit("dents", options.dents);
}

inline constexpr Choice<LiquidType> liquid_types[] = {
    {"water", LiquidType::Water}, {"oil", LiquidType::Oil}, {"honey", LiquidType::Honey}, {"sand", LiquidType::Sand}};

/// Likewise for a liquid's.
template <class Options, class Visit>
void for_liquid_lists(Options& options, const Visit& visit) {
  visit("positions", options.positions);
  visit("velocities", options.velocities);
  visit("ages", options.ages);
  visit("pressures", options.pressures);
  visit("stresses", options.stresses);
}

/// What a collider with this shape is saved or copied with. A soft body or a liquid then gives it its own again.
template <int D>
nd::Shape<D> rigid_shape(const nd::Shape<D>& shape) {
  return shape.type() == ShapeType::Soft ? nd::Shape<D>::particle() : shape;
}

enum class Verb : uint8_t { Remove, SetVelocity, Impulse, Teleport, SetType };

inline constexpr Choice<Verb> verbs[] = {{"remove", Verb::Remove},
                                         {"set_velocity", Verb::SetVelocity},
                                         {"impulse", Verb::Impulse},
                                         {"teleport", Verb::Teleport},
                                         {"set_type", Verb::SetType}};

template <class T, size_t N>
std::string_view word_for(T value, const Choice<T> (&choices)[N]) {
  for (const Choice<T>& choice : choices) {
    if (choice.value == value) return choice.name;
  }
  return {};
}

/// Whether the joint's spring has a `rest_angle` and not a `rest_length`.
inline bool spring_turns(JointType type) {
  using enum JointType;
  return type == Hinge || type == Ball || type == RotarySpring || type == RotaryLimit || type == Motor;
}

/// Strings that begin so are numbers, where a layer's name may stand too.
inline bool is_numeral(std::string_view text) {
  return text.empty() || text[0] == '-' || text[0] == '+' || (text[0] >= '0' && text[0] <= '9');
}

namespace json {
inline void decode(const Reader& from, BodyType& value) { value = from.choose(body_types); }
inline void decode(const Reader& from, Combine& value) { value = from.choose(combine_rules); }
inline void decode(const Reader& from, VehicleType& value) { value = from.choose(vehicle_types); }
void decode(const Reader& from, JointLimits& value);
void decode(const Reader& from, JointMotor& value);
template <int D>
void decode(const Reader& from, nd::LocalPose<D>& value) {
  Object object(from);
  object.read("position", value.position);
  object.read("rotation", value.rotation);
  object.finish();
}
}  // namespace json

}  // namespace tumble::io
