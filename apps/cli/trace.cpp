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
Result<> Trace::write(const io::LoadedWorld<D>& loaded) {
  line_.clear();
  line_.begin_object().member("step", loaded.world.step_count()).key("bodies").begin_list();
  for (const Id id : loaded.scene.bodies()) {
    const nd::Body<D> body = loaded.world.body(id);
    if (!body || body.type() == BodyType::Static) continue;
    const nd::Pose<D> pose = body.pose();
    line_.begin_object().member("name", body.name());
    line_.member("position", pose.position).member("rotation", pose.rotation);
    line_.member("velocity", body.velocity()).member("angular_velocity", body.angular_velocity());
    line_.member("awake", body.awake()).end_object();
  }
  line_.end_list().key("events").begin_list().end_list().end_object();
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

template Result<> Trace::write(const io::LoadedWorld<2>&);
template Result<> Trace::write(const io::LoadedWorld<3>&);

}  // namespace tumble::cli
