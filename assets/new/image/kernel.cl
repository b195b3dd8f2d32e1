// A kernel that writes a field runs once for each of its cells, which here are pixels. Substep fills in the arguments
// by their names:
//
//   NAME                      a field or a parameter from scene.toml
//   step, time, dt, seed
//   mouse_point, mouse_right  where the mouse points, and whether its right button is down
//
// CELL is this pixel's index, and AT(field, x, y) is any pixel, past the edges too.

kernel void ink(global const float4* photo, global float4* result, float lines, float wash, float lens,
                real3 mouse_point, int mouse_right) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float3 colour = photo[CELL].xyz;

  const float3 across = AT(photo, x + 1, y).xyz - AT(photo, x - 1, y).xyz;
  const float3 down = AT(photo, x, y + 1).xyz - AT(photo, x, y - 1).xyz;
  const float edge = sqrt(dot(across, across) + dot(down, down));

  const float3 paper = (float3)(0.97f, 0.94f, 0.87f);
  const float3 washed = paper * mix((float3)1, sqrt(colour), wash);
  const float3 drawn = mix(washed, (float3)(0.08f, 0.1f, 0.2f), min(lines * edge, 1.0f));

  const bool in_lens = mouse_right && distance(POINT_OF(photo, x, y), mouse_point) < lens;
  result[CELL] = (float4)(in_lens ? colour : drawn, 1);
}
