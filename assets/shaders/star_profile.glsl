// A sprite's light at `offset` from its centre, in half widths.
vec3 light_at(vec4 peak, vec2 offset) {
  float distance2 = dot(offset, offset);
  float falloff = max(1.0 - distance2, 0.0);
  return peak.rgb * (falloff * falloff * falloff / (1.0 + peak.a * distance2));
}
