// The Gray-Scott model, in the form of Pearson (1993): u + 2v -> 3v, with u fed in and v drained off.

kernel void sow(global float2* chemicals, ulong seed) {
  const int2 cell = (int2)((int)get_global_id(0), (int)get_global_id(1));
  // Some of the squares of 24 cells get a seed, somewhere inside.
  Random random = random_for(seed, cell.y / 24 * SIZE_OF(chemicals).x + cell.x / 24);
  const bool sown = random_uniform(&random) < 0.06f;
  const float2 centre = 6 + 12 * (float2)((float)random_uniform(&random), (float)random_uniform(&random));
  chemicals[CELL] = sown && distance(convert_float2(cell % 24), centre) < 5 ? (float2)(0.4f, 0.4f) : (float2)(1, 0);
}

kernel void react(global const float2* chemicals, global float2* next_chemicals, float feed, float kill, float variety,
                  float dt, real3 mouse_point, int mouse_right) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float2 here = chemicals[CELL];
  // With the corners, the patterns do not line up with the grid.
  const float2 sides =
      AT(chemicals, x - 1, y) + AT(chemicals, x + 1, y) + AT(chemicals, x, y - 1) + AT(chemicals, x, y + 1);
  const float2 corners = AT(chemicals, x - 1, y - 1) + AT(chemicals, x + 1, y - 1) + AT(chemicals, x - 1, y + 1) +
                         AT(chemicals, x + 1, y + 1);
  const float2 laplacian = (4 * sides + corners - 20 * here) / 6;

  // From -1 at the edges to 1 in the middle, along each axis.
  const float2 inwards = 1 - 4 * fabs((float2)(x, y) / convert_float2(SIZE_OF(chemicals).xy) - 0.5f);
  const float fed = feed + variety * 0.016f * inwards.y;
  const float killed = kill + variety * (0.0035f * inwards.y - 0.006f * inwards.x);

  const float reaction = here.x * here.y * here.y;
  float2 next = here + dt * ((float2)(0.21f, 0.105f) * laplacian +
                             (float2)(fed * (1 - here.x) - reaction, reaction - (fed + killed) * here.y));
  // What is left of v far from any pattern would otherwise sink to where a CPU's arithmetic is slow.
  if (next.y < 1e-12f) next.y = 0;
  if (mouse_right && distance(POINT_OF(chemicals, x, y), mouse_point) < 8) next = (float2)(1, 0);
  next_chemicals[CELL] = next;
}
