// This file is compiled as OpenCL C and as C++, so that the host and the device share this struct.

// Only x, y and z of each vector are used.
typedef struct {
  real4 low;              // The box's lowest corner.
  real4 size;             // Its sides.
  real4 cells;            // Along each side.
  real4 per_cell;         // Turns a length into cells.
  real4 cell_in_reaches;  // A cell's sides over the reach.
  real reach;             // The distance within which particles are neighbours.
  real padding[3];        // OpenCL rounds the size up to a real4's.
} SubstepGrid;
