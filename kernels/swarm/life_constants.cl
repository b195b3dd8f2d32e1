// This file is compiled as OpenCL C and as C++, so that the host and the device share this struct.

typedef struct {
  real core;         // The share of the reach within which all repel.
  real kick;         // The speed that a unit of force adds in a step.
  real retention;    // The share of its speed that a particle keeps over a step.
  real crowd;        // Past this many neighbours attraction fades, which stops clumps from collapsing.
  real per_species;  // Turns the number of a species into a tone from 0 to 1.
  real dt;
} Life;
