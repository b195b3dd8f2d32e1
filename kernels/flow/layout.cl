// This file is compiled as OpenCL C and as C++, so that the host and the device share these structs.

// A disc that lets out particles in layers, each with the same number of places.
typedef struct {
  real4 centre;    // In w, its radius.
  real4 velocity;  // In w, the places in a layer.
  real4 due;  // The particles due in this step, the age of their first layer, the time between layers, and a twist.
} Emitter;

typedef struct {
  Emitter emitters[MOST_EMITTERS];
} Emitters;

typedef struct {
  real4 low;
  real4 high;
} Drain;

// Kept with the state.
typedef struct {
  uint present;
  uint refused;  // Particles that were due while the store was full. It stops at its largest value.
} FlowRecord;
