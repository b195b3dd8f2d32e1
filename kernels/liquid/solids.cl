// How obstacles cut the grid: the variational method of Batty, Bertails and Bridson (2007).
//
// Each face has a closed share: that of a cell-sized box around it which is solid. Flow passes through the rest, and
// the closed share moves with its owner, the obstacle that covers the most of it. The array `closed` has the three
// faces' shares, and in w the share of the cell's particles that solids have taken the room of.

#define SOLID_ARGUMENTS \
  global const real4 *restrict closed, global const uchar4 *restrict owners, global const ulong *restrict nearby

// In cells. A tile's bit in `nearby` is set for each obstacle that comes this close to it.
#define NEARBY_REACH 4
// Narrower openings are shut. They would carry no flow to speak of, and slow the solve.
#define LEAST_OPENING 0.02f
// Left open under a free body, so that pressure reaches beneath one that stands on the floor, and can lift it.
#define SEEPAGE 0.05f

#define FOR_EACH_BIT(index, mask)                                                                                    \
  for (ulong rest_of_##index = (mask), index = 0; rest_of_##index != 0 && (index = 63 - clz(rest_of_##index), true); \
       rest_of_##index ^= 1ul << index)

// Of the weight with which particles count towards a cell, the share that lies behind a flat wall so many cells away.
INLINE real weight_behind(real distance) {
  const real near = 1 - fmin(fabs(distance), (real)1);
  return distance > 0 ? near * near / 2 : 1 - near * near / 2;
}

// Shares are added, so that two solids that touch leave no crack between them.
INLINE real4 cut_cell(const Liquid* liquid, int3 cell, ulong mask, BODY_ARGUMENTS, uchar4* owner) {
  real shares[3] = {0, 0, 0};
  real most[3] = {0, 0, 0};
  uchar found[3] = {0, 0, 0};
  real taken = 0;
  FOR_EACH_BIT(index, mask) {
    const real from_centre = to_body(centre_of(liquid, cell), index, BODY_VALUES).w * liquid->per_cell.w;
    if (from_centre > 1.5f) continue;
    taken += weight_behind(from_centre);
    FOR_EACH_AXIS(axis) {
      const real distance = to_body(face_centre(liquid, cell, axis), index, BODY_VALUES).w * liquid->per_cell.w;
      const real share = clamp(0.5f - distance, (real)0, (real)1);
      shares[axis] += share;
      if (share > most[axis]) found[axis] = index;
      most[axis] = fmax(most[axis], share);
    }
  }
  FOR_EACH_AXIS(axis) {
    if (shares[axis] > 1 - LEAST_OPENING) shares[axis] = 1;
    if (axis < 2 && cell.z == 1 && is_free(inertias, found[axis]))
      shares[axis] = fmin(shares[axis], (real)(1 - SEEPAGE));
  }
  *owner = (uchar4)(found[0], found[1], found[2], 0);
  return (real4)(shares[0], shares[1], shares[2], fmin(taken, (real)1));
}

// `share` is the face's from `closed`. The tank's own walls are not in that array.
INLINE real opening_of(const Liquid* liquid, int3 cell, int axis, real4 share) {
  return inner_face(liquid, cell, axis) ? 1 - ALONG(share, axis) : 0;
}

// What the closed shares of a cell's faces sweep out of it, with each obstacle moving as `motions` says.
INLINE real solid_outflow(int4 size, const Liquid* liquid, int3 cell, global const real4* closed,
                          global const uchar4* owners, global const Body* bodies, global const Motion* motions) {
  real outflow = 0;
  FOR_EACH_SIDE(side) {
    const int axis = side / 2;
    const int3 face = cell + (side & 1) * step_along(axis);
    const real share = ALONG(closed[index_of(size, face)], axis);
    if (share == 0 || !inner_face(liquid, face, axis)) continue;
    const int owner = ALONG(owners[index_of(size, face)], axis);
    const real3 velocity = velocity_at(face_centre(liquid, face, axis) - bodies[owner].centre.xyz, motions[owner]);
    outflow += (side & 1 ? share : -share) * ALONG(liquid->aspect, axis) * ALONG(velocity, axis);
  }
  return outflow;
}

// The impulse of a potential on each obstacle, in cell masses times m/s, as PARTS parts. It is the transpose of
// solid_outflow, which keeps the pressure's equations symmetric. The potential is the first of every `stride` reals.
kernel void sum_impulses(int4 size, Liquid liquid, SOLID_ARGUMENTS, global const Body* bodies,
                         global const Inertia* inertias, global const real4* restrict stencils,
                         global const real* restrict potential, uint stride, real scale, real lowest, real highest,
                         ulong wanted, global Motion* impulse_parts) {
  local real2 room[GROUP + 16];
  const int body = get_group_id(0) / PARTS;
  if (!(wanted >> body & 1)) return;
  const real3 centre = bodies[body].centre.xyz;
  const real reach = inertias[body].reach.x + 2 * liquid.cell.w;
  const int3 first = convert_int3(grid_point(&liquid, centre - reach)) / TILE;
  const int3 across = convert_int3(grid_point(&liquid, centre + reach)) / TILE - first + 1;

  real3 push = 0;
  real3 twist = 0;
  for (int tile = get_group_id(0) % PARTS; tile < across.x * across.y * across.z; tile += PARTS) {
    const int3 corner = TILE * (first + place_in(across, tile));
    if (!(nearby[tile_holding(size, corner)] >> body & 1)) continue;
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner + place_in_tile(k);
      const int at = index_of(size, cell);
      const real4 shares = closed[at];
      FOR_EACH_AXIS(axis) {
        if (ALONG(shares, axis) == 0 || ALONG(owners[at], axis) != body || !inner_face(&liquid, cell, axis)) continue;
        const int before = at - index_of(size, step_along(axis));
        const real low = stencils[size.w + before].w > 0 ? clamp(potential[stride * before], lowest, highest) : 0;
        const real high = stencils[size.w + at].w > 0 ? clamp(potential[stride * at], lowest, highest) : 0;
        const real3 impulse =
            convert_real3(step_along(axis)) * (ALONG(shares, axis) * ALONG(liquid.aspect, axis) * (low - high));
        push += impulse;
        twist += cross(face_centre(&liquid, cell, axis) - centre, impulse);
      }
    }
  }
  const real2 x = sum_over_group((real2)(push.x, twist.x), room) * scale;
  const real2 y = sum_over_group((real2)(push.y, twist.y), room) * scale;
  const real2 z = sum_over_group((real2)(push.z, twist.z), room) * scale;
  const Motion part = {(real4)(x.s0, y.s0, z.s0, 0), (real4)(x.s1, y.s1, z.s1, 0)};
  if (get_local_id(0) == 0) impulse_parts[get_group_id(0)] = part;
}
