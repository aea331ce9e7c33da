// Imports files that a test writes, and asks what the scene holds.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "support/scratch.hpp"
#include "tumble/io/import.hpp"

namespace tumble::io::test {

class Import : public testing::Test {
 protected:
  Result<ImportedScene> import_text(const std::string& name, const std::string& bytes,
                                    const ImportOptions& options = {}) {
    scratch.write(name, bytes);
    return import_scene(scratch.path(name), options);
  }

  template <int D>
  nd::World<D> load(const std::string& name, const std::string& bytes, const ImportOptions& options = {}) {
    const Result<ImportedScene> scene = import_text(name, bytes, options);
    if (!scene) throw std::runtime_error(scene.error());
    return std::move((*load_world<D>(scene->file)).world);
  }

  /// A map at one unit to the pixel.
  nd::World<2> load_map(const std::string& bytes, ImportOptions options = {}) {
    options.scale = 1;
    return load<2>(bytes.starts_with('{') ? "map.json" : "map.tmx", bytes, options);
  }

  testing::AssertionResult refused(const std::string& name, const std::string& bytes, const std::string& message,
                                   const ImportOptions& options = {}) {
    const std::string error = import_text(name, bytes, options).error();
    if (error.starts_with(scratch.path(name) + ": ") && error.find(message) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the error is: " << error;
  }

  tumble::test::Scratch scratch;
};

template <int D>
std::vector<nd::Collider<D>> colliders_of(const nd::World<D>& world) {
  std::vector<nd::Collider<D>> all;
  for (const nd::Body<D>& body : world.bodies()) {
    for (const nd::Collider<D>& collider : body.colliders()) all.push_back(collider);
  }
  return all;
}

/// Whether the collider's box is this one on Tiled's screen, where Y is down.
inline testing::AssertionResult covers(const nd::Collider<2>& collider, double left, double top, double right,
                                       double bottom) {
  const auto [min, max] = collider.shape().bounds(collider.pose());
  if (std::abs(min.x - left) + std::abs(max.y + top) + std::abs(max.x - right) + std::abs(min.y + bottom) < 0.02) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it covers " << min.x << ", " << -max.y << ", " << max.x << ", " << -min.y;
}

inline std::string to_base64(const std::string& bytes) {
  const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    uint32_t bits = 0;
    for (size_t i = at; i < at + 3; ++i) bits = (bits << 8) | (i < bytes.size() ? uint8_t(bytes[i]) : 0U);
    for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[(bits >> (18 - 6 * i)) & 63] : '=';
  }
  return text;
}

template <class T>
std::string bytes_of(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

/// A map of 4 by 2 cells of 16 pixels, unless `attributes` says otherwise.
inline std::string tmx(const std::string& content, const std::string& attributes = "") {
  const std::string usual = R"(orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16")";
  return "<map " + (attributes.empty() ? usual : attributes) + ">\n" + content + "\n</map>";
}

inline std::string tileset(const std::string& content = "",
                           const std::string& attributes = R"(tilewidth="16" tileheight="16")") {
  return R"(<tileset firstgid="1" )" + attributes + ">" + content + "</tileset>";
}

inline std::string tile(int id, const std::string& shapes) {
  return "<tile id=\"" + std::to_string(id) + "\"><objectgroup>" + shapes + "</objectgroup></tile>";
}

inline std::string layer(const std::string& name, const std::string& csv, const std::string& content = "") {
  return "<layer name=\"" + name + "\">" + content + "<data encoding=\"csv\">" + csv + "</data></layer>";
}

inline std::string objects(const std::string& name, const std::string& content) {
  return "<objectgroup name=\"" + name + "\">" + content + "</objectgroup>";
}

inline std::string property(const std::string& name, const std::string& value) {
  return "<properties><property name=\"" + name + "\" value=\"" + value + "\"/></properties>";
}

}  // namespace tumble::io::test
