// Sums forces down the tree for a team of neighbouring bodies, one to a work-item.
//
// The team sorts nodes from the top down, a node to each member. A node is opened if any of the bodies may need it to
// be. Of the others, a far one goes into the team's far field, and a near one is summed by each body for itself, as the
// bodies of an opened leaf are. Every list is filled in the order of the members, so the sums are always in one order.

// A node is far beyond this many radii of the team, over theta. The errors are then those of a walk with no far field.
#define FAR_RADII 2.6f

// Splitting takes the deepest nodes first, and many at once until the stack is this long. One at a time, it then grows
// by at most the tree's depth: 60 bits of a key, and 32 of a place.
#define WIDE_STACK 96
#define DEEPEST 92
#define MOST_NEAR 320    // Enough for most teams. The others stop sorting to empty the list, and then go on.
#define STAGED_LEAVES 8  // Read together, so that the team waits for memory once for all of them.

typedef struct {
  real4 staged[STAGED_LEAVES * LEAF];  // Bodies or nodes, for all of the members to read.
  uint split[WIDE_STACK + DEEPEST];    // The first halves of opened nodes.
  uint far[2 * TEAM];
  uint near[MOST_NEAR];  // Nodes from the start, and the first bodies of leaves from the end.
  uchar leaf_sizes[MOST_NEAR];
  TeamRoom room;
} Lists;

typedef struct {
  global const Node* nodes;
  global const real4* bodies;
  local Lists* lists;
  real softening2;
  uint split;  // These four are the lengths of the lists.
  uint far;
  uint near;
  uint leaves;

  uint body;  // The member's own.
  real4 here;
  real4 sum;
  bool met_itself;
} Walk;

// The box around the team's bodies, and the ball about its centre that holds them.
typedef struct {
  Ball ball;
  real3 half_sides;
} Bounds;

INLINE real squared_length_plus(real3 d, real more) {
  return mad(d.z, d.z, mad(d.y, d.y, mad(d.x, d.x, more)));
}

INLINE Bounds bounds_of_team(real3 point, local TeamRoom* room) {
  const real3 high = team_max(point, room);
  const real3 low = -team_max(-point, room);
  const real3 centre = (low + high) / 2;
  const real radius2 = team_max((real3)(squared_length_plus(point - centre, REAL_MIN)), room).x;
  const Bounds bounds = {{centre, sqrt(radius2)}, (high - low) / 2};
  return bounds;
}

// The member's place in a list of `length`, if it has something to add.
INLINE uint extend(uint* length, bool adding, local TeamRoom* room) {
  const uint votes = team_votes(adding, room);
  const uint place = *length + rank_among(votes);
  *length += popcount(votes);
  return place;
}

// Whether no body of the team is within the node's opening distance. The box answers for most nodes. But a team of
// scattered bodies can have a whole galaxy in its box, so a node that is small beside the team is tried on each body.
INLINE bool stays_closed(const Walk* walk, Bounds bounds, real4 centre, bool busy) {
  const real3 gap = fmax(fabs(centre.xyz - bounds.ball.centre) - bounds.half_sides, (real3)(0));
  const bool clear = squared_length_plus(gap, walk->softening2) > centre.w;
  const bool small = centre.w < bounds.ball.radius * bounds.ball.radius;
  if (team_votes(busy && !clear && small, &walk->lists->room) == 0) return clear;
  walk->lists->staged[get_local_id(0)] = walk->here;
  team_barrier();
  real nearest2 = INFINITY;
#pragma unroll 4
  for (uint k = 0; k < TEAM; ++k)
    nearest2 = fmin(nearest2, squared_length_plus(centre.xyz - walk->lists->staged[k].xyz, walk->softening2));
  team_barrier();
  return clear || nearest2 > centre.w;
}

