// This file is compiled as OpenCL C and as C++, so that the host and the device share these structs.

// The two w are the cosine and the sine of half of the angle that it has spun through. A quaternion of its own would
// not fit among a kernel's arguments.
typedef struct {
  real4 centre;
  real4 velocity;
} ObstacleMotion;

// What changes from step to step.
typedef struct {
  real4 low;
  real4 high;
  real4 gravity;
  ObstacleMotion motion[OBSTACLES > 0 ? OBSTACLES : 1];  // An array cannot be empty.
} Walls;

// The meshes' samples follow the obstacles in their buffer, each from a multiple of this many reals.
#define SAMPLE_BLOCK 64

typedef struct {
  real4 axes[3];  // Its own x, y and z.
  real4 size;     // Half of a box's sides, or the radius, the neck and half of the height. The shape is in w.
  real4 spin;     // In radians a second. In w, the block at which a mesh's samples start.
  real4 lattice;  // How many samples a mesh has along each axis, and their spacing.
} Obstacle;
