// The `run` command of `tumble` for another engine, on the subset of the format that the
// comparisons need. Anything outside that subset is refused with exit status 2.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

using Json = nlohmann::json;
using Triple = std::array<float, 3>;

inline void allow(const Json& object, std::initializer_list<std::string> keys) {
  for (const auto& item : object.items())
    if (std::find(keys.begin(), keys.end(), item.key()) == keys.end()) throw std::runtime_error(item.key());
}

inline Triple triple(const Json& v) { return {v[0], v[1], v.size() > 2 ? v[2].get<float>() : 0.0f}; }
inline Triple triple(const Json& object, const char* key, Triple fallback = {}) {
  return object.contains(key) ? triple(object[key]) : fallback;
}

// Peer supplies: dimensions, Body, Peer(world, threads), add_body, add_joint, ready, step and state.
template <class Peer>
int run(int argc, char** argv) try {
  std::map<std::string, int> flags{{"--steps", 600}, {"--every", 1}, {"--threads", 1}};
  for (int i = 3; i + 1 < argc; ++i)
    if (flags.contains(argv[i])) flags[argv[i]] = std::stoi(argv[i + 1]);
  if (argc < 3) throw std::runtime_error("usage: run SCENE [--steps N] [--every K] [--threads T]");

  Json scene = Json::parse(std::ifstream(argv[2]));
  allow(scene, {"tumble", "dimensions", "world", "shapes", "bodies", "joints"});
  if (scene["dimensions"] != Peer::dimensions) throw std::runtime_error("dimensions");
  const Json world = scene.value("world", Json::object());
  allow(world, {"gravity", "sleep", "bounce_threshold", "substeps"});
  Peer peer(world, flags["--threads"]);

  std::map<std::string, typename Peer::Body> by_name{
      {"", peer.add_body({{"type", "static"}, {"colliders", Json::array()}})}};
  std::vector<std::string> moving;
  int index = 0;
  for (Json& body : scene["bodies"]) {
    allow(body, {"name", "type", "position", "rotation", "velocity", "angular_velocity", "mass", "linear_damping",
                 "bullet", "colliders"});
    for (Json& collider : body["colliders"]) {
      allow(collider, {"shape", "position", "density", "friction", "restitution", "group"});
      if (collider["shape"].is_string()) collider["shape"] = scene["shapes"][collider["shape"].get<std::string>()];
    }
    const std::string name = body.value("name", "#" + std::to_string(index++));
    by_name[name] = peer.add_body(body);
    if (body.value("type", "dynamic") != "static") moving.push_back(name);
  }
  for (const Json& joint : scene.value("joints", Json::array())) {
    if (joint["type"] == "hinge")
      allow(joint, {"type", "a", "b", "anchor", "axis", "limits", "motor"});
    else if (joint["type"] == "ball")
      allow(joint, {"type", "a", "b", "anchor", "axis", "cone", "twist", "motor"});
    else if (joint["type"] == "fixed")
      allow(joint, {"type", "a", "b", "anchor"});
    else
      throw std::runtime_error(joint["type"]);
    if (joint.contains("motor")) allow(joint["motor"], {"speed", "max_force"});
    peer.add_joint(by_name.at(joint.value("a", "")), by_name.at(joint["b"]), joint);
  }
  peer.ready();

  std::chrono::duration<double, std::milli> spent{};
  for (int step = 0; step <= flags["--steps"]; ++step) {
    if (step > 0) {
      const auto start = std::chrono::steady_clock::now();
      peer.step(1.0f / 60, world.value("substeps", 4));
      spent += std::chrono::steady_clock::now() - start;
    }
    if (step % flags["--every"] != 0 && step != flags["--steps"]) continue;
    Json bodies = Json::array();
    for (const std::string& name : moving) {
      bodies.push_back(peer.state(by_name[name]));
      bodies.back()["name"] = name;
    }
    std::cout << Json{{"step", step}, {"bodies", bodies}} << '\n';
  }
  std::cout << Json{{"steps", flags["--steps"]}, {"step_ms", spent.count()}} << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "not covered by this adapter: " << error.what() << '\n';
  return 2;
}
