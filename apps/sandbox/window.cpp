// The window: its events, its frames, and reloading a scene file that changes.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "panels.hpp"
#include "renderer.hpp"
#include "sandbox.hpp"

namespace tumble::sandbox {
namespace {

/// Changes when a file is written, made or removed.
using FileStamp = std::pair<std::filesystem::file_time_type, uintmax_t>;

FileStamp stamp_of(const std::string& utf8_path) {
  const std::filesystem::path path(std::u8string(utf8_path.begin(), utf8_path.end()));
  std::error_code ignored;
  return {last_write_time(path, ignored), file_size(path, ignored)};
}

class Window {
 public:
  Window(AnySimulation simulation, const Flags& flags) : simulation_(std::move(simulation)) {
    if (glfwInit() == GLFW_TRUE) {
      glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
      glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
      glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
      glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
      window_ = glfwCreateWindow(flags.width, flags.height, "Tumble", nullptr, nullptr);
    }
    if (window_ == nullptr) {
      const char* cause = nullptr;
      glfwGetError(&cause);
      throw std::runtime_error(std::string("cannot open a window (--record needs none): ") + (cause ? cause : ""));
    }
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    listen();
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::StyleColorsLight();
    ImGui::GetStyle().FrameRounding = ImGui::GetStyle().GrabRounding = 3;
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
  }
  ~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  void run() {
    Renderer renderer;
    measure_view();
    with_simulation([&](auto& simulation) {
      simulation.frame_scene();
      stamp_ = stamp_of(simulation.entry.path);
    });
    for (double last = glfwGetTime(); glfwWindowShouldClose(window_) == GLFW_FALSE;) {
      // Where the driver does not wait for the screen, this keeps a core from spinning.
      glfwWaitEventsTimeout(std::max(1e-4, last + 1.0 / 240 - glfwGetTime()));
      const double now = glfwGetTime(), seconds = now - std::exchange(last, now);
      open_what_is_due();
      measure_view();
      ImGui_ImplOpenGL3_NewFrame();
      ImGui_ImplGlfw_NewFrame();
      ImGui::NewFrame();
      panels_.show(simulation_);
      ImGui::Render();
      with_simulation([&](auto& simulation) { play_frame(simulation, renderer, seconds); });
      ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
      glfwSwapBuffers(window_);
    }
  }

 private:
  template <class Visit>
  void with_simulation(const Visit& visit) {
    std::visit([&](auto& one) { visit(*one); }, simulation_);
  }

  static Window& of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