// Takes both halves of up to 16 opened nodes.
INLINE void sort_nodes(Walk* walk, Bounds bounds, real per_theta, bool softened) {
  local Lists* lists = walk->lists;
  const uint taken = min(walk->split, (uint)clamp(WIDE_STACK - (int)walk->split, 1, TEAM / 2));
  walk->split -= taken;
  const bool busy = get_local_id(0) < 2 * taken;
  const uint at = lists->split[walk->split + (busy ? get_local_id(0) / 2 : 0)] + get_local_id(0) % 2;
  team_barrier();
  real4 centre = walk->nodes[at].centre;
  const uint4 links = walk->nodes[at].links;
  const uint size = links.w - links.z;
  if (size == 1) centre.w = 0;  // The tree has it always opened, but one body is exact from any distance.
  const bool closed = stays_closed(walk, bounds, centre, busy);
  const real far_from = FAR_RADII * per_theta * bounds.ball.radius;
  const real r2 = squared_length_plus(centre.xyz - bounds.ball.centre, softened ? walk->softening2 : 0);

  const bool far = busy && closed && r2 > far_from * far_from;
  const bool split = busy && !closed && size == 0;
  const bool leaf = busy && !far && size > 0 && (!closed || size <= 2);  // Two bodies cost less than a quadrupole.
  const bool near = busy && !far && !split && !leaf;
  const uint in_far = extend(&walk->far, far, &lists->room);
  const uint in_split = extend(&walk->split, split, &lists->room);
  const uint in_leaves = MOST_NEAR - 1 - extend(&walk->leaves, leaf, &lists->room);
  const uint in_near = extend(&walk->near, near, &lists->room);
  if (far) lists->far[in_far] = at;
  if (split) lists->split[in_split] = links.x;
  if (near) lists->near[in_near] = at;
  if (leaf) {
    lists->near[in_leaves] = links.z;
    lists->leaf_sizes[in_leaves] = size;
  }
  team_barrier();
}

// Sorts nodes until none is left, or the list of near ones is full.
INLINE void sum_far_nodes(Walk* walk, Bounds bounds, real per_theta, bool softened) {
  FarField field;
#pragma unroll
  for (int term = 0; term < FAR_TERMS; ++term) field.terms[term] = 0;
  for (bool sorting = true; sorting || walk->far > 0;) {
    while (sorting && walk->far < TEAM) {
      sort_nodes(walk, bounds, per_theta, softened);
      sorting = walk->split > 0 && walk->near + walk->leaves + TEAM <= MOST_NEAR;
    }
    const uint taken = min(walk->far, (uint)TEAM);
    walk->far -= taken;
    if (get_local_id(0) < taken)
      add_far_node(&field, bounds.ball, walk->nodes + walk->lists->far[walk->far + get_local_id(0)], walk->softening2);
    team_barrier();
  }
#pragma unroll
  for (int term = 0; term < FAR_TERMS; ++term) field.terms[term] = team_sum(field.terms[term], &walk->lists->room);
  walk->sum += far_field_at(&field, bounds.ball, walk->here.xyz);
}

INLINE void add_near_node(Walk* walk, real3 centre, real4 squares, real4 products, bool softened, bool measuring) {
  const real3 d = centre - walk->here.xyz;
  const real r2 = squared_length_plus(d, walk->softening2);
  const real inverse = softened || r2 >= REAL_MIN ? inverse_root(r2) : 0;
  const real inverse2 = softened || r2 > walk->softening2 ? inverse * inverse : 0;
  const real3 u = d * inverse2;
  const real3 turned = mad(squares.xyz, u, mad(products.xyz, u.yzx, products.zxy * u.zxy));
  const real along = mad(turned.x, u.x, mad(turned.y, u.y, turned.z * u.z));
  const real radial = mad((real)2.5f, along, mad(-products.w, inverse2, (real)1));
  const real potential = squares.w * inverse;
  walk->sum.xyz = mad(mad((real3)(radial), d, -turned), (real3)(potential * inverse2), walk->sum.xyz);
  if (measuring) walk->sum.w += potential * (1 + along / 2 - products.w * inverse2 / 3);
}

INLINE void sum_near_nodes(Walk* walk, bool softened, bool measuring) {
  local real4* staged = walk->lists->staged;
  while (walk->near > 0) {
    const uint taken = min(walk->near, (uint)TEAM);
    walk->near -= taken;
    if (get_local_id(0) < taken) {
      global const Node* node = walk->nodes + walk->lists->near[walk->near + get_local_id(0)];
      staged[3 * get_local_id(0)] = node->centre;
      staged[3 * get_local_id(0) + 1] = node->squares;
      staged[3 * get_local_id(0) + 2] = node->products;
    }
    team_barrier();
#pragma unroll 2
    for (uint k = 0; k < taken; ++k)
      add_near_node(walk, staged[3 * k].xyz, staged[3 * k + 1], staged[3 * k + 2], softened, measuring);
    team_barrier();
  }
}

