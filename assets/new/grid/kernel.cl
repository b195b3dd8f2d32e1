// A kernel that writes a field runs once for each of its cells. Substep fills in the arguments by their names:
//
//   NAME                      a field or a parameter from scene.toml
//   next_NAME                 the field's second buffer: write every cell here when other cells read NAME
//   step, time, dt, seed
//   mouse_point, mouse_right  where the mouse points, and whether its right button is down
//
// CELL is this cell's index, and AT(field, x, y) is any cell, past the edges too.

// A dip with a rim around it, which leaves the level of the pond as it was.
float splash(real3 offset) {
  const float squared = dot(offset.xy, offset.xy) / 30;
  return squared < 12 ? (squared - 1) * exp(-squared) : 0;
}

kernel void ripple(global const float2* water, global float2* next_water, float stiffness, float damping, float rain,
                   ulong seed, real3 mouse_point, int mouse_right) {
  const int x = get_global_id(0), y = get_global_id(1);
  float2 here = water[CELL];

  const float around = AT(water, x - 1, y).x + AT(water, x + 1, y).x + AT(water, x, y - 1).x + AT(water, x, y + 1).x;
  here.y += stiffness * (around - 4 * here.x) - damping * here.y;
  here.x += here.y;

  Random random = random_for(seed, 0);  // The same numbers in every cell, so they agree on where a drop falls.
  if (random_uniform(&random) < rain) {
    const real3 drop = mix(BOX_LOW + 20, BOX_HIGH - 20, (real3)(random_uniform(&random), random_uniform(&random), 0));
    here.x += 3 * splash(POINT_OF(water, x, y) - drop);
  }
  if (mouse_right) here.x += 0.2f * splash(POINT_OF(water, x, y) - mouse_point);

  next_water[CELL] = here;
}
