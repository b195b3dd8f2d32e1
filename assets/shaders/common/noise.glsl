// A hash of `seed`, from 0 to 1.
float noise(uint seed) {
  seed = (seed ^ (seed >> 15)) * 0x2c1b3c6du;
  seed = (seed ^ (seed >> 12)) * 0x297a2d39u;
  return float(seed >> 8) / 16777216.0;
}
