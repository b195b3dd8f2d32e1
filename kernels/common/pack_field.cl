// Packs a plane of a field into the word for each cell that snapshot/layout.hpp describes.

// A value's place between black and white, or along the colour map, is (value - low) * scale.
kernel void pack_plane(global const SCALAR* values, uint first_cell, uint cells, uint lanes, uint components,
                       uint component, uint is_colour, float low, float scale, global uint* packed, ulong first_word) {
  const uint i = get_global_id(0);
  if (i >= cells) return;
  if (is_colour) {
    global const SCALAR* cell = values + (size_t)(first_cell + i) * lanes;
    const float3 colour = ((float3)((float)cell[0], (float)cell[1], (float)cell[2]) - low) * scale;
    packed[first_word + i] = as_uint((uchar4)(convert_uchar3_sat(255 * colour + 0.5f), (uchar)255));
  } else {
    const float value = component_of(values, first_cell + i, lanes, components, component, 0);
    const float place = (value - low) * scale;
    packed[first_word + i] = as_uint(isfinite(value) ? clamp(place, 0.0f, 1.0f) : NAN);
  }
}