  /// ImGui's own callbacks pass every event on to these.
  void listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) { of(window).on_move(x, y); });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
      of(window).on_button(button, action == GLFW_PRESS);
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double notches) { of(window).on_scroll(notches); });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
      if (action == GLFW_RELEASE || ImGui::GetIO().WantTextInput) return;
      of(window).with_simulation([&](auto& simulation) { of(window).on_key(simulation, key, modifiers); });
    });
  }

  [[nodiscard]] bool pointer_is_in_view() const {
    return std::abs(pointer_.x) < 1 && std::abs(pointer_.y) < 1 && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  }

  void on_move(double x, double y) {
    const Spot to{float(2 * (x - side_panel_width) / view_width_ - 1), float(1 - 2 * y / view_height_)};
    const Spot from = std::exchange(pointer_, to);
    with_simulation([&](auto& simulation) {
      if (held_ == GLFW_MOUSE_BUTTON_RIGHT) simulation.camera.orbit(from, to);
      if (held_ == GLFW_MOUSE_BUTTON_MIDDLE) simulation.camera.pan(from, to);
      simulation.point_at(to);
    });
  }

  void on_button(int button, bool down) {
    if (down ? held_ >= 0 || !pointer_is_in_view() : button != held_) return;
    held_ = down ? button : -1;
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    with_simulation([&](auto& simulation) {
      simulation.point_at(pointer_);
      down ? simulation.press() : simulation.release();
    });
  }

  void on_scroll(double notches) {
    if (!pointer_is_in_view()) return;
    with_simulation([&](auto& simulation) { simulation.camera.zoom(pointer_, float(std::pow(0.88, notches))); });
  }

  template <int D>
  void on_key(Simulation<D>& simulation, int key, int modifiers) {
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_4) simulation.tool = Tool(key - GLFW_KEY_1);
    if ((key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP) || key == GLFW_KEY_SPACE) simulation.input.playing = true;
    if (key == GLFW_KEY_SPACE) action_tapped_ = true;
    if (key == GLFW_KEY_P) simulation.paused = !simulation.paused;
    if (key == GLFW_KEY_F) simulation.frame_scene();
    if (key == GLFW_KEY_R) panels_.to_open = simulation.entry;
    if (key == GLFW_KEY_S && (modifiers & GLFW_MOD_CONTROL) != 0) simulation.save(panels_.save_path.data());
    if (key == GLFW_KEY_DELETE && simulation.selected) simulation.selected.remove();
    if (key == GLFW_KEY_COMMA) simulation.go_to(std::max<size_t>(simulation.moment(), 1) - 1);
    if (key == GLFW_KEY_PERIOD) {
      simulation.paused = true;
      simulation.step();
    }
  }

  void measure_view() {
    int width = 0, height = 0, pixels_wide = 0;
    glfwGetWindowSize(window_, &width, &height);
    glfwGetFramebufferSize(window_, &pixels_wide, nullptr);
    view_width_ = std::max(width - side_panel_width, 1);
    view_height_ = std::max(height - time_bar_height, 1);
    pixel_ratio_ = std::max(1.0, double(pixels_wide) / std::max(width, 1));
    with_simulation([&](auto& simulation) { simulation.camera.aspect = aspect(); });
  }
  [[nodiscard]] float aspect() const { return float(view_width_) / float(view_height_); }

  /// A scene that fails to load leaves the last good one running.
  void open_what_is_due() {
    with_simulation([&](auto& simulation) {
      if (!panels_.to_open && stamp_of(simulation.entry.path) != stamp_) panels_.to_open = simulation.entry;
    });
    if (!panels_.to_open) return;
    const gallery::Entry entry = *std::exchange(panels_.to_open, {});
    const FileStamp stamp = stamp_of(entry.path);
    Result<AnySimulation> opened = open(entry, aspect());
    panels_.load_error = opened.error();
    with_simulation([&](auto& old) {
      if (opened || old.entry.name == entry.name) stamp_ = stamp;
      if (!opened || old.entry.name != entry.name || opened->index() != simulation_.index()) return;
      auto& fresh = *std::get<std::unique_ptr<std::remove_reference_t<decltype(old)>>>(*opened);
      fresh.camera = old.camera;
      fresh.shown = old.shown;
      fresh.paused = old.paused;
      fresh.speed = old.speed;
      fresh.tool = old.tool;
    });
    if (opened) simulation_ = *std::move(opened);
  }

  template <int D>
  void play_frame(Simulation<D>& simulation, Renderer& renderer, double seconds) {
    const auto down = [&](int key) { return !ImGui::GetIO().WantTextInput && glfwGetKey(window_, key) == GLFW_PRESS; };
    simulation.input.right = float(down(GLFW_KEY_RIGHT)) - float(down(GLFW_KEY_LEFT));
    simulation.input.up = float(down(GLFW_KEY_UP)) - float(down(GLFW_KEY_DOWN));
    simulation.input.action = down(GLFW_KEY_SPACE) || action_tapped_;
    const uint64_t steps_before = simulation.world().step_count();
    simulation.advance(seconds);
    // A tap between two steps must not be lost.
    if (simulation.world().step_count() != steps_before) action_tapped_ = false;

    const auto pixels = [&](int size) { return int(size * pixel_ratio_); };
    const Picture& picture = simulation.picture();
    renderer.draw(picture, simulation.camera, pixels(view_width_), pixels(view_height_));
    renderer.show(pixels(side_panel_width), pixels(time_bar_height));
    update_title(simulation);
  }

  template <int D>
  void update_title(Simulation<D>& simulation) {
    std::string title = "Tumble | " + simulation.entry.name;
    title += " | " + std::to_string(simulation.world().stats().bodies) + " bodies";
    if (simulation.paused) title += " | paused at step " + std::to_string(simulation.world().step_count());
    if (simulation.selected) title += " | selected " + simulation.selected.name();
    if (!panels_.load_error.empty()) title += " | failed to load";
    if (title != title_) glfwSetWindowTitle(window_, title.c_str());
    title_ = std::move(title);
  }

  AnySimulation simulation_;
  Panels panels_;
  GLFWwindow* window_ = nullptr;
  std::string title_;
  FileStamp stamp_;
  Spot pointer_;
  int held_ = -1;  ///< The button that went down in the view.
  bool action_tapped_ = false;
  int view_width_ = 1, view_height_ = 1;
  double pixel_ratio_ = 1;
};

}  // namespace

void run_window(AnySimulation simulation, const Flags& flags) { Window(std::move(simulation), flags).run(); }

}  // namespace tumble::sandbox
