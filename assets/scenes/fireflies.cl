// Kuramoto's oscillators, adrift in a periodic box. docs/kernel-reference.md explains NEIGHBOURS.

kernel void hatch(global real* phase, ulong seed) {
  const uint i = get_global_id(0);
  Random random = random_for(seed, i);
  phase[i] = 2 * M_PI_F * random_uniform(&random);
}

kernel void flash(NEIGHBOURS, global real4* position, global const real4* velocity, global const real* phase,
                  global real* next_phase, global float* tone, uint count, real dt, real coupling, real lag) {
  if (get_global_id(0) >= count) return;
  const uint i = NEARBY_PARTICLE(get_global_id(0));

  real pull = 0;
  real weights = 0;
  FOR_EACH_NEIGHBOUR(position[i].xyz, j, offset) {
    const real weight = 1 - length(offset) / NEIGHBOUR_RADIUS;
    pull += weight * native_sin((float)(phase[j] - phase[i] - lag));
    weights += weight;
  }

  next_phase[i] = fmod(phase[i] + dt * (6 + coupling * pull / fmax(weights, 1)), (real)(2 * M_PI_F));
  position[i].xyz = INTO_BOX(position[i].xyz + dt * velocity[i].xyz);
  tone[i] = 0.5f + 0.5f * cos(next_phase[i]);
}
