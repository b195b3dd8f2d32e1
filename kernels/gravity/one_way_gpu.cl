// A tile on a GPU. A work-item keeps BODIES targets in registers, so that one read of local memory serves
// several pairs, and the group stages sources through local memory STAGE at a time.

#define STAGE 256

// If `overlapping`, the work-item's first target is source number `own` of the stage.
INLINE void sum_stage(real4* sum, const real3* here, local const real4* staged, uint count, real softening2,
                      bool softened, bool measuring, bool overlapping, int own) {
  for (uint k = 0; k < count; k += UNROLL) {
#pragma unroll
    for (uint u = 0; u < UNROLL; ++u) {
      const real4 other = staged[k + u];
#pragma unroll
      for (uint b = 0; b < BODIES; ++b) {
        const bool itself = overlapping && (int)(k + u) == own + (int)(b * GROUP);
        add_pull(&sum[b], here[b], other, softening2, softened, measuring && !itself);
      }
    }
  }
}

INLINE void sum_tile(global const real4* bodies, global real4* partial, Tile tile, real softening2, local real4* staged,
                     bool softened, bool measuring) {
  const uint item = get_local_id(0);
  real3 here[BODIES];
  real4 sum[BODIES];
#pragma unroll
  for (uint b = 0; b < BODIES; ++b) {
    here[b] = bodies[tile.first_target + b * GROUP + item].xyz;
    sum[b] = 0;
  }

  for (uint base = tile.first_source; base < tile.end_source; base += STAGE) {
    const uint count = min((uint)STAGE, tile.end_source - base);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = item; k < count; k += GROUP) staged[k] = bodies[base + k];
    barrier(CLK_LOCAL_MEM_FENCE);

    // A body has no potential in its own field. Only the few stages that hold this block's bodies need look for that.
    const int own = (int)(tile.first_target - base);
    if (measuring && own > -BLOCK && own < STAGE) {
      sum_stage(sum, here, staged, count, softening2, softened, true, true, own + (int)item);
    } else {
      sum_stage(sum, here, staged, count, softening2, softened, measuring, false, 0);
    }
  }

#pragma unroll
  for (uint b = 0; b < BODIES; ++b) add_to_lane(partial, tile, tile.first_target + b * GROUP + item, sum[b]);
}
