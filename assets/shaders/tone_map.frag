#version 330 core
// Adds the stars to their glow, and brings that light into the display's range.

uniform sampler2D stars;
uniform sampler2D glow;

in vec2 place;
out vec4 colour;

const vec3 sky = vec3(0.00030, 0.00042, 0.00110);

void main() {
  vec3 light = min(texture(stars, place).rgb + texture(glow, place).rgb, 6e4) + sky;
  // Dividing by the brightest channel keeps the hue; a little of each channel's own lets the core burn to white.
  float brightest = max(light.r, max(light.g, light.b));
  vec3 mapped = light / (1.0 + mix(vec3(brightest), light, 0.6));
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  colour = vec4(sqrt(mapped) + dither / 255.0, 1.0);
}
