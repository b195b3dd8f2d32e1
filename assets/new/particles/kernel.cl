// Substep fills in a kernel's arguments by their names. Take those that you need, in any order:
//
//   position, velocity   arrays of real4; position.w is the mass
//   NAME                 an array or a parameter from scene.toml
//   next_NAME            the array's second buffer: write here when other particles read NAME
//   count, step, time, dt, seed
//
// `real` is float, or double with precision = "double".

// Flattens the ball into a disc, and sets it turning.
kernel void begin(global real4* position, global real4* velocity, uint count, real pull) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const real3 here = position[i].xyz * (real3)(1, 1, 0.05f);
  position[i].xyz = here;
  velocity[i].xyz = cross((real3)(0, 0, 1), here) * sqrt(pull / pow(dot(here, here) + 0.1f, (real)1.5f));
}

kernel void move(global const real4* position, global real4* next_position, global real4* velocity, global float* tone,
                 uint count, real time, real dt, ulong seed, real pull, real wander, real jitter) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const real3 point = wander * (real3)(sin(0.9f * time), sin(0.6f * time), sin(0.4f * time) / 2);
  const real3 offset = point - position[i].xyz;
  const real nearness = rsqrt(dot(offset, offset) + 0.1f);
  Random random = random_for(seed, i);

  real3 v = velocity[i].xyz;
  v += dt * pull * nearness * nearness * nearness * offset;
  v += sqrt(dt) * jitter * random_direction(&random);

  velocity[i].xyz = v;
  next_position[i].xyz = position[i].xyz + dt * v;
  tone[i] = 1.3f - nearness / 2;
}
