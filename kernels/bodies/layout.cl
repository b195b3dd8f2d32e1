// This file is compiled as OpenCL C and as C++, so that the host and the device share these structs.
//
// A body is an obstacle on the device. A free one is moved by forces, and any other is placed by the host.

#define PLACED_AT_ONCE 8  // With the BodyWorld, in double precision, they nearly fill the 1,024 bytes of arguments.
#define MOST_BODIES 48    // The renderer's uniforms have room for this many.
#define CONTACT_POINTS 64
#define CONTACTS_PER_POINT 3  // As in a corner of the tank.

// A velocity and a spin, or an impulse and its moment.
typedef struct {
  real4 linear;
  real4 angular;
} Motion;

typedef struct {
  real4 centre;  // Of mass.
  real4 turn;    // A unit quaternion, with its real part in w.
  Motion motion;
  real4 home;  // The one that it started from.
} Body;

// What never changes. Vectors are in the body's own axes.
typedef struct {
  real4 inverse[3];  // Of the tensor of inertia.
  real4 offset;      // Of the centre of mass from the shape's centre. In w, 1 over the mass, or 0 unless it is free.
  real4 reach;       // From the centre of mass to its farthest point; in y, how many of `points` it has.
  real4 home;        // Where the scene puts its centre of mass. In w, a number that changes with its shape and turn.
  real4 home_turn;
  real4 points[CONTACT_POINTS];  // Balls, about its centre of mass, that stand for its surface in contacts.
} Inertia;

// From the host. For a free body, `centre` is where the mouse holds it, and its w the mouse's speed, or else 0.
typedef struct {
  real4 centre;
  real4 turn;
  real4 velocity;
} Placing;

typedef struct {
  Placing bodies[PLACED_AT_ONCE];
} Placings;

typedef struct {
  real4 low;  // Of the tank, as is `high`.
  real4 high;
  real4 gravity;
  real dt;
  real cell;       // The length that contacts are resolved to.
  real cell_mass;  // The unit of the liquid's impulses.
  real friction;
  real4 count;  // Of the bodies, in x.
} BodyWorld;

typedef struct {
  real4 point;
  real4 normal;   // Towards the first body. In w, the gap.
  real4 impulse;  // On the first body, so far in this step. In w, whether it acts in this iteration.
  real4 next;     // The impulse after this iteration.
  real4 pair;     // The two bodies' indices, where a wall is -1, and the share of the impulse that each feels.
} Contact;
