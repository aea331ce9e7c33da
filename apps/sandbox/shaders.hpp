// The renderer's shaders.
#pragma once

namespace tumble::sandbox {

inline constexpr const char* vertex_shader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 offset;
layout(location = 4) in vec4 turn;
layout(location = 5) in vec4 tint;
uniform mat4 view_projection;
uniform float lift;
out vec3 at;
out vec3 facing;
out vec4 paint;

vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

void main() {
  at = offset + turned(position);
  facing = turned(normal);
  paint = color * tint;
  gl_Position = view_projection * vec4(at, 1.0);
  gl_Position.z -= lift;
}
)";

inline constexpr const char* shadow_shader = R"(#version 330 core
void main() {}
)";

inline constexpr const char* color_shader = R"(#version 330 core
in vec3 at;
in vec3 facing;
in vec4 paint;
uniform mat4 sun_projection;
uniform vec3 sun;
uniform vec3 eye;
uniform vec3 sky;
uniform vec3 grid;  // The offset along X and Z, and the size of a cell or 0.
uniform float texel;
uniform float haze;
uniform sampler2DShadow shadows;
out vec4 result;

float sunlit(vec3 n) {
  vec3 s = (sun_projection * vec4(at + n * texel * 1.5, 1.0)).xyz;
  float edge = smoothstep(0.85, 1.0, max(max(abs(s.x), abs(s.y)), abs(s.z)));
  float sum = 0.0;
  for (int i = 0; i < 4; ++i) {
    vec2 tap = (vec2(i & 1, i >> 1) - 0.5) / vec2(textureSize(shadows, 0));
    sum += texture(shadows, s * 0.5 + 0.5 + vec3(tap, -2e-4));
  }
  return mix(sum / 4.0, 1.0, edge);
}

void main() {
  vec3 color = paint.rgb;
  if (grid.z > 0.0) {
    vec2 cell = (at.xz + grid.xy) / grid.z, width = fwidth(cell);
    vec2 line = clamp(1.0 - abs(fract(cell + 0.5) - 0.5) / (width + 1e-6), 0.0, 1.0);
    color = mix(color, sky, 0.55) * (1.0 - 0.09 * max(line.x, line.y) * clamp(1.0 - 5.0 * length(width), 0.0, 1.0));
  }
  if (dot(facing, facing) > 0.01) {
    vec3 n = normalize(gl_FrontFacing ? facing : -facing);
    float direct = max(dot(n, sun), 0.0) * sunlit(n);
    float gloss = pow(max(dot(n, normalize(sun + normalize(eye - at))), 0.0), 40.0);
    color *= mix(vec3(0.54, 0.53, 0.55), vec3(0.72, 0.75, 0.81), n.y * 0.5 + 0.5) + vec3(0.42, 0.39, 0.31) * direct;
    color += 0.1 * gloss * direct;
  }
  result = vec4(mix(color, sky, smoothstep(0.15, 1.0, length(at - eye) * haze)), paint.a);
}
)";

}  // namespace tumble::sandbox
