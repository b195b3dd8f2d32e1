// Builds a binary radix tree (Karras 2012) over bodies sorted along a Hilbert curve. No work-item waits for another:
// a node gets its moments from a few summaries of aligned runs of 8, 64, 512... bodies.

#define KEY_BITS 20

// Skilling's transform (2004), and then the three coordinates' bits interleaved.
INLINE ulong hilbert_key(uint x, uint y, uint z) {
  for (uint bit = 1u << (KEY_BITS - 1); bit > 1; bit >>= 1) {
    const uint below = bit - 1;
    x ^= (x & bit) != 0 ? below : 0;
    const uint with_y = (y & bit) != 0 ? 0 : (x ^ y) & below;
    x ^= (y & bit) != 0 ? below : with_y;
    y ^= with_y;
    const uint with_z = (z & bit) != 0 ? 0 : (x ^ z) & below;
    x ^= (z & bit) != 0 ? below : with_z;
    z ^= with_z;
  }
  y ^= x;
  z ^= y;
  uint flips = z >> 1;
  for (uint shift = 1; shift < KEY_BITS; shift *= 2) flips ^= flips >> shift;
  ulong3 spread = convert_ulong3((uint3)(x, y, z) ^ flips);
  spread = (spread | spread << 32) & 0x1F00000000FFFFul;
  spread = (spread | spread << 16) & 0x1F0000FF0000FFul;
  spread = (spread | spread << 8) & 0x100F00F00F00F00Ful;
  spread = (spread | spread << 4) & 0x10C30C30C30C30C3ul;
  spread = (spread | spread << 2) & 0x1249249249249249ul;
  return spread.x << 2 | spread.y << 1 | spread.z;
}

// Keys only order the bodies, and nodes are measured from the bodies themselves. So space can be squeezed to fit: it is
// even within 1 / per_radius of `centre`, and an escaping body costs the others no resolution.
kernel void find_keys(uint2 range, global const real4* bodies, global ulong* keys, real4 centre, real per_radius) {
  TAKE_ITEM(i, range);
  const float3 offset = convert_float3((bodies[i].xyz - centre.xyz) * per_radius);
  const float3 squeezed = select(offset, copysign(2.0f - 1.0f / fabs(offset), offset), fabs(offset) > 1.0f);
  const uint3 cell = min(convert_uint3_sat((squeezed + 2.0f) * (1 << (KEY_BITS - 2))), (uint3)((1u << KEY_BITS) - 1));
  keys[i] = hilbert_key(cell.x, cell.y, cell.z);
}

kernel void gather_bodies(uint2 range, global const real4* bodies, global const uint* order, global real4* sorted) {
  TAKE_ITEM(i, range);
  sorted[i] = bodies[order[i]];
}

// The centre of mass and the mass; the covariance, which unlike moments stays within a float's range; and the bounds.
typedef real16 Summary;
#define centre_of(summary) (summary).s012
#define mass_of(summary) (summary).s3
#define squares_of(summary) (summary).s456   // xx, yy, zz
#define products_of(summary) (summary).s789  // xy, yz, zx
#define low_of(summary) (summary).sabc
#define high_of(summary) (summary).sdef

INLINE Summary combine(Summary a, Summary b) {
  const real mass = mass_of(a) + mass_of(b);
  const real share = mass > 0 ? mass_of(b) / mass : (real)0.5f;
  const real3 d = centre_of(b) - centre_of(a);
  const real3 weighted = share * (1 - share) * d;
  return (Summary)(centre_of(a) + share * d, mass, mix(squares_of(a), squares_of(b), share) + weighted * d,
                   mix(products_of(a), products_of(b), share) + weighted * d.yzx, fmin(low_of(a), low_of(b)),
                   fmax(high_of(a), high_of(b)));
}

// Level 0 is the bodies. Each level above holds whole runs of 8 from the one below, and they follow each other.
INLINE Summary summary_at(uint level, uint index, global const real4* bodies, global const Summary* summaries) {
  if (level > 0) return summaries[index];
  const real4 body = bodies[index];
  return (Summary)(body, (real3)(0), (real3)(0), body.xyz, body.xyz);
}

