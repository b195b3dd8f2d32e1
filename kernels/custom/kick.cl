// Gives particles the acceleration that a scene's force has added up, and clears it for the next time.

// `reach` is how far a unit of acceleration moves a particle: 0, unless the step that should have moved it is over.
kernel void kick(uint2 range, global real4* position, global real4* velocity, global real4* acceleration, real duration,
                 real reach, uint skips_massless) {
  TAKE_ITEM(i, range);
  const real3 added = acceleration[i].xyz;
  acceleration[i] = 0;
  if (skips_massless && position[i].w == 0) return;
  velocity[i].xyz += added * duration;
  if (reach != 0) position[i].xyz += added * reach;
}
