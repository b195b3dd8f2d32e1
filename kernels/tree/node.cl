#define LEAF 16  // The most bodies in a node that is not split.
#define NO_NODE 0xFFFFFFFFu

// The covariance is stored three times over. The first half of a node is all that it takes to decide on opening it.
typedef struct {
  real4 centre;    // With the squared distance within which the node is opened.
  uint4 links;     // The node to go to if it is opened, and if not; and the run of bodies to sum if it is.
  real4 squares;   // xx, yy, zz, and the mass.
  real4 products;  // xy, yz, zx, and half of the trace.
} Node;
