// Particles carried by Lorenz's equations. docs/kernels.md explains how the arguments get their values.

real3 lorenz(real3 p, real sigma, real rho, real beta) {
  return (real3)(sigma * (p.y - p.x), p.x * (rho - p.z) - p.y, p.x * p.y - beta * p.z);
}

kernel void begin(global real* age, uint count, ulong seed, real lifetime) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  Random random = random_for(seed, i);
  age[i] = lifetime * random_uniform(&random);
}

// The midpoint method.
kernel void flow(global real4* position, global real4* velocity, global float* tone, uint count, real dt, real sigma,
                 real rho, real beta) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const real3 here = position[i].xyz;
  const real3 drift = lorenz(here + dt / 2 * lorenz(here, sigma, rho, beta), sigma, rho, beta);
  position[i].xyz = here + dt * drift;
  velocity[i].xyz = drift;
  tone[i] = length(drift) / 150;
}

// The old start again somewhere else, which shows the flow onto the attractor.
kernel void renew(global real4* position, global real* age, uint count, ulong seed, real dt, real rho, real lifetime) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  age[i] += dt;
  if (age[i] < lifetime) return;
  Random random = random_for(seed, i);
  position[i].xyz = (real3)(0, 0, rho - 1) + 24 * random_direction(&random);
  age[i] = lifetime * (random_uniform(&random) - 0.5f);
}
