// Recording with no display, in a surfaceless EGL context.
#include <epoxy/egl.h>

#include <stdexcept>

#include "renderer.hpp"
#include "sandbox.hpp"

namespace tumble::sandbox {
namespace {

class Headless {
 public:
  Headless() {
    constexpr EGLenum surfaceless_platform = 0x31DD;
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
      display_ = eglGetPlatformDisplayEXT(surfaceless_platform, nullptr, nullptr);
    if (display_ == EGL_NO_DISPLAY || !eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
      throw std::runtime_error("recording needs Mesa's EGL (on Debian: libegl1 libegl-mesa0 libgl1-mesa-dri)");
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display_, nullptr, EGL_NO_CONTEXT, wanted);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
      throw std::runtime_error("the graphics driver has no OpenGL 3.3");
  }
  ~Headless() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
  }
  Headless(const Headless&) = delete;
  Headless& operator=(const Headless&) = delete;

 private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
};

template <int D>
void record(Simulation<D>& simulation, const Flags& flags) {
  const Headless context;
  Renderer renderer;
  const auto image = [&] {
    const Picture& picture = simulation.picture();
    renderer.draw(picture, simulation.camera, flags.width, flags.height);
    return renderer.read();
  };
  std::optional<GifWriter> gif;
  if (flags.record.ends_with(".gif")) gif.emplace(flags.record, flags.width, flags.height);
  for (int step = 0; step <= flags.steps; ++step) {
    if (step > 0) simulation.world().step();
    if (gif && step % flags.every == 0) gif->add(image(), flags.every * simulation.world().options().time_step);
  }
  if (gif)
    gif->close();
  else
    write_png(flags.record, image());
  if (!simulation.message.empty()) std::fprintf(stderr, "tumble-sandbox: warning: %s\n", simulation.message.c_str());
}

}  // namespace

void record(AnySimulation& simulation, const Flags& flags) {
  std::visit([&](auto& one) { record(*one, flags); }, simulation);
}

}  // namespace tumble::sandbox
