// This file is compiled as OpenCL C and as C++, so that the host and the device share this struct.

typedef struct {
  real rest_density;
  real stiffness;     // The speed of sound, squared.
  real weight;        // The mass times the scale of the smoothing kernel's gradient.
  real diffusion;     // Of density, in m^2/s.
  real per_pressure;  // The excess density at which the pressure over the rest density is 1.
  real damping;       // The artificial viscosity in m^2/s, times per_pressure.
  real viscosity;     // Twice the kinematic viscosity, times per_pressure.
  real drag;          // A wall's shear stress, over the density times the squared speed along it.
  real per_tension;   // One over the negative excess density at which a wall lets go of the water.
  real margin;        // The nearest that a particle comes to a wall.
  real per_full;      // One over the count of neighbours in deep water.
  real dt;
} Water;
