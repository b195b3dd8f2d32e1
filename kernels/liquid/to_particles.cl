// From the solved grid back to the particles.
//
// `flow` has four planes of real2. The first three have, for each axis, a face's velocity and its shift: how far the
// density correction moves the particles there. The last has a cell's pressure and fill.

// In cells. A particle that moves farther in a step is at fault.
#define LONGEST_MOVE 24
#define LONGEST_SHIFT 0.5f
// Particles are kept this far from a solid.
#define CLEARANCE 0.02f

// What the potentials add to a face, if it is open and has a wet cell on either side.
INLINE bool solved_change(int4 size, const Liquid* liquid, int3 cell, int axis, global const real4* closed,
                          global const real4* faces, global const real2* potential, real2* change) {
  if (!inner_face(liquid, cell, axis)) return false;
  const int at = index_of(size, cell);
  const int before = at - index_of(size, step_along(axis));
  const real high = faces[at].w;
  const real low = faces[before].w;
  if (fmax(low, high) <= SURFACE_FILL || ALONG(closed[at], axis) == 1) return false;
  const real apart = fmin(low, high) > SURFACE_FILL ? 1 : distance_to_surface(fmax(low, high), fmin(low, high));
  *change = (potential[before] - potential[at]) * (ALONG(liquid->aspect, axis) / apart);
  return true;
}

// A face that was not solved for follows those beside it that were. In the air it takes their acceleration, so a drop
// keeps its own speed. In a solid it takes their velocity, so the liquid slips.
INLINE real2 flow_across(int4 size, const Liquid* liquid, int3 cell, int axis, global const int* sums,
                         global const real4* closed, global const real4* faces, global const real2* potential) {
  const int at = index_of(size, cell);
  const real fall = liquid->dt * ALONG(liquid->gravity, axis);
  const real2 unsolved = (real2)(ALONG(faces[at], axis) + fall, 0);
  real2 change;
  if (solved_change(size, liquid, cell, axis, closed, faces, potential, &change)) return unsolved + change;
  if (sum_at(sums, size, WEIGHT_PLANE(axis), at) == 0) return 0;
  if (!inner_face(liquid, cell, axis)) {  // One of the tank's walls, which spray may leave but not enter.
    const bool low = ALONG(cell, axis) == 1;
    const bool wet = faces[low ? at : at - index_of(size, step_along(axis))].w > SURFACE_FILL;
    return !wet && low == (unsolved.x > 0) ? unsolved : (real2)(0);
  }

  const bool solid = ALONG(closed[at], axis) == 1;
  real2 sum = 0;
  int solved = 0;
  for (int side = 0; side < 6; ++side) {
    const int3 other = cell + step_across(side);
    if (!solved_change(size, liquid, other, axis, closed, faces, potential, &change)) continue;
    sum += change;
    if (solid) sum.x += ALONG(faces[index_of(size, other)], axis) + fall - unsolved.x;
    ++solved;
  }
  return unsolved + sum / max(solved, 1);
}

kernel void apply_pressure(GRID_ARGUMENTS, global const int* restrict sums, global const real4* restrict closed,
                           global const real4* restrict faces, global const real2* restrict potential,
                           global real2* restrict flow, global real* restrict pressure,
                           global const real2* restrict error_parts, global SolveRecord* record) {
  local real2 room[GROUP + 16];
  const int cells = size.x * size.y * size.z;
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner_of(tiles, entry) + place_in_tile(k);
      const int at = index_of(size, cell);
      FOR_EACH_AXIS(axis)
      flow[axis * cells + at] = flow_across(size, &liquid, cell, axis, sums, closed, faces, potential);
      pressure[at] = potential[at].x * liquid.pascals;
      flow[CELL_CENTRES * cells + at] = (real2)(potential[at].x * liquid.pascals, faces[at].w);
    }
  }
  // Every group adds them up, since PoCL miscompiles a barrier that follows a return.
  const real2 error = sum_of_parts(error_parts, room);
  if (get_global_id(0) > 0 || tiles[LISTED_TILES] == 0) return;
  record->divergence = sqrt(error.x / fmax(error.y, (real)1)) * liquid.dt * liquid.per_cell.w;
  record->worst = fmax(record->worst, record->divergence);
  if (!(record->divergence <= liquid.tolerance)) record->unconverged_steps += 1;
}

// `slope` gets the change of the first component across a cell along each axis. The shares are spread to
// vectors by hand, since Oclgrind gets mix() wrong with a scalar.
INLINE real2 interpolate(int4 size, global const real2* plane, Samples samples, real3* slope) {
  global const real2* lowest = plane + index_of(size, samples.lowest);
  real2 rows[4];
  real along_rows[4];
#pragma unroll
  for (int row = 0; row < 4; ++row) {
    global const real2* pair = lowest + index_of(size, (int3)(0, row & 1, row >> 1));
    rows[row] = pair[0] + samples.share.x * (pair[1] - pair[0]);
    along_rows[row] = pair[1].x - pair[0].x;
  }
  const real2 below = mix(rows[0], rows[1], (real2)(samples.share.y));
  const real2 above = mix(rows[2], rows[3], (real2)(samples.share.y));
  *slope = (real3)(mix(mix(along_rows[0], along_rows[1], samples.share.y),
                       mix(along_rows[2], along_rows[3], samples.share.y), samples.share.z),
                   mix(rows[1].x - rows[0].x, rows[3].x - rows[2].x, samples.share.z), above.x - below.x);
  return mix(below, above, (real2)(samples.share.z));
}

