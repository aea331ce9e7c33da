// glTF describes a joint by limits and drives on six axes. This finds the engine's joint that is nearest to that.
#include <algorithm>
#include <functional>
#include <numbers>

#include "import/gltf/physics.hpp"

namespace tumble::io::gltf {
namespace {

constexpr json::Choice<size_t> drive_types[] = {{"linear", 0}, {"angular", 3}};
constexpr json::Choice<bool> drive_modes[] = {{"force", false}, {"acceleration", true}};

struct Axis {
  float lower = -infinity;
  float upper = infinity;
  Keys spring;
  Keys motor;

  [[nodiscard]] bool is_locked() const { return lower == 0 && upper == 0; }
  [[nodiscard]] bool is_limited() const { return lower > -infinity || upper < infinity; }
  [[nodiscard]] bool is_driven() const { return !spring.empty() || !motor.empty(); }

  [[nodiscard]] Keys keys() const {
    Keys all = spring;
    if (is_limited()) all.add("limits", std::array{lower, upper});
    if (!motor.empty()) all.add("motor", motor);
    return all;
  }
};

class JointReader {
 public:
  JointReader(const Model& model, const Reader& description, bool omi)
      : job_(model.job), unit_(float(model.job.unit_size())), omi_(omi) {
    for (const Reader limit : Object(description).items("limits")) {
      for (const size_t first : {size_t{0}, size_t{3}}) read_limit(limit, first);
    }
    for (const Reader drive : Object(description).items("drives")) read_drive(drive);
  }

  std::vector<Keys> joints(std::array<Rigid, 2> frames) {
    // The engine's X is the axis that may spin, so the axes are renamed in turn.
    const size_t main = main_axis();
    for (const ptrdiff_t first : {0, 3}) std::rotate(axes_ + first, axes_ + first + main, axes_ + first + 3);
    for (Rigid& frame : frames) {
      for (size_t turn = 0; turn < main; ++turn) frame = frame * Rigid{{}, {0.5, 0.5, 0.5, 0.5}};
    }
    std::vector<Keys> all;
    if (distance_.is_limited()) all.push_back(distance_.keys().add("type", "distance"));
    if (std::ranges::any_of(axes_, [](const Axis& axis) { return axis.is_limited() || axis.is_driven(); }))
      all.push_back(main_joint());
    for (Keys& keys : all) {
      for (size_t side = 0; side < 2; ++side) {
        Keys pose;
        frames[side].write_rotation(pose.add("position", narrowed(frames[side].position)));
        keys.add(side == 0 ? "frame_a" : "frame_b", pose);
      }
    }
    return all;
  }

 private:
  static size_t axis_in(const Reader& value) {
    if (value.as<uint32_t>() > 2) value.fail_expecting("0, 1 or 2");
    return value.as<uint32_t>();
  }

  void warn(const Reader& place, const std::string& what) const {
    if (job_.has_room_to_warn()) job_.warn(place.path() + ": " + what);
  }

  /// `first` is 0 for the linear axes and 3 for the angular.
  void read_limit(const Reader& limit, size_t first) {
    std::vector<size_t> named;
    for (const Reader axis : Object(limit).items(first == 0 ? "linearAxes" : "angularAxes"))
      named.push_back(axis_in(axis));
    if (named.empty()) return;
    const float unit = first == 0 ? unit_ : 1;
    float lower = value_or(limit, "min", -infinity) * unit;
    const float upper = value_or(limit, "max", infinity) * unit;
    if (lower > upper) limit.fail("its min is above its max");
    if (named.size() == 3 && first == 0 && upper > 0) {
      distance_ = {std::max(lower, 0.0f), upper};
      return;
    }
    // On several axes it bounds a distance or an angle, which has no sign.
    if (named.size() > 1) lower = -std::abs(upper);
    if (named.size() == 2 && first == 3) cone_ = {3 - named[0] - named[1], upper};
    float stiffness = value_or(limit, "stiffness", infinity);
    // Godot writes its solver's own factors here, which are at most 1.
    if (stiffness < 0 || (omi_ && stiffness <= 1)) stiffness = infinity;
    const bool sprung = stiffness < infinity && lower == upper;
    if (stiffness < infinity && !sprung) warn(limit, "a soft range is made hard");
    for (const size_t index : named) {
      Axis& axis = axes_[first + index];
      if (sprung) {
        set_spring(axis, first, stiffness, value_or(limit, "damping", 0.0f), lower);
      } else {
        axis.lower = lower;
        axis.upper = std::max(upper, lower);
      }
    }
  }

