// This file is compiled as OpenCL C and as C++, so that the host and the device share this struct.

typedef struct {
  real stiffness;  // E* of a pair of grains, or in the linear model the squared frequency of a contact.
  real shear;      // G* of a pair of grains.
  real damping;
  real shear_damping;
  real friction;
  real rolling;
  real smallest;  // Radius.
  real dt;
} Granular;
