#define LEAF 16  // The most bodies in a node that is not split.
#define NO_NODE 0xFFFFFFFFu

// The covariance is stored three times over.
typedef struct {
  real4 centre;    // With the mass.
  real4 squares;   // xx, yy, zz, and the squared distance within which the node is opened.
  real4 products;  // xy, yz, zx, and half of the trace.
  uint4 links;     // The node to go to if it is opened, and if not; and the run of bodies to sum if it is.
} Node;