  void set_spring(Axis& axis, size_t first, float stiffness, float damping, float rest) const {
    const float scale = first == 0 ? 1 : unit_ * unit_;
    axis.spring = Keys().add("stiffness", stiffness * scale).add("damping", damping * scale).add(rest_key(first), rest);
  }
  static const char* rest_key(size_t first) { return first == 0 ? "rest_length" : "rest_angle"; }

  void read_drive(const Reader& drive) {
    Object fields(drive);
    const size_t first = fields.at("type").choose(drive_types);
    Axis& axis = axes_[first + axis_in(fields.at("axis"))];
    const bool per_mass = fields.find("mode") && fields.at("mode").choose(drive_modes);
    const float unit = first == 0 ? unit_ : 1, force_unit = first == 0 ? unit_ : unit_ * unit_;
    const float stiffness = value_or(drive, "stiffness", 0.0f), damping = value_or(drive, "damping", 0.0f);
    const float position = value_or(drive, "positionTarget", 0.0f) * unit,
                speed = value_or(drive, "velocityTarget", 0.0f);
    float most = value_or(drive, "maxForce", infinity);
    if (stiffness < 0 || damping < 0 || most < 0) drive.fail("its stiffness, damping and maxForce cannot be negative");
    if (axis.is_locked() || stiffness + damping == 0) return;
    Keys motor;
    if (stiffness == 0 && (speed != 0 || per_mass)) {
      // A damper that is held still pulls this hard.
      if (!per_mass) most = std::min(most, damping * std::abs(speed));
      motor.add("speed", speed * unit);
    } else if (most < infinity) {
      // A spring has no greatest force of its own.
      if (stiffness > 0) motor.add("position", position);
    } else if (per_mass) {
      const float rate = std::sqrt(stiffness);
      axis.spring =
          Keys().add("hertz", rate / (2 * std::numbers::pi_v<float>)).add("damping_ratio", damping / (2 * rate));
      axis.spring.add(rest_key(first), position + damping * speed * unit / stiffness);
    } else {
      set_spring(axis, first, stiffness, damping, stiffness > 0 ? position + damping * speed * unit / stiffness : 0);
    }
    if (most < infinity) motor.add("max_force", most * force_unit);
    axis.motor = motor;
  }

  /// That of the cone, or the one angular axis that is unlike the other two.
  [[nodiscard]] size_t main_axis() const {
    if (cone_ && cone_->first < 3) return cone_->first;
    for (size_t index = 0; index < 3; ++index) {
      const auto locked = [&](size_t offset) { return axes_[3 + (index + offset) % 3].is_locked(); };
      if (locked(1) == locked(2) && locked(0) != locked(1)) return index;
    }
    return 0;
  }

  [[nodiscard]] Keys main_joint() const {
    const auto all = [&](ptrdiff_t from, ptrdiff_t to, auto test) {
      return std::all_of(axes_ + from, axes_ + to, std::mem_fn(test));
    };
    const bool pinned = all(0, 3, &Axis::is_locked);
    if (pinned && all(3, 6, &Axis::is_locked)) return Keys().add("type", "fixed");
    if (pinned && all(4, 6, &Axis::is_locked)) return axes_[3].keys().add("type", "hinge");
    const bool round = cone_ || (!axes_[4].is_limited() && !axes_[5].is_limited());
    if (pinned && round && std::none_of(axes_ + 3, axes_ + 6, std::mem_fn(&Axis::is_driven))) {
      Keys keys = Keys().add("type", "ball");
      if (cone_ && cone_->second < std::numbers::pi) keys.add("cone", cone_->second);
      return axes_[3].is_limited() ? keys.add("twist", std::array{axes_[3].lower, axes_[3].upper}) : keys;
    }
    Keys keys = Keys().add("type", "six_axis");
    for (const size_t first : {size_t{0}, size_t{3}}) {
      json::Writer list;
      list.begin_list();
      for (const Axis& axis : std::span(axes_ + first, 3)) list.literal(axis.keys().text());
      keys.add_literal(first == 0 ? "linear" : "angular", list.end_list().text());
    }
    return keys;
  }

  Job& job_;
  float unit_;
  bool omi_;
  Axis axes_[6];
  Axis distance_;
  std::optional<std::pair<size_t, float>> cone_;  ///< Its axis and its angle.
};

}  // namespace

std::vector<Keys> joints_for(const Model& model, const Reader& description, bool omi, std::array<Rigid, 2> frames) {
  return JointReader(model, description, omi).joints(frames);
}

}  // namespace tumble::io::gltf
