// This file is compiled as OpenCL C and as C++, so that the host and the device share these structs.

// sim/solvers/gravity/tiling.hpp explains the terms.
typedef struct {
  uint blocks;
  uint chunk_length;
  uint lanes;
  uint sources;
} TileLayout;

typedef struct {
  uint block;
  uint chunk;
} TileIndex;
