// A periodic box, for a search that knows nothing of one. Near a face, a point also looks from beyond the opposite one.

// A bit for each axis on which the point is within reach of a face.
INLINE int axes_near_a_face(SubstepGrid grid, real3 point) {
  const real3 gap = fmin(point - substep_low(grid), substep_low(grid) + substep_size(grid) - point);
  return (gap.x < substep_reach(grid)) + 2 * (gap.y < substep_reach(grid)) + 4 * (gap.z < substep_reach(grid));
}

INLINE real3 image_of(SubstepGrid grid, real3 point, int axes) {
  const real3 across = point - substep_low(grid) < substep_size(grid) / 2 ? substep_size(grid) : -substep_size(grid);
  return point + across * convert_real3((int3)(axes) >> (int3)(0, 1, 2) & (int3)(1));
}

// Runs what follows with `image` as the point itself, and then as each of its images that is within reach of the box.
#define FOR_EACH_IMAGE(image, point)                   \
  const int near_axes = axes_near_a_face(grid, point); \
  real3 image = point;                                 \
  for (int axes = 0, more = 1; more;                   \
       axes = (axes - near_axes) & near_axes, more = axes != 0, image = image_of(grid, point, axes))
