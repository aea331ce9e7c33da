// Names the first body that is not the same in two snapshots.
#include <cstdio>
#include <cstring>

#include "base/float_mode.hpp"
#include "geometry/surfaces/soft_surface.hpp"
#include "tumble/portable.hpp"
#include "world/snapshot/simulated_snapshot.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// One snapshot's view of a slot for a body.
struct BodySlot {
  const SnapshotData* data;
  uint32_t index;

  /// 0 if it holds none that a game can see.
  [[nodiscard]] Id id() const {
    if (data == nullptr || index >= data->space.bodies.size()) return 0;
    return record().identity.serial != 0 && !record().hidden ? make_id(index, record().identity) : 0;
  }
  [[nodiscard]] const BodyRecord& record() const { return data->space.bodies[index]; }
  [[nodiscard]] const Motion& motion() const { return data->space.motions[index]; }
  [[nodiscard]] std::string_view name() const { return data->space.names.get(record().identity.name); }
  /// Null in a collision world.
  [[nodiscard]] const DynamicsState* dynamics() const {
    return data->collision_only ? nullptr : &simulated_part(*data)->dynamics;
  }
  /// Null for a rigid one.
  [[nodiscard]] const SoftSurface* soft() const {
    const uint32_t collider = record().first_collider;
    if (collider == none || !data->space.colliders[collider].soft) return nullptr;
    return &soft_surface(data->space.shapes.geometry(data->space.colliders[collider].shape));
  }
  [[nodiscard]] Position position() const {
    const Placement& at = motion().at;
    return to_position(at.high) + at.low + record().center_rest - at.rotation * record().local_center;
  }
};

/// With all the digits that tell one value from the next. `Value` is made of nothing but `Number`s.
template <class Number, class Value>
std::string digits_of(const Value& value) {
  Number numbers[sizeof(Value) / sizeof(Number)];  // NOLINT(bugprone-sizeof-expression)
  std::memcpy(numbers, &value, sizeof value);
  std::string text;
  for (const Number number : numbers) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.*g", std::numeric_limits<Number>::max_digits10, double(number));
    text += (text.empty() ? "" : ", ") + std::string(digits);
  }
  return std::size(numbers) > 1 ? '(' + text + ')' : text;
}

class BodyComparison {
 public:
  BodyComparison(const BodySlot& a, const BodySlot& b) : a_(a), b_(b) {}

  std::optional<Difference> run() {
    if (a_.id() != b_.id()) {
      const bool in_first = a_.id() != 0;
      record_difference(in_first ? a_ : b_, "existence", in_first ? "is only in the first" : "is only in the second");
    } else if (a_.id() != 0) {
      compare_frames();
      if (a_.soft() != nullptr && b_.soft() != nullptr) compare_points(a_.soft()->points(), b_.soft()->points());
      if (a_.dynamics() != nullptr && b_.dynamics() != nullptr) compare_dynamics(*a_.dynamics(), *b_.dynamics());
    }
    return std::move(found_);
  }

 private:
  void compare_frames() {
    const BodyRecord &a = a_.record(), &b = b_.record();
    constexpr std::string_view types[] = {"static", "kinematic", "dynamic"};
    words("type", types[size_t(a.type)], types[size_t(b.type)]);
    flags("enabled", a.enabled, b.enabled);
    numbers("rotation", a_.motion().at.rotation, b_.motion().at.rotation);
    numbers<double>("position", a_.position(), b_.position());
    numbers("velocity", a_.motion().velocity, b_.motion().velocity);
    numbers("angular_velocity", a_.motion().spin, b_.motion().spin);
    numbers("center_of_mass", a.local_center, b.local_center);
    // The two parts of a position, which `hash` sees though their sum may not show them.
    numbers("position", std::array{a_.motion().at.high, a_.motion().at.low},
            std::array{b_.motion().at.high, b_.motion().at.low});
    flags("awake", a.awake, b.awake);
    words("name", a_.name(), b_.name());
    if (a.identity.user_data != b.identity.user_data)
      words("user_data", std::to_string(a.identity.user_data), std::to_string(b.identity.user_data));
  }