// Each half of the team, which is as many as a leaf has bodies, copies a leaf at a time. Returns how many bodies that
// makes, and where the member's own is.
INLINE uint stage_leaves(Walk* walk, uint* own_place) {
  local Lists* lists = walk->lists;
  const uint within = get_local_id(0) % LEAF;
  real4 copied[STAGED_LEAVES / 2];
  uint places[STAGED_LEAVES / 2];
  uint count = 0;
#pragma unroll
  for (uint pair = 0; pair < STAGED_LEAVES / 2; ++pair) {
    uint body = walk->body;
    places[pair] = NO_NODE;
#pragma unroll
    for (uint side = 0; side < 2; ++side) {
      const uint at = MOST_NEAR - max(walk->leaves, 1u);
      const uint first = lists->near[at];
      const uint size = walk->leaves > 0 ? lists->leaf_sizes[at] : 0;
      walk->leaves = max(walk->leaves, 1u) - 1;
      if (get_local_id(0) / LEAF == side && within < size) {
        body = first + within;
        places[pair] = count + within;
      }
      if (walk->body - first < size) *own_place = count + walk->body - first;
      count += size;
    }
    copied[pair] = walk->bodies[body];
  }
#pragma unroll
  for (uint pair = 0; pair < STAGED_LEAVES / 2; ++pair) {
    if (places[pair] != NO_NODE) lists->staged[places[pair]] = copied[pair];
  }
  team_barrier();
  return count;
}

INLINE void sum_leaves(Walk* walk, bool softened, bool measuring) {
  while (walk->leaves > 0) {
    uint own_place = NO_NODE;
    const uint count = stage_leaves(walk, &own_place);
    walk->met_itself |= own_place != NO_NODE;
#pragma unroll 8
    for (uint k = 0; k < count; ++k)
      add_pull(&walk->sum, walk->here.xyz, walk->lists->staged[k], walk->softening2, softened,
               measuring && k != own_place);
    team_barrier();
  }
}

// Work-items past the last body walk along with it, and write nothing.
INLINE void walk_tree(uint body, global const Node* nodes, global const real4* bodies, global const uint* order,
                      global real4* sums, uint count, real softening2, real per_theta, local Lists* lists,
                      bool softened, bool measuring) {
  Walk walk = {.nodes = nodes, .bodies = bodies, .lists = lists, .softening2 = softening2, .split = 1};
  walk.body = min(body, count - 1);
  walk.here = bodies[walk.body];
  if (get_local_id(0) == 0) lists->split[0] = nodes[2 * count - 2].links.x;
  team_barrier();
  const Bounds bounds = bounds_of_team(walk.here.xyz, &lists->room);
  while (walk.split > 0) {
    sum_far_nodes(&walk, bounds, per_theta, softened);
    sum_near_nodes(&walk, softened, measuring);
    sum_leaves(&walk, softened, measuring);
  }
  // A node within the softening may stay closed with the body inside, whose own mass must then be taken out again.
  if (measuring && !walk.met_itself && softening2 >= REAL_MIN) walk.sum.w -= walk.here.w * rsqrt(softening2);
  if (body < count) sums[order[body]] = walk.sum;
}

#define FORCE_KERNEL(name, softened, measuring)                                                                      \
  kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void name(                                                \
      uint2 range, global const Node* restrict nodes, global const real4* restrict bodies,                           \
      global const uint* restrict order, global real4* restrict sums, uint count, real softening2, real per_theta) { \
    local Lists lists;                                                                                               \
    if (range.x == range.y) return;                                                                                  \
    walk_tree(range.x + (uint)get_global_id(0), nodes, bodies, order, sums, count, softening2, per_theta, &lists,    \
              softened, measuring);                                                                                  \
  }

FORCE_KERNELS
