// A scene being played with: its world, camera, history and the mouse's tools. It knows nothing of windows.
#pragma once

#include <deque>
#include <memory>
#include <variant>

#include "gallery/gallery.hpp"
#include "picture.hpp"

namespace tumble::sandbox {

/// What the left button does.
enum class Tool : uint8_t { Drag, Shoot, Spawn, Draw };

inline constexpr std::array<const char*, 5> spawn_names = {"Box", "Ball", "Capsule", "Wedge", "Cross"};

/// The latest values of something, oldest first.
struct Plot {
  std::string name;
  std::vector<float> values;

  void add(double value);
};

template <int D>
class Simulation {
 public:
  Simulation(gallery::Entry source, gallery::Stage<D> loaded, float aspect);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  nd::World<D>& world() { return stage_.world; }

  /// Lets a frame's time pass, unless it is paused.
  void advance(double seconds);
  void step();
  /// Pauses at a moment of the history. Running on from there forgets the later ones.
  void go_to(size_t moment);
  [[nodiscard]] size_t moment() const { return moment_; }
  [[nodiscard]] size_t moments() const { return history_.size(); }

  /// Writes a scene file, and tells in `message` how that went.
  void save(const std::string& path);

  void frame_scene();
  const Picture& picture();

  void point_at(const Spot& spot);
  void press();
  void release();

  gallery::Entry entry;
  Camera camera;
  gallery::Input<D> input;
  nd::DrawOptions<D> shown;
  bool paused = false;
  float speed = 1;
  Tool tool = Tool::Drag;
  int spawn_kind = 0;
  nd::Body<D> selected;
  std::string message;  ///< The last thing that went wrong or was refused.
  Plot kinetic_energy{"Kinetic"}, total_energy{"Kinetic + potential"};
  std::vector<Plot> stage_times;

 private:
  void remember();
  void measure();
  [[nodiscard]] nd::Position<D> under_pointer(const Position3& like) const;
  void grab();
  void stir(const nd::Position<D>& from, const nd::Position<D>& to);
  void grab_soft(const nd::SoftBody<D>& soft, const nd::Position<D>& at);
  void shoot();
  void spawn();
  void finish_outline();

  gallery::Stage<D> stage_;
  PictureDrawer<D> drawer_;
  std::deque<nd::Snapshot<D>> history_;
  size_t moment_ = 0;
  uint64_t next_to_remember_ = 0;
  Spot pointer_;
  nd::Joint<D> grip_;
  /// What pins a soft body while it is dragged. A tear takes the pin along to its part.
  nd::Body<D> hand_;
  std::vector<nd::Position<D>> outline_;
  nd::Position<D> aimed_from_{};
  bool aiming_ = false;
  bool stirring_ = false;
};

/// The name of the joint that drags a body, and of the body that drags a soft one.
inline constexpr const char* grip_name = "sandbox grip";

using AnySimulation = std::variant<std::unique_ptr<Simulation<2>>, std::unique_ptr<Simulation<3>>>;

Result<AnySimulation> open(const gallery::Entry& entry, float aspect);

}  // namespace tumble::sandbox