// Makes the level above level number `below`. The two start at `below_start` and `start` among the summaries.
kernel void summarise(uint2 range, global const real4* bodies, global Summary* summaries, uint below, uint below_start,
                      uint start) {
  TAKE_ITEM(i, range);
  Summary sum = summary_at(below, below_start + 8 * i, bodies, summaries);
  for (uint k = 1; k < 8; ++k) sum = combine(sum, summary_at(below, below_start + 8 * i + k, bodies, summaries));
  summaries[start + i] = sum;
}

INLINE Summary summarise_run(uint first, uint end, uint count, global const real4* bodies,
                             global const Summary* summaries) {
  Summary sum = summary_at(0, first++, bodies, summaries);
  for (uint level = 0, place = 0; first < end; first /= 8, end /= 8, count /= 8) {
    while (first < end && (first | end) % 8 != 0) {
      sum = combine(sum, summary_at(level, place + (first % 8 != 0 ? first++ : --end), bodies, summaries));
    }
    if (first == end) break;
    place += level++ > 0 ? count : 0;
  }
  return sum;
}

// How many leading bits two sorted bodies share. Equal keys go on into their places.
INLINE int shared_bits(global const ulong* keys, int i, int j, int count) {
  if (j < 0 || j >= count) return -1;
  return keys[i] != keys[j] ? (int)clz(keys[i] ^ keys[j]) : 64 + clz(i ^ j);
}

// The furthest body from `from`, in `direction`, that shares more than `bits` bits with it.
INLINE int last_sharing(global const ulong* keys, int from, int direction, int bits, int count) {
  int stride = 1;
  while (shared_bits(keys, from, from + stride * direction, count) > bits) stride *= 2;
  int length = stride / 2;
  for (stride /= 4; stride > 0; stride /= 2) {
    if (shared_bits(keys, from, from + (length + stride) * direction, count) > bits) length += stride;
  }
  return from + length * direction;
}

// The gap after sorted body g splits one node, whose two halves are nodes 2g and 2g + 1. So the node that follows a
// run ending at g is always 2g + 1. The last node only says where a walk starts.
kernel void make_nodes(uint2 range, global const ulong* keys, global const real4* bodies,
                       global const Summary* summaries, global Node* nodes, int count, real per_theta) {
  TAKE_ITEM(node, range);
  const int gap = node / 2;
  const int bits = shared_bits(keys, gap, gap + 1, count);
  const int parent_first = last_sharing(keys, gap, -1, bits, count);
  const int parent_last = last_sharing(keys, gap + 1, 1, bits, count);
  const bool top = parent_last - parent_first + 1 == count;
  if (parent_last - parent_first < LEAF && !top) return;
  if (top && node % 2 == 0) nodes[2 * count - 2].links.x = node;

  const int first = node % 2 == 0 ? parent_first : gap + 1;
  const int last = node % 2 == 0 ? gap : parent_last;
  const uint next = last + 1 < count ? 2 * last + 1 : NO_NODE;
  const bool leaf = last - first < LEAF;
  const uint opened = leaf ? next : 2 * last_sharing(keys, first, 1, shared_bits(keys, first, last, count), count);

  // Barnes's criterion: the longest side over theta, plus how far the mass is off centre.
  const Summary sum = summarise_run(first, last + 1, count, bodies, summaries);
  const real3 sides = high_of(sum) - low_of(sum);
  const real opening =
      fmax(sides.x, fmax(sides.y, sides.z)) * per_theta + distance(centre_of(sum), low_of(sum) + sides / 2);
  const real3 squares = 3 * squares_of(sum);
  nodes[node].centre = (real4)(centre_of(sum), first == last ? INFINITY : opening * opening);
  nodes[node].squares = (real4)(squares, mass_of(sum));
  nodes[node].products = (real4)(3 * products_of(sum), (squares.x + squares.y + squares.z) / 2);
  nodes[node].links = (uint4)(opened, next, first, leaf ? last + 1 : first);
}
