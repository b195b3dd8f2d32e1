// Weakly compressible SPH, with Wendland's C2 kernel and the density diffusion of Fourtakas et al. (2019).
// docs/solvers.md gives the equations.
//
// The state has the density less the rest density in `excess`, and in velocity.w what compression added to it in the
// last step. Adding that again predicts the density where the particles now are, so one pass over the neighbours gives
// a step as stable as the usual two do.

#define MOST_STRETCH 0.01f  // Of the rest density. Past it water tears, as in spray.

// Each is still to be multiplied by `weight`.
typedef struct {
  real3 push;
  real compression;
  real diffusion;
  real neighbours;
} Sums;

// How firmly a wall holds water, given the sum of the excesses on its two sides. It lets go at the least tension, and
// then neither pulls the water nor stretches it. If it let go all at once, the chatter would make energy.
INLINE real hold(real excesses, const Water* water) {
  return clamp(1 + excesses * water->per_tension, (real)0, (real)1);
}

// sum_gpu.cl or sum_cpu.cl follows. Each keeps the `count` sorted particles in its own way: a position and a predicted
// excess, and a velocity and a volume over mass.
//
// Its sum_water sums over the water around `own`. If that is a mirror image, its neighbours stand in for their own
// images: `lift` turns an offset into the hydrostatic excess that an image has over its original.
