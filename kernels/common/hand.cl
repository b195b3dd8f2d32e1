// The mouse's grip on the particles within a cone. It draws their velocities part of the way to a flow of bounded
// speed, so holding it for any time cannot make a particle fast.

// `eye` is the apex, and in w the tangent of the half angle. `along` is the axis, and in w the share of the way to go.
// `flow` is the outward share, the share around the axis, the speed, and whether to move positions in place of
// velocities.
kernel void apply_hand(global real4* position, global real4* velocity, uint count, real4 eye, real4 along, real4 flow) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const real3 offset = position[i].xyz - eye.xyz;
  const real depth = dot(offset, along.xyz);
  const real3 across = (offset - depth * along.xyz) / (depth * eye.w);
  const real out = length(across);
  if (!(depth > 0 && out < 1 && out > 0)) return;

  // A pull lets go of what it has gathered, which it would otherwise crush into a line.
  const real outward = flow.x < 0 ? flow.x * smoothstep((real)0.3f, (real)0.7f, out) : flow.x;
  const real3 heading = (outward * across + flow.y * fmin(2 * out, (real)1) * cross(along.xyz, across)) / out;
  const real grip = along.w * (1 - out * out);
  if (flow.w != 0) {
    position[i].xyz += heading * (grip * depth * eye.w / 2);
  } else {
    velocity[i].xyz += (flow.z * heading - velocity[i].xyz) * grip;
  }
}