  void compare_points(const SoftSurface::Points& a, const SoftSurface::Points& b) {
    setting("point_count", int(a.positions.size()), int(b.positions.size()));
    for (size_t i = 0; i < a.positions.size() && !found_; ++i) {
      numbers("points", a.positions[i], b.positions[i]);
      numbers("velocities", a.velocities[i], b.velocities[i]);
    }
  }

  void compare_dynamics(const DynamicsState& first, const DynamicsState& second) {
    const uint32_t body = a_.index;
    const BodyTable &a = first.bodies, &b = second.bodies;
    // A mass that is waiting for its update is not yet the body's.
    if (!a.is_mass_outdated(body) && !b.is_mass_outdated(body)) {
      numbers("mass", a.mass(body).mass, b.mass(body).mass);
      numbers("inertia", a.mass(body).inertia, b.mass(body).inertia);
    }
    setting("mass", a.given_mass(body).mass, b.given_mass(body).mass);
    numbers("force", a.response(body).force, b.response(body).force);
    numbers("torque", a.response(body).torque, b.response(body).torque);
    detail::body_settings([&](const detail::Field& field, const auto&... values) { setting(field.name, values...); },
                          a.settings(body), b.settings(body));
    numbers("idle_time", first.awake.idle_time(body), second.awake.idle_time(body));
  }

  void setting(const char* quantity, bool a, bool b) { flags(quantity, a, b); }
  void setting(const char* quantity, int a, int b) { words(quantity, std::to_string(a), std::to_string(b)); }
  template <class Value>
  void setting(const char* quantity, const Value& a, const Value& b) {
    numbers(quantity, a, b);
  }
  template <class Value>
  void setting(const char* quantity, const std::optional<Value>& a, const std::optional<Value>& b) {
    if (a && b) return setting(quantity, *a, *b);
    words(quantity, a ? "given" : "not given", b ? "given" : "not given");
  }
  template <class Number = float, class Value>
  void numbers(const char* quantity, const Value& a, const Value& b) {
    using Bytes = std::array<uint8_t, sizeof(Value)>;
    if (std::bit_cast<Bytes>(a) != std::bit_cast<Bytes>(b))
      differ(quantity, digits_of<Number>(a), digits_of<Number>(b));
  }
  void flags(const char* quantity, bool a, bool b) { words(quantity, a ? "true" : "false", b ? "true" : "false"); }
  void words(const char* quantity, std::string_view a, std::string_view b) {
    if (a != b) differ(quantity, a, b);
  }
  void differ(const char* quantity, std::string_view a, std::string_view b) {
    record_difference(a_, quantity,
                      std::string("differs in ").append(quantity).append(": ").append(a).append(" against ").append(b));
  }
  void record_difference(const BodySlot& body, const char* quantity, const std::string& how) {
    if (found_) return;
    const std::string name(body.name());
    found_ = {body.id(), name, quantity,
              "body " + std::to_string(body.id()) + (name.empty() ? " " : " (" + name + ") ") + how};
  }

  BodySlot a_, b_;
  std::optional<Difference> found_;
};

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core::TUMBLE_DIM;

template <int D>
std::optional<Difference> first_difference(const Snapshot<D>& a, const Snapshot<D>& b) {
  const core::StandardFloatMode float_mode;
  const SnapshotData *first = SnapshotData::of(a), *second = SnapshotData::of(b);
  const auto slots = [](const SnapshotData* data) { return data != nullptr ? data->space.bodies.size() : 0; };
  for (uint32_t body = 0; body < std::max(slots(first), slots(second)); ++body) {
    if (std::optional<Difference> found = BodyComparison({first, body}, {second, body}).run()) return found;
  }
  return {};
}

template std::optional<Difference> first_difference(const Snapshot<dim>&, const Snapshot<dim>&);

}  // namespace tumble::nd
