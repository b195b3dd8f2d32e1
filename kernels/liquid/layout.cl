// This file is compiled as OpenCL C and as C++, so that the host and the device share this struct.
//
// The grid has one cell of padding around the tank. Its cells are stretched a little to fit the tank exactly.

typedef struct {
  real4 low;       // The padding's lowest corner.
  real4 cell;      // A cell's sides, and in w the side of a cube of the same volume: the "mean side".
  real4 per_cell;  // 1 over each of those.
  real4 aspect;    // The mean side over each side.
  real4 cells;     // How many lie in the tank along each axis.
  real4 gravity;
  real4 spreading;  // The share of a difference in velocity that one sweep of viscosity passes along each axis.
  real dt;
  real mass;            // Of a particle.
  real cell_mass;       // Of a full cell.
  real pascals;         // For each m/s of potential. A difference in potential is the change in velocity that it makes.
  real highest_guess;   // In pascals. The last step's pressure is the first guess, up to this.
  real deep;            // In pascals. Above this pressure, a gap between solids is taken to be full.
  real tolerance;       // Of the divergence, as a share of a cell's volume in each step.
  real spraying_speed;  // Slower liquid throws no spray.
  real foam_left;       // The share of foam that outlasts a step.
  real foaming_time;    // Liquid foams where it is strained by about its own size in this time.
  real spare[2];        // Makes the size a multiple of a real4's.
} Liquid;

// Kept with the state, so that a solve that did not converge is still known after a checkpoint.
typedef struct {
  real divergence;  // Left by the last step.
  real worst;
  real unconverged_steps;
  real spare;
} SolveRecord;
