// The velocities on the faces before the pressure acts, and where the surface is.
//
// `faces` has a cell's three velocities, and in w its fill: the share of the room around it that holds liquid. The
// surface lies where the fill is a half.

#define SURFACE_FILL 0.5f
// A cell with less room than this around it lies in a gap that particles may be too coarse to enter.
#define NARROW_ROOM 0.35f

// Of a cell whose centre is so many cells below a level surface.
INLINE real fill_at_depth(real depth) {
  return weight_behind(-depth);
}

// The depth of a cell's centre at which three layers, with that `room` and at those `heights`, would hold `held`.
INLINE real depth_holding(real held, real3 room, real3 heights) {
  real depth = 0;
  for (real reach = 0.5f; reach > 0.002f; reach /= 2) {
    const real3 fills =
        (real3)(fill_at_depth(depth - heights.x), fill_at_depth(depth - heights.y), fill_at_depth(depth - heights.z));
    depth += dot(room, fills) < held ? reach : -reach;
  }
  return depth;
}

// A cut cell has too few particles of its own to judge by, so its neighbours count too.
INLINE real cut_fill(int4 size, const Liquid* liquid, int3 cell, global const int* sums, global const real4* closed,
                     global const real* pressure) {
  real held = 0;
  real3 layers = 0;  // The room below, beside and above.
  real highest = 0;
  for (int k = 0; k < 27; ++k) {
    const int3 offset = place_in((int3)(3), k) - 1;
    const int at = index_of(size, clamp(cell + offset, (int3)(1), convert_int3(liquid->cells.xyz)));
    const real weight = (offset.x ? 0.25f : 0.5f) * (offset.y ? 0.25f : 0.5f) * (offset.z ? 0.25f : 0.5f);
    held += weight * fullness_at(sums, size, liquid, at);
    layers += weight * (1 - closed[at].w) * convert_real3(step_along(offset.z + 1));
    highest = fmax(highest, pressure[at]);
  }
  const real room = layers.x + layers.y + layers.z;
  // A gap that counted as air would drain the liquid around it for ever.
  if (room < NARROW_ROOM && highest > liquid->deep) return 1;
  const real plain = held / fmax(room, (real)0.01f);
  if (plain < 0.02f || layers.z < 0.9f * layers.x) return plain;

  // On a shore the room lies above the cell's centre, and is emptier. Taken for the cell's own fill, that would draw a
  // current up the slope. So the level is found that would hold what is there. A layer's room is centred above its
  // middle by the weights' variance, a sixth, times the room's relative slope.
  const real3 shares = layers * (real3)(4, 2, 4);
  const real3 slopes = (real3)(shares.y - shares.x, (shares.z - shares.x) / 2, shares.z - shares.y);
  const real3 heights = (real3)(-1, 0, 1) + fmin(slopes / (6 * shares + 1e-6f), (real)0.6f);
  return fill_at_depth(depth_holding(held, layers, heights));
}

kernel void average_faces(GRID_ARGUMENTS, global const int* restrict sums, global const real4* restrict closed,
                          global const real* restrict pressure, global real4* restrict faces) {
  const real speed_unit = liquid.cell.w / (SPEED_UNIT * liquid.dt);
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner_of(tiles, entry) + place_in_tile(k);
      const int at = index_of(size, cell);
      real across[3];
      FOR_EACH_AXIS(axis) {
        across[axis] = speed_unit * sum_at(sums, size, MOMENTUM_PLANE(axis), at) /
                       max(sum_at(sums, size, WEIGHT_PLANE(axis), at), 1);
      }
      real fill = fullness_at(sums, size, &liquid, at);
      if (closed[at].w > 0 && in_tank(&liquid, cell)) fill = cut_fill(size, &liquid, cell, sums, closed, pressure);
      faces[at] = (real4)(across[0], across[1], across[2], fmin(fill, (real)1));
    }
  }
}

// One explicit sweep of viscosity. The liquid sticks to solids, and feels nothing from the air.
kernel void spread_velocity(GRID_ARGUMENTS, SOLID_ARGUMENTS, global const Body* bodies, global const Motion* motions,
                            global const int* restrict sums, global const real4* restrict from,
                            global real4* restrict to) {
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner_of(tiles, entry) + place_in_tile(k);
      const int at = index_of(size, cell);
      const real4 own = from[at];
      real change[3] = {0, 0, 0};
      FOR_EACH_AXIS(axis) {
        if (!inner_face(&liquid, cell, axis) || sum_at(sums, size, WEIGHT_PLANE(axis), at) == 0) continue;
        FOR_EACH_SIDE(side) {
          const int3 other = cell + step_across(side);
          const int there = index_of(size, other);
          const real velocity = ALONG(own, axis);
          real beside = sum_at(sums, size, WEIGHT_PLANE(axis), there) > 0 ? ALONG(from[there], axis) : velocity;
          // A wall that runs along the flow is half a cell away, and one across it a whole cell.
          if (!inner_face(&liquid, other, axis)) {
            beside = side / 2 == axis ? 0 : -velocity;
          } else if (ALONG(closed[there], axis) > 0.5f) {
            const int owner = ALONG(owners[there], axis);
            const real3 solid =
                velocity_at(face_centre(&liquid, other, axis) - bodies[owner].centre.xyz, motions[owner]);
            beside = ALONG(solid, axis);
          }
          change[axis] += ALONG(liquid.spreading, side / 2) * (beside - velocity);
        }
      }
      to[at] = own + (real4)(change[0], change[1], change[2], 0);
    }
  }
}
