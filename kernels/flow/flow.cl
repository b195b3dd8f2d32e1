// Emitters and drains. A particle with no mass is absent.
//
// The solver's sort leaves the particles that are present at the front of the arrays, and zeros behind them. Those
// places get the ids that are free, in order, and the first of them become the new particles.

// A drained particle keeps its place, and so its id, until the next sort.
kernel void drain_particles(uint2 range, global real4* position, global real4* velocity, global const uint* id,
                            global const Drain* drains, uint drain_count, global uint* taken,
                            global const uint* faults) {
  TAKE_ITEM(i, range);
  const real4 particle = position[i];
  if (particle.w == 0 || halted(faults)) return;
  taken[id[i]] = 1;
  for (uint drain = 0; drain < drain_count; ++drain) {
    if (all(particle.xyz >= drains[drain].low.xyz && particle.xyz <= drains[drain].high.xyz)) {
      position[i] = velocity[i] = 0;
    }
  }
}

// The places in a layer lie as the seeds of a sunflower do, evenly at any count.
INLINE real3 emitted_position(Emitter emitter, uint index) {
  const real golden_turns = 0.381966011f;
  const uint places = emitter.velocity.w;
  const uint layer = index / places;
  const real radius = places > 1 ? emitter.centre.w * sqrt((index % places + 0.5f) / places) : 0;
  const real angle = 2 * (golden_turns * (index % places) + golden_turns / 3 * layer + emitter.due.w);
  const real3 axis = normalize(emitter.velocity.xyz);
  const real3 aside = normalize(cross(axis, fabs(axis.z) < 0.9f ? (real3)(0, 0, 1) : (real3)(1, 0, 0)));
  return emitter.centre.xyz + radius * (cospi(angle) * aside + sinpi(angle) * cross(axis, aside)) +
         emitter.velocity.xyz * (emitter.due.y - layer * emitter.due.z);
}

// A work-item for each id. `taken_before` counts the ids below each that have a place.
kernel void emit_particles(uint2 range, Emitters emitters, uint due, global const uint* taken_before, real lightest,
                           real heaviest, global real4* position, global real4* velocity, global uint* id,
                           global FlowRecord* record, global const uint* faults) {
  TAKE_ITEM(particle, range);
  if (halted(faults)) return;
  const uint taken = taken_before[range.y];
  if (particle == 0) {
    const uint emitted = min(due, range.y - taken);
    record->present = taken + emitted;
    record->refused = add_sat(record->refused, due - emitted);
  }
  if (taken_before[particle + 1] != taken_before[particle]) return;
  uint index = particle - taken_before[particle];
  const uint place = taken + index;
  id[place] = particle;
  if (index >= due) return;

  int from = 0;
  while (index >= (uint)emitters.emitters[from].due.x) index -= (uint)emitters.emitters[from++].due.x;
  Random random = random_for(0, particle);
  const real size = mix(cbrt(lightest), cbrt(heaviest), random_uniform(&random));
  position[place] =
      (real4)(emitted_position(emitters.emitters[from], index), clamp(size * size * size, lightest, heaviest));
  velocity[place] = (real4)(emitters.emitters[from].velocity.xyz, 0);
}
