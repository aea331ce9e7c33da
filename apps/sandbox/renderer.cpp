// A shadow pass and a multisampled colour pass, each with one instanced call for each shape.
#include "renderer.hpp"

#include <epoxy/gl.h>

#include <algorithm>
#include <cstddef>
#include <stdexcept>

#include "shaders.hpp"

namespace tumble::sandbox {
namespace {

constexpr int shadow_size = 2048;
constexpr Vec3 sky{0.945f, 0.953f, 0.965f};

GLuint link(const char* fragment_shader) {
  const GLuint program = glCreateProgram();
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, stage == GL_VERTEX_SHADER ? &vertex_shader : &fragment_shader, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == 0) {
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    throw std::runtime_error(std::string("the graphics driver refused a shader: ") + log);
  }
  return program;
}

template <class T>
void upload(GLuint buffer, const std::vector<T>& items, GLenum usage) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(items.size() * sizeof(T)), items.data(), usage);
}

void attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
  glVertexAttribPointer(index, count, type, type != GL_FLOAT, GLsizei(stride), reinterpret_cast<void*>(offset));
}

void set(GLuint program, const char* name, float value) { glUniform1f(glGetUniformLocation(program, name), value); }
void set(GLuint program, const char* name, const Vec3& v) {
  glUniform3f(glGetUniformLocation(program, name), v.x, v.y, v.z);
}
void set(GLuint program, const char* name, const Matrix& matrix) {
  glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, matrix.data());
}

/// Cells of a round size that stay where they are in the world.
Vec3 grid_of(const Camera& camera) {
  const double cell = std::pow(10.0, std::floor(std::log10(camera.reach / 1.2)));
  const auto offset = [&](const Vec3& local) {
    const Vec3 axis = camera.upright * local;
    return float(std::fmod(camera.target.x * axis.x + camera.target.y * axis.y + camera.target.z * axis.z, cell));
  };
  return {offset({1, 0, 0}), offset({0, 0, 1}), float(cell)};
}

}  // namespace

Renderer::Renderer() : color_program_(link(color_shader)), shadow_program_(link(shadow_shader)) {
  GLuint layout = 0, shadows = 0;
  glGenVertexArrays(1, &layout);
  glBindVertexArray(layout);
  for (GLuint index = 0; index < 6; ++index) {
    glEnableVertexAttribArray(index);
    glVertexAttribDivisor(index, index / 3);
  }
  for (GLuint* buffer : {&stream_buffer_, &instance_buffer_}) glGenBuffers(1, buffer);
  for (GLuint* target : {&shadow_target_, &sampled_target_, &resolved_target_}) glGenFramebuffers(1, target);
  glGenRenderbuffers(GLsizei(storage_.size()), storage_.data());

  // Unit 0 is left to the panels.
  glActiveTexture(GL_TEXTURE1);
  glGenTextures(1, &shadows);
  glBindTexture(GL_TEXTURE_2D, shadows);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_size, shadow_size, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
               nullptr);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glActiveTexture(GL_TEXTURE0);
  glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadows, 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glUseProgram(color_program_);
  glUniform1i(glGetUniformLocation(color_program_, "shadows"), 1);
}

void Renderer::resize(int width, int height) {
  if (width == width_ && height == height_) return;
  width_ = width;
  height_ = height;
  const auto attach = [&](GLuint target, GLenum place, GLuint storage, GLenum format, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, storage);
  };
  attach(resolved_target_, GL_COLOR_ATTACHMENT0, storage_[0], GL_RGBA8, 0);
  attach(sampled_target_, GL_COLOR_ATTACHMENT0, storage_[1], GL_RGBA8, 4);
  attach(sampled_target_, GL_DEPTH_ATTACHMENT, storage_[2], GL_DEPTH_COMPONENT24, 4);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw std::runtime_error("the graphics driver refused a picture of this size");
}

void Renderer::keep_geometry(const Picture& picture) {
  for (const Batch& batch : picture.batches) {
    Geometry& geometry = geometry_[batch.key];
    geometry.used = true;
    if (geometry.triangles != 0) continue;
    for (GLuint* buffer : {&geometry.triangles, &geometry.lines}) glGenBuffers(1, buffer);
    upload(geometry.triangles, batch.triangles, GL_STATIC_DRAW);
    upload(geometry.lines, batch.lines, GL_STATIC_DRAW);
  }
  for (auto entry = geometry_.begin(); entry != geometry_.end();) {
    if (std::exchange(entry->second.used, false)) {
      ++entry;
      continue;
    }
    for (GLuint* buffer : {&entry->second.triangles, &entry->second.lines}) glDeleteBuffers(1, buffer);
    entry = geometry_.erase(entry);
  }
}

