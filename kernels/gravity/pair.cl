// One body's pull on another.

// Adds the pull of `other` (position and mass) at `here` to sum->xyz, and if `with_potential`, mass over distance to
// sum->w. `softened` promises that mass over softening cubed is finite; without it, coincident bodies are left out.
INLINE void add_pull(real4* sum, real3 here, real4 other, real softening2, bool softened, bool with_potential) {
  const real3 d = other.xyz - here;
  const real r2 = mad(d.z, d.z, mad(d.y, d.y, mad(d.x, d.x, softening2)));
  const real root = inverse_root(r2);
  const real inverse = softened || r2 >= REAL_MIN ? root : 0;
  const real potential = other.w * inverse;
  const real strength = potential * (inverse * inverse);  // In this order, SI units stay within a float's range.
  const real pull = softened || r2 > softening2 ? strength : 0;
  sum->x = mad(d.x, pull, sum->x);
  sum->y = mad(d.y, pull, sum->y);
  sum->z = mad(d.z, pull, sum->z);
  if (with_potential) sum->w += potential;
}
