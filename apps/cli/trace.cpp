// The trace of `tumble run`.
#include "trace.hpp"

#include <cerrno>
#include <filesystem>
#include <iostream>
#include <system_error>

namespace tumble::cli {

Result<> Trace::open(const std::string& path, const std::string& scene_path) {
  if (path == "-") {
    name_ = "standard output";
    stream_ = &std::cout;
    return {};
  }
  std::error_code ignored;
  if (std::filesystem::equivalent(path, scene_path, ignored))
    return Error{path + ": the trace would replace the scene"};
  name_ = path;
  file_.open(path, std::ios::binary);
  stream_ = &file_;
  return state();
}

template <int D>
void Trace::start(const nd::BasicWorld<D>& world) {
  first_step_ = world.step_count();
  for (const nd::Body<D>& body : world.bodies()) names_[body.id()] = body.name();
}

template <int D>
void Trace::gather(const nd::Events<D>& events) {
  const auto add = [&](const nd::PairEvent<D>& event, const char* begin, const char* end) {
    if (event.phase == Phase::Stay) return;
    events_.push_back({event.step, event.phase == Phase::Begin ? begin : end, event.body_a.id(), event.body_b.id()});
  };
  for (const auto& event : events.contacts) add(event, "contact_begin", "contact_end");
  for (const auto& event : events.sensors) add(event, "sensor_enter", "sensor_exit");
  for (const auto& event : events.joint_breaks)
    events_.push_back({event.step, "joint_break", event.body_a.id(), event.body_b.id()});
  for (const auto& event : events.sleeps) {
    const char* type = event.state == SleepState::Awake    ? "wake"
                       : event.state == SleepState::Sleepy ? "sleepy"
                                                           : "sleep";
    events_.push_back({event.step, type, event.body.id(), 0});
  }
}

void Trace::write_events() {
  line_.key("events").begin_list();
  for (const Event& event : events_) {
    line_.begin_object().member("step", event.step - first_step_).member("type", event.type);
    if (event.a != 0) line_.member("a", names_[event.a]);
    if (event.b != 0) line_.member("b", names_[event.b]);
    line_.end_object();
  }
  line_.end_list();
  events_.clear();
}

template <class Deformable>
void Trace::write_deformables(const char* key, const std::vector<Deformable>& all) {
  if (all.empty()) return;
  line_.key(key).begin_list();
  for (const Deformable& own : all) {
    const auto body = own.body();
    line_.begin_object().member("name", body.name());
    line_.member("positions", own.points()).member("velocities", own.velocities());
    line_.member("center_of_mass", body.position()).member("velocity", body.velocity());
    if constexpr (requires { own.volume(); }) line_.member("volume", own.volume());
    line_.member("awake", body.awake()).end_object();
  }
  line_.end_list();
}

template <int D>
Result<> Trace::write(const nd::BasicWorld<D>& world, const io::Scene<D>& scene, bool has_dynamics) {
  line_.clear();
  line_.begin_object().member("step", world.step_count() - first_step_).key("bodies").begin_list();
  for (const Id id : scene.bodies()) {
    const nd::Body<D> body = world.body(id);
    if (!body || body.type() == BodyType::Static || nd::soft_body_of(body) || nd::liquid_of(body)) continue;
    const nd::Pose<D> pose = body.pose();
    line_.begin_object().member("name", body.name());
    line_.member("position", pose.position).member("rotation", pose.rotation);
    line_.member("velocity", body.velocity()).member("angular_velocity", body.angular_velocity());
    line_.member("awake", has_dynamics && body.awake()).end_object();
  }
  line_.end_list();
  if (has_dynamics) {
    write_deformables("soft_bodies", nd::soft_bodies(static_cast<const nd::World<D>&>(world)));
    write_deformables("liquids", nd::liquids(static_cast<const nd::World<D>&>(world)));
  }
  write_events();
  line_.end_object();
  *stream_ << line_.text() << '\n';
  return state();
}

Result<> Trace::flush() {
  if (!is_open()) return {};
  stream_->flush();
  return state();
}

Result<> Trace::state() const {
  if (stream_->good()) return {};
  return Error{name_ + ": cannot write the trace: " + std::generic_category().message(errno)};
}

template void Trace::start(const nd::BasicWorld<2>&);
template void Trace::gather(const nd::Events<2>&);
template Result<> Trace::write(const nd::BasicWorld<2>&, const io::Scene<2>&, bool);
template void Trace::start(const nd::BasicWorld<3>&);
template void Trace::gather(const nd::Events<3>&);
template Result<> Trace::write(const nd::BasicWorld<3>&, const io::Scene<3>&, bool);

}  // namespace tumble::cli