void Renderer::draw_instances(unsigned mode, unsigned buffer, size_t count,
                              const std::vector<Instance>& instances) const {
  if (count == 0 || instances.empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
  attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal));
  attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, color));
  upload(instance_buffer_, instances, GL_STREAM_DRAW);
  attribute(3, 3, GL_FLOAT, sizeof(Instance), offsetof(Instance, position));
  attribute(4, 4, GL_FLOAT, sizeof(Instance), offsetof(Instance, rotation));
  attribute(5, 4, GL_UNSIGNED_BYTE, sizeof(Instance), offsetof(Instance, color));
  glDrawArraysInstanced(mode, 0, GLsizei(count), GLsizei(instances.size()));
}

void Renderer::draw_stream(unsigned mode, const std::vector<Vertex>& vertices) {
  upload(stream_buffer_, vertices, GL_STREAM_DRAW);
  draw_instances(mode, stream_buffer_, vertices.size(), {Instance()});
}

void Renderer::draw_batches(const Picture& picture, std::vector<Instance> Batch::* instances, bool lines) {
  for (const Batch& batch : picture.batches) {
    const Geometry& geometry = geometry_[batch.key];
    if (lines)
      draw_instances(GL_LINES, geometry.lines, batch.lines.size(), batch.*instances);
    else
      draw_instances(GL_TRIANGLES, geometry.triangles, batch.triangles.size(), batch.*instances);
  }
}

void Renderer::draw_shadows(const Picture& picture, const Matrix& sun) {
  glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
  glViewport(0, 0, shadow_size, shadow_size);
  glClear(GL_DEPTH_BUFFER_BIT);
  glUseProgram(shadow_program_);
  set(shadow_program_, "view_projection", sun);
  draw_batches(picture, &Batch::opaque, false);
}

void Renderer::draw(const Picture& picture, const Camera& camera, int width, int height) {
  resize(width, height);
  keep_geometry(picture);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  const Rotation3 to_sun = Rotation3::from_angle({0, -0.5f, 0}) * Rotation3::from_angle({-0.95f, 0, 0});
  const float lit_reach = 2.2f * camera.reach * std::max(camera.aspect, 1.0f);
  const Matrix sun = orthographic(to_sun, {lit_reach, lit_reach, 2 * lit_reach});
  if (!camera.flat) draw_shadows(picture, sun);

  glBindFramebuffer(GL_FRAMEBUFFER, sampled_target_);
  glViewport(0, 0, width, height);
  glClearColor(sky.x, sky.y, sky.z, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  const GLuint program = color_program_;
  glUseProgram(program);
  set(program, "view_projection", camera.view_projection());
  set(program, "sun_projection", sun);
  set(program, "sun", to_sun * Vec3{0, 0, 1});
  set(program, "eye", camera.to_local(camera.eye()));
  set(program, "sky", sky);
  set(program, "texel", 2 * lit_reach / shadow_size);
  set(program, "haze", camera.flat ? 0 : 1 / (7 * camera.distance()));
  set(program, "lift", 0);

  set(program, "grid", camera.flat ? Vec3() : grid_of(camera));
  draw_stream(GL_TRIANGLES, picture.ground);
  set(program, "grid", Vec3());
  draw_batches(picture, &Batch::opaque, false);
  set(program, "lift", camera.flat ? 5e-7f : 4e-5f);
  draw_batches(picture, &Batch::opaque, true);

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDepthMask(GL_FALSE);
  if (camera.flat) glDisable(GL_DEPTH_TEST);
  draw_batches(picture, &Batch::translucent, false);
  draw_batches(picture, &Batch::translucent, true);
  draw_stream(GL_TRIANGLES, picture.fills);
  glDisable(GL_DEPTH_TEST);
  draw_stream(GL_LINES, picture.lines);
  glPointSize(std::max(3.0f, float(height) / 160));
  draw_stream(GL_POINTS, picture.points);

  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_target_);
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_target_);
}

void Renderer::show(int left, int bottom) const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glBlitFramebuffer(0, 0, width_, height_, left, bottom, left + width_, bottom + height_, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
}

Image Renderer::read() const {
  Image image{width_, height_, std::vector<uint8_t>(size_t{3} * width_ * height_)};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width_, height_, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  const auto row = [&](int index) { return image.rgb.begin() + ptrdiff_t{3} * width_ * index; };
  for (int i = 0; i < height_ / 2; ++i) std::swap_ranges(row(i), row(i + 1), row(height_ - 1 - i));
  return image;
}

}  // namespace tumble::sandbox
