// Seeded random numbers: SplitMix64 (Steele, Lea and Flood 2014), with a stream for each particle.

typedef struct {
  ulong state;
} Random;

INLINE ulong substep_scramble(ulong x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ul;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBul;
  return x ^ (x >> 31);
}

INLINE Random random_for(ulong seed, uint particle) {
  const Random random = {substep_scramble(substep_scramble(seed) + particle)};
  return random;
}

INLINE uint random_bits(Random* random) {
  random->state += 0x9E3779B97F4A7C15ul;
  return (uint)(substep_scramble(random->state) >> 32);
}

// Between 0 and 1, and never either.
INLINE real random_uniform(Random* random) {
  return ((real)(random_bits(random) >> 9) + 0.5f) * 0x1p-23f;
}

INLINE real random_normal(Random* random) {
  const real radius = sqrt(-2 * log(random_uniform(random)));
  return radius * cospi(2 * random_uniform(random));
}

INLINE real3 random_direction(Random* random) {
  const real z = 2 * random_uniform(random) - 1;
  const real turn = 2 * random_uniform(random);
  const real ring = sqrt(1 - z * z);
  return (real3)(ring * cospi(turn), ring * sinpi(turn), z);
}
