// Sums forces down the tree, to quadrupole order and with no stack. Eight neighbouring bodies walk together as a
// vector, and open a node if any of them must.

#define LANES 8
typedef real8 lanes;
#define LANE(value, lane) ((real*)&(value))[lane]
#define LANE_NUMBERS (real8)(0, 1, 2, 3, 4, 5, 6, 7)

// Work-items past the last body walk along with it, and write nothing. `bodies` is padded for them.
INLINE void walk(uint first, global const Node* nodes, global const real4* bodies, global const uint* order,
                 global real4* sums, uint count, real softening2, bool measuring) {
  const uint first_own = min(first, (count - 1) / LANES * LANES);
  global const real4* own = bodies + first_own;
  const lanes x = GATHER(own, x);
  const lanes y = GATHER(own, y);
  const lanes z = GATHER(own, z);
  lanes ax = 0, ay = 0, az = 0, potential = 0;
  const real apart2 = fmax(softening2, REAL_MIN);  // Bodies that coincide do not pull on each other.
  // They do have potential energy, unless there is no softening to keep it finite.
  const lanes per_softening = softening2 >= REAL_MIN ? rsqrt(softening2) : (real)0;
  // A node within the softening may stay closed with the body inside, whose own mass must then be taken out again.
  lanes own_mass_counted = GATHER(own, w);

  for (uint at = nodes[2 * count - 2].links.x; at != NO_NODE;) {
    const Node node = nodes[at];
    const lanes dx = node.centre.x - x, dy = node.centre.y - y, dz = node.centre.z - z;
    const lanes r2 = dz * dz + (dy * dy + (dx * dx + softening2));
    if (any(r2 < node.centre.w)) {
#pragma unroll 2
      for (uint j = node.links.z; j < node.links.w; ++j) {
        const real4 other = bodies[j];
        const lanes ex = other.x - x, ey = other.y - y, ez = other.z - z;
        const lanes s2 = ez * ez + (ey * ey + (ex * ex + softening2));
        const lanes inverse = s2 > apart2 ? inverse_root8(s2, true) : (lanes)(0);
        const lanes pull = other.w * inverse * (inverse * inverse);
        ax += ex * pull;
        ay += ey * pull;
        az += ez * pull;
        if (!measuring) continue;
        const real lane_of_other = (int)(j - first_own);
        potential += LANE_NUMBERS == lane_of_other ? (lanes)(0) : other.w * (s2 > apart2 ? inverse : per_softening);
        own_mass_counted = LANE_NUMBERS == lane_of_other ? (lanes)(0) : own_mass_counted;
      }
      at = node.links.x;
      continue;
    }
    const lanes inverse = r2 > apart2 ? inverse_root8(r2, true) : (lanes)(0);
    const lanes inverse2 = inverse * inverse;
    const lanes ux = dx * inverse2, uy = dy * inverse2, uz = dz * inverse2;
    const lanes cx = node.squares.x * ux + node.products.x * uy + node.products.z * uz;
    const lanes cy = node.products.x * ux + node.squares.y * uy + node.products.y * uz;
    const lanes cz = node.products.z * ux + node.products.y * uy + node.squares.z * uz;
    const lanes along = cx * ux + cy * uy + cz * uz;
    const lanes radial = 2.5f * along + (1 - node.products.w * inverse2);
    const lanes strength = node.squares.w * inverse * inverse2;
    ax += strength * (radial * dx - cx);
    ay += strength * (radial * dy - cy);
    az += strength * (radial * dz - cz);
    if (measuring) {
      const lanes apart = inverse * (1 + along / 2 - node.products.w * inverse2 / 3);
      potential += node.squares.w * (r2 > apart2 ? apart : per_softening);
    }
    at = node.links.y;
  }
  if (measuring) potential -= own_mass_counted * per_softening;

  for (uint lane = 0; lane < LANES && first + lane < count; ++lane) {
    sums[order[first + lane]] = (real4)(LANE(ax, lane), LANE(ay, lane), LANE(az, lane), LANE(potential, lane));
  }
}

#define FORCE_KERNEL(name, softened, measuring)                                                                   \
  kernel void name(uint2 range, global const Node* restrict nodes, global const real4* restrict bodies,           \
                   global const uint* restrict order, global real4* restrict sums, uint count, real softening2) { \
    if (range.x == range.y) return;                                                                               \
    walk((range.x + (uint)get_global_id(0)) * LANES, nodes, bodies, order, sums, count, softening2, measuring);   \
  }

FORCE_KERNELS
