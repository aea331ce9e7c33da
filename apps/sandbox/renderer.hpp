// Draws pictures with OpenGL 3.3, in whatever context is current.
#pragma once

#include <unordered_map>

#include "image_files.hpp"
#include "picture.hpp"

namespace tumble::sandbox {

/// What it makes in the context lasts as long as the context. It throws if the driver refuses a shader or a size.
class Renderer {
 public:
  Renderer();

  /// Draws off screen, with anti-aliasing.
  void draw(const Picture& picture, const Camera& camera, int width, int height);
  /// Copies the last picture to the window, from a pixel counted from its lower left corner.
  void show(int left, int bottom) const;
  [[nodiscard]] Image read() const;

 private:
  struct Geometry {
    unsigned triangles = 0;
    unsigned lines = 0;
    bool used = false;
  };

  void resize(int width, int height);
  void keep_geometry(const Picture& picture);
  void draw_shadows(const Picture& picture, const Matrix& sun);
  void draw_batches(const Picture& picture, std::vector<Instance> Batch::* instances, bool lines);
  void draw_stream(unsigned mode, const std::vector<Vertex>& vertices);
  void draw_instances(unsigned mode, unsigned buffer, size_t count, const std::vector<Instance>& instances) const;

  unsigned color_program_ = 0, shadow_program_ = 0;
  unsigned stream_buffer_ = 0, instance_buffer_ = 0;
  unsigned shadow_target_ = 0, sampled_target_ = 0, resolved_target_ = 0;
  std::array<unsigned, 3> storage_{};
  int width_ = 0, height_ = 0;
  std::unordered_map<uint64_t, Geometry> geometry_;
};

}  // namespace tumble::sandbox