// Follows a move as the obstacle sees it, in strides that are too short to pass through the thinnest wall.
INLINE void slide_along(int body, const Liquid* liquid, real3 from, real3* move, real3* velocity, BODY_ARGUMENTS,
                        global const Motion* motions) {
  const real clearance = CLEARANCE * liquid->cell.w;
  const real3 carried = velocity_at(from - bodies[body].centre.xyz, motions[body]);
  const real3 relative = *move - liquid->dt * carried;
  const real distance = sqrt(dot(relative, relative));
  if (to_body(from, body, BODY_VALUES).w > distance + clearance) return;
  const int strides = 1 + (int)fmin(2 * distance * liquid->per_cell.w, (real)(2 * LONGEST_MOVE));
  real3 pushed = 0;
  for (int stride = 1; stride <= strides; ++stride) {
    const real4 nearest = to_body(from + relative * ((real)stride / strides) + pushed, body, BODY_VALUES);
    if (nearest.w >= clearance) continue;
    pushed += (clearance - nearest.w) * nearest.xyz;
    *velocity -= fmin(dot(*velocity - carried, nearest.xyz), (real)0) * nearest.xyz;
  }
  *move += pushed;
}

// How white a particle is, after Ihmsen et al. (2012): fast liquid with little around it is spray, and liquid near the
// surface that is strained quickly traps air. It changes only the picture.
INLINE real whiteness(const Liquid* liquid, real before, real fill, real3 velocity, real strain2) {
  const real speed = fmin(sqrt(dot(velocity, velocity)) / liquid->spraying_speed, (real)1);
  // A sheet one particle thick has a fill of about 0.3, and stays clear. A lone particle has less than 0.13.
  const real spray = clamp((0.25f - fill) / 0.17f, (real)0, (real)1) * speed;
  const real strain = sqrt(strain2) * liquid->per_cell.w * liquid->foaming_time;
  const real at_surface = clamp(fmin(1 - fill, fill - 0.35f) * 4, (real)0, (real)1);
  const real foam = clamp(strain - 1, (real)0, (real)1) * at_surface * speed;
  const real most_foam = 0.45f;  // Whiter particles are drawn as drops.
  return fmax(spray, fmin(fmax(before * liquid->foam_left, foam * most_foam), most_foam));
}

kernel void move_particles(uint2 range, GRID_ARGUMENTS, BODY_ARGUMENTS, uint body_count, global const Motion* motions,
                           global const ulong* restrict nearby, global const real2* restrict flow,
                           global const real4* restrict sorted, global const uint* restrict sorted_id,
                           global real4* restrict position, global real4* restrict velocity,
                           global real* restrict affine, global real* restrict particle_pressure,
                           global uint* restrict id, global uint* faults) {
  TAKE_ITEM(i, range);
  if (halted(faults)) return;
  if (i >= tiles[PRESENT_PARTICLES]) {
    position[i] = velocity[i] = 0;
    FOR_EACH_AXIS(axis) vstore3((real3)(0), 3 * (size_t)i + axis, affine);
    particle_pressure[i] = 0;
    return;
  }
  const real4 own = sorted[i];
  const real3 point = grid_point(&liquid, own.xyz);
  const int cells = size.x * size.y * size.z;
  real2 across[3];
  real3 slope;
  real strain2 = 0;
  FOR_EACH_AXIS(axis) {
    across[axis] = interpolate(size, flow + axis * cells, samples_around(&liquid, point, axis), &slope);
    vstore3(slope, 3 * (size_t)i + axis, affine);
    strain2 += dot(slope, slope);
  }
  const real2 around =
      interpolate(size, flow + CELL_CENTRES * cells, samples_around(&liquid, point, CELL_CENTRES), &slope);

  real3 v = (real3)(across[0].x, across[1].x, across[2].x);
  const real3 shift = clamp((real3)(across[0].y, across[1].y, across[2].y), (real)-LONGEST_SHIFT, (real)LONGEST_SHIFT);
  real3 move = liquid.dt * v + liquid.cell.w * shift;
  const real cells_moved2 = dot(move, move) * liquid.per_cell.w * liquid.per_cell.w;
  if (!(cells_moved2 < LONGEST_MOVE * LONGEST_MOVE)) raise_fault(faults, FAULT_TOO_FAST, sorted_id[i]);
  const bool far = cells_moved2 > NEARBY_REACH * NEARBY_REACH / 4;
  FOR_EACH_BIT(body, far ? (1ul << body_count) - 1 : nearby[tile_holding(size, convert_int3(point))]) {
    slide_along(body, &liquid, own.xyz, &move, &v, BODY_VALUES, motions);
  }

  const real3 low = liquid.low.xyz + (1 + CLEARANCE) * liquid.cell.xyz;
  const real3 high = liquid.low.xyz + (liquid.cells.xyz + (1 - CLEARANCE)) * liquid.cell.xyz;
  const real3 x = own.xyz + move;
  v = select(v, fmax(v, (real3)(0)), x < low);
  v = select(v, fmin(v, (real3)(0)), x > high);
  position[i] = (real4)(clamp(x, low, high), liquid.mass);
  velocity[i] = (real4)(v, whiteness(&liquid, own.w, around.y, v, strain2));
  particle_pressure[i] = around.x;
  id[i] = sorted_id[i];
}

INLINE real8 tally_of(real4 position, real4 velocity, real4 extra) {
  const real speed2 = dot(velocity.xyz, velocity.xyz);
  return (real8)(position.w * speed2 / 2, 0, 0, 0, sqrt(speed2), 0, 0, 0);
}
