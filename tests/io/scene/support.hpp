// Scenes written once for both dimensions. In their text, <1, 2, 3> is a vector that loses its third number in 2D.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "math/dimension.hpp"
#include "tumble/io/scene.hpp"

namespace tumble::io::test {

using core::TUMBLE_DIM::dim;
using Loaded = LoadedWorld<dim>;

inline std::string scene_text(std::string_view sections) {
  std::string text = R"({"tumble": 1, "dimensions": )" + std::to_string(dim) + ", ";
  for (const char letter : sections) {
    if (letter == '>' && dim == 2) text.erase(text.rfind(','));
    text += letter == '<' ? '[' : letter == '>' ? ']' : letter;
  }
  return text + '}';
}

inline Result<Loaded> load(std::string_view sections, std::string_view path = "test.json") {
  const Result<SceneFile> file = SceneFile::parse(scene_text(sections), path);
  if (!file) return Error{file.error()};
  return load_world<dim>(*file);
}

/// A section `bodies` with one body of one shape.
inline std::string one_body(std::string_view shape, std::string_view keys = R"("type": "static")") {
  return R"("bodies": [{)" + std::string(keys) + R"(, "colliders": [{"shape": )" + std::string(shape) + "}]}]";
}

inline nd::Shape<dim> first_shape(const Loaded& loaded, size_t body = 0) {
  return loaded.world.body(loaded.scene.bodies().at(body)).colliders().at(0).shape();
}

inline nd::Vec<dim> vec(float x, float y, float z) {
  nd::Vec<dim> result;
  for (int axis = 0; axis < dim; ++axis) result[axis] = nd::Vec<3>{x, y, z}[axis];
  return result;
}

/// Whether the message starts with the file and `place`, and holds `cause`.
inline testing::AssertionResult refused(std::string_view sections, std::string_view place,
                                        std::string_view cause = "") {
  const Result<Loaded> loaded = load(sections);
  if (loaded) return testing::AssertionFailure() << "it was accepted";
  const std::string& message = loaded.error();
  if (message.starts_with("test.json: " + std::string(place)) && message.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << message;
}

}  // namespace tumble::io::test
