// The panels, in Dear ImGui.
#include "panels.hpp"

#include <imgui.h>

#include <cfloat>

#include "tumble/detail/fields.hpp"

namespace tumble::sandbox {
namespace {

// Each `edit` shows a value and tells whether it was changed.

bool edit(const char* label, bool& value) { return ImGui::Checkbox(label, &value); }
bool edit(const char* label, float& value) { return ImGui::DragFloat(label, &value, 0.01f); }
template <int D>
bool edit(const char* label, nd::Vec<D>& value) {
  return ImGui::DragScalarN(label, ImGuiDataType_Float, &value.x, D, 0.05f, nullptr, nullptr, "%.2f");
}
template <int D>
bool edit(const char* label, nd::Position<D>& value) {
  return ImGui::DragScalarN(label, ImGuiDataType_Double, &value.x, D, 0.05f, nullptr, nullptr, "%.2f");
}
template <int D>
bool edit(const char* label, nd::Rotation<D>& value) {
  auto angle = value.angle();
  const bool changed = edit(label, angle);
  if (changed) value = nd::Rotation<D>::from_angle(angle);
  return changed;
}
bool edit(const char* label, BodyType& value) {
  int index = int(value);
  const bool changed = ImGui::Combo(label, &index, "Static\0Kinematic\0Dynamic\0");
  value = BodyType(index);
  return changed;
}

bool edit(const char* label, int& value) { return ImGui::DragInt(label, &value, 0.1f); }
bool edit(const char* label, double& value) {
  return ImGui::DragScalar(label, ImGuiDataType_Double, &value, 0.001f, nullptr, nullptr, "%.4f");
}
/// A box beside it tells whether it is given.
template <class T>
bool edit(const char* label, std::optional<T>& value) {
  bool given = value.has_value();
  const bool toggled = ImGui::Checkbox((std::string("##") + label).c_str(), &given);
  if (toggled) value = given ? std::optional(T{}) : std::nullopt;
  ImGui::SameLine();
  if (!value) ImGui::TextDisabled("%s", label);
  return (value && edit(label, *value)) || toggled;
}

template <class Owner, class Value, class Setter>
void property(const char* label, const Owner& owner, Value value, Setter set) {
  if (edit(label, value)) (owner.*set)(value);
}

template <int D>
void show_body(const nd::Body<D>& body) {
  using Body = nd::Body<D>;
  using Collider = nd::Collider<D>;
  if (!body) return ImGui::TextDisabled("Click one with the Drag tool.");
  ImGui::Text("%s (%s)", body.name().c_str(), body.awake() ? "awake" : "asleep");
  property("type", body, body.type(), &Body::set_type);
  property("position", body, body.position(), &Body::set_position);
  property("rotation", body, body.rotation(), &Body::set_rotation);
  property("velocity", body, body.velocity(), &Body::set_velocity);
  property("spin", body, body.angular_velocity(), &Body::set_angular_velocity);
  property("mass", body, body.mass(), &Body::set_mass);
#define TUMBLE_SHOW_SETTING(name, range, unit) property(#name, body, body.name(), &Body::set_##name);
  TUMBLE_BODY_SETTINGS(TUMBLE_SHOW_SETTING)
  int number = 0;
  for (const Collider& collider : body.colliders()) {
    if (!ImGui::TreeNode(("Collider " + std::to_string(number++)).c_str())) continue;
    property("density", collider, collider.density(), &Collider::set_density);
    property("friction", collider, collider.friction(), &Collider::set_friction);
    property("restitution", collider, collider.restitution(), &Collider::set_restitution);
    property("sensor", collider, collider.sensor(), &Collider::set_sensor);
    ImGui::TreePop();
  }
  if (ImGui::Button("Remove")) body.remove();
}

template <int D>
void show_world(nd::World<D>& world) {
  nd::WorldOptions<D> options = world.options();
  bool changed = ImGui::SliderInt("threads", &options.threads, 1, 16);
  detail::world_fields([&](const detail::Field& field, auto& value) { changed |= edit(field.name, value); }, options);
  if (changed) world.set_options(options);
}

template <int D>
void show_view(Simulation<D>& simulation) {
  nd::DrawOptions<D>& shown = simulation.shown;
  const std::pair<const char*, bool*> switches[] = {
      {"Shapes", &shown.shapes},           {"Fluids", &shown.fluids},
      {"Joints", &shown.joints},           {"Limits", &shown.joint_limits},
      {"Bounds", &shown.bounds},           {"Contacts", &shown.contact_points},
      {"Normals", &shown.contact_normals}, {"Impulses", &shown.contact_impulses},
      {"Centres", &shown.centers_of_mass}, {"Velocities", &shown.velocities},
      {"Islands", &shown.islands}};
  int count = 0;
  for (const auto& [label, value] : switches) {
    if (count++ % 2 == 1) ImGui::SameLine(side_panel_width / 2.0f);
    edit(label, *value);
  }
  if (ImGui::Button("Frame the scene")) simulation.frame_scene();
}

void show_plot(const Plot& plot, const char* format, float lowest) {
  if (plot.values.empty()) return;
  char latest[32];
  std::snprintf(latest, sizeof latest, format, double(plot.values.back()));
  ImGui::PlotLines(plot.name.c_str(), plot.values.data(), int(plot.values.size()), 0, latest, lowest, FLT_MAX, {0, 30});
}

template <int D>
void show_plots(Simulation<D>& simulation) {
  const Stats stats = simulation.world().stats();
  ImGui::Text("%u bodies, %u awake, %u contacts", stats.bodies, stats.awake_bodies, stats.awake_contacts);
  show_plot(simulation.kinetic_energy, "%.4g J", 0);
  show_plot(simulation.total_energy, "%.4g J", FLT_MAX);
  for (const Plot& plot : simulation.stage_times) show_plot(plot, "%.3f ms", 0);
}

template <int D>
void show_tools(Simulation<D>& simulation) {
  constexpr const char* names[] = {"Drag", "Shoot", "Spawn", "Draw"};
  constexpr const char* hints[] = {"Click a body to select it, and drag it.",
                                   D == 2 ? "Drag an arrow, and let go." : "Click to fire a ball.",
                                   "Click to add a shape.", "Draw an outline, and let go."};
  for (int i = 0; i < 4; ++i) {
    if (i > 0) ImGui::SameLine();
    if (ImGui::RadioButton(names[i], simulation.tool == Tool(i))) simulation.tool = Tool(i);
  }
  if (simulation.tool == Tool::Spawn)
    ImGui::Combo("Shape", &simulation.spawn_kind, spawn_names.data(), int(spawn_names.size()));
  ImGui::TextDisabled("%s", hints[int(simulation.tool)]);
  ImGui::TextDisabled("%s", D == 2 ? "Right button pans, wheel zooms." : "Right orbits, middle pans, wheel zooms.");
}

template <int D>
void show_scene(Panels& panels, Simulation<D>& simulation) {
  if (ImGui::BeginCombo("Gallery", simulation.entry.name.c_str(), ImGuiComboFlags_HeightLargest)) {
    for (const gallery::Entry& entry : gallery::entries()) {
      if (ImGui::Selectable(entry.name.c_str(), entry.name == simulation.entry.name)) panels.to_open = entry;
    }
    ImGui::EndCombo();
  }
  ImGui::TextWrapped("%s", simulation.entry.about.c_str());
  ImGui::InputText("##path", panels.save_path.data(), panels.save_path.size());
  ImGui::SameLine();
  if (ImGui::Button("Save")) simulation.save(panels.save_path.data());
  ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(0.75f, 0.15f, 0.15f, 1));
  if (!panels.load_error.empty()) ImGui::TextWrapped("%s", panels.load_error.c_str());
  ImGui::PopStyleColor();
  if (simulation.message.empty()) return;
  ImGui::TextWrapped("%s", simulation.message.c_str());
  if (ImGui::SmallButton("Dismiss")) simulation.message.clear();
}

template <int D>
void show_time(Panels& panels, Simulation<D>& simulation) {
  if (ImGui::Button(simulation.paused ? "Play###pause" : "Pause###pause", {56, 0}))
    simulation.paused = !simulation.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step")) {
    simulation.paused = true;
    simulation.step();
  }
  ImGui::SameLine();
  if (ImGui::Button("Restart")) panels.to_open = simulation.entry;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(100);
  ImGui::SliderFloat("##speed", &simulation.speed, 0.02f, 2, "%.2fx",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  int moment = int(simulation.moment());
  const std::string label = "step " + std::to_string(simulation.world().step_count());
  if (ImGui::SliderInt("##history", &moment, 0, int(simulation.moments()) - 1, label.c_str(), ImGuiSliderFlags_NoInput))
    simulation.go_to(size_t(moment));
}

void begin_panel(const char* name, ImVec2 corner, ImVec2 size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

template <int D>
void show_all(Panels& panels, Simulation<D>& simulation) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  begin_panel("Side", {0, 0}, {side_panel_width, screen.y - time_bar_height});
  ImGui::PushItemWidth(170);
  show_scene(panels, simulation);
  if (ImGui::CollapsingHeader("Tools", ImGuiTreeNodeFlags_DefaultOpen)) show_tools(simulation);
  if (ImGui::CollapsingHeader("Body", ImGuiTreeNodeFlags_DefaultOpen)) show_body(simulation.selected);
  if (ImGui::CollapsingHeader("World")) show_world(simulation.world());
  if (ImGui::CollapsingHeader("View")) show_view(simulation);
  if (ImGui::CollapsingHeader("Plots", ImGuiTreeNodeFlags_DefaultOpen)) show_plots(simulation);
  ImGui::PopItemWidth();
  ImGui::End();
  begin_panel("Time", {0, screen.y - time_bar_height}, {screen.x, time_bar_height});
  show_time(panels, simulation);
  ImGui::End();
}

}  // namespace

void Panels::show(AnySimulation& simulation) {
  std::visit([this](auto& one) { show_all(*this, *one); }, simulation);
}

}  // namespace tumble::sandbox
