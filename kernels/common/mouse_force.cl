// The mouse's force on the particles within a cone around the line of sight. It draws their velocities part of the way
// to a flow of bounded speed, so holding it for any time cannot make a particle fast.

// `spread` is the tangent of the cone's half angle, and `share` is how much of the way to the flow to go. `outward` (-1
// to 1) and `around` are the flow's parts away from the axis and around it.
kernel void apply_mouse_force(global real4* position, global real4* velocity, uint count, real4 eye, real4 axis,
                              real spread, real share, real outward, real around, real speed, uint moves_positions) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const real3 offset = position[i].xyz - eye.xyz;
  const real depth = dot(offset, axis.xyz);
  const real3 across = (offset - depth * axis.xyz) / (depth * spread);
  const real out = length(across);
  if (!(depth > 0 && out < 1 && out > 0)) return;

  // A pull lets go of what it has gathered, which it would otherwise crush into a line.
  const real radial = outward < 0 ? outward * smoothstep((real)0.3f, (real)0.7f, out) : outward;
  const real3 heading = (radial * across + around * fmin(2 * out, (real)1) * cross(axis.xyz, across)) / out;
  const real grip = share * (1 - out * out);
  if (moves_positions) {
    position[i].xyz += heading * (grip * depth * spread / 2);
  } else {
    velocity[i].xyz += (speed * heading - velocity[i].xyz) * grip;
  }
}
