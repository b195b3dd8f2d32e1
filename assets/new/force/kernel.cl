// A force adds to each particle's acceleration, and the solver does the rest. Substep fills in the arguments by their
// names. Take those that you need, in any order:
//
//   acceleration         an array of real4, to add to
//   position, velocity   arrays of real4, to read
//   NAME                 a parameter from scene.toml
//   count, step, time, dt, seed

// Draws the water towards a flow around the z axis. It stops pushing once the water keeps up, so the speed has a limit.
kernel void stir(global const real4* position, global const real4* velocity, global real4* acceleration, uint count,
                 real swirl, real reach, real grip) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const real2 offset = position[i].xy / reach;
  const real radius = length(offset) + 1e-6f;
  const real2 around = (real2)(-offset.y, offset.x) / radius;

  const real wanted = swirl * 2 * radius / (1 + radius * radius);
  acceleration[i].xy += grip * (wanted - dot(velocity[i].xy, around)) * around;
}
