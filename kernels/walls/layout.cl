// This file is compiled as OpenCL C and as C++, so that the host and the device share these structs.

typedef struct {
  real4 centre;
  real4 velocity;
} ObstacleMotion;

// What changes from step to step.
typedef struct {
  real4 low;
  real4 high;
  real4 gravity;
  ObstacleMotion motion[OBSTACLES + 1];  // One is spare, since an array cannot be empty.
} Walls;

typedef struct {
  real4 axes[3];  // Its own x, y and z.
  real4 size;     // Half of a box's sides, or the radius, the neck and half of the height. The shape is in w.
} Obstacle;
