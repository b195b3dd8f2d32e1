#version 330 core

#include "common/extras.glsl"
#include "common/snapshot.glsl"
#include "common/view.glsl"

uniform vec2 radii;  // Of a ball, at the lowest trait and at the highest.
layout(location = 0) in uvec2 packed_particle;
flat out vec3 ring;  // The centre and the radius, in pixels.
flat out float line_width;

void main() {
  Particle particle = unpack(packed_particle);
  vec3 centre = in_view(particle.position);
  float radius = mix(radii.x, radii.y, float(particle.trait) / 15.0) * extras_of(uint(gl_VertexID)).size;
  if (particle_shape == dart_shape) radius *= dart_reach;
  line_width = max(canvas.y / 540.0, 1.5);
  // Drivers limit a point's size, some to 255 pixels.
  ring = vec3(canvas / 2.0 + focal_length * centre.xy / centre.z,
              min(radius * focal_length / centre.z + 6.0 * line_width, 110.0));
  bool seen = centre.z > nearest && !is_absent(particle);
  gl_Position = seen ? vec4(2.0 * ring.xy / canvas - 1.0, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
  gl_PointSize = seen ? 2.0 * (ring.z + 2.0 * line_width) : 1.0;
}
