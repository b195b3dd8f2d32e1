// This file is compiled as OpenCL C and as C++, so that the host and the device share this struct.

typedef struct {
  real alignment;  // This and the next two are how far a heading turns in a step, in radians.
  real cohesion;
  real separation;
  real noise;  // The size of a step's random turn.
  real speed;
  real dt;
} Flock;
