// The pull of distant nodes on a small ball of bodies, as a Taylor series about the ball's centre: a cell-to-cell
// interaction (Dehnen 2002). A node is added once, whatever the number of bodies in the ball.
//
// The terms are the first four derivatives of the softened potential, with places measured in radii of the ball. A
// node's mass is in all of them, and its quadrupole in the first two. Each real3 holds the derivative that it is named
// for, and then those with x, y and z turned once and twice: XXY is xxy, yyz and zzx.

enum { X, XX, XY, XXX, XXY, XXZ, XXXX, XXXY, XXXZ, XXYY, XXYZ, XYZ_AND_POTENTIAL, FAR_TERMS };

typedef struct {
  real3 terms[FAR_TERMS];
} FarField;

typedef struct {
  real3 centre;
  real radius;
} Ball;

INLINE void add_far_node(FarField* field, Ball ball, global const Node* node, real softening2) {
  const real3 d = node->centre.xyz - ball.centre;
  const real4 squares = node->squares;
  const real4 products = node->products;
  const real inverse = inverse_root(mad(d.z, d.z, mad(d.y, d.y, mad(d.x, d.x, softening2))));
  const real inverse2 = inverse * inverse;
  const real3 u = d * inverse;
  const real3 q_squares = squares.xyz * inverse2;
  const real3 q_products = products.xyz * inverse2;
  const real half_trace = products.w * inverse2;
  const real3 turned = q_squares * u + q_products * u.yzx + q_products.zxy * u.zxy;
  const real along = turned.x * u.x + turned.y * u.y + turned.z * u.z;
  const real radial = 2.5f * along + (1 - half_trace);
  real3* terms = field->terms;

  const real potential = squares.w * inverse;
  terms[XYZ_AND_POTENTIAL].y += potential * (1 + along / 2 - half_trace / 3);
  const real first = potential * inverse;
  terms[X] += first * (radial * u - turned);

  const real smallness = ball.radius * inverse;
  const real second = first * smallness;
  const real3 v = (8.75f * along + (1.5f - 2.5f * half_trace)) * u - 5 * turned;
  terms[XX] += second * ((v + v) * u + (q_squares - radial));
  terms[XY] += second * (v * u.yzx + (v.yzx * u + q_products));

  const real third = second * smallness;
  const real3 u2 = u * u;
  const real3 uv = u * u.yzx;
  const real3 third_u = third * u;
  const real3 across = 15 * u2 - 3;
  terms[XXX] += third_u * (across - 6);
  terms[XXY] += third_u.yzx * across;
  terms[XXZ] += third_u.zxy * across;
  terms[XYZ_AND_POTENTIAL].x += 15 * uv.x * third_u.z;

  const real fourth = third * smallness;
  const real3 once = 105 * u2 - 15;
  const real3 thrice = once - 30;
  const real3 fourth_uv = fourth * uv;
  terms[XXXX] += fourth * ((once - 75) * u2 + 9);
  terms[XXXY] += fourth_uv * thrice;
  terms[XXXZ] += fourth_uv.zxy * thrice;
  terms[XXYY] += fourth * (u2 * once.yzx - across.yzx);
  terms[XXYZ] += fourth_uv.yzx * once;
}

// The pull at `point`, and in w mass over distance.
INLINE real4 far_field_at(const FarField* field, Ball ball, real3 point) {
  const real3* terms = field->terms;
  const real3 x = (point - ball.centre) / ball.radius;
  const real3 y = x.yzx;
  const real3 z = x.zxy;
  const real3 linear = terms[XX] * x + terms[XY] * y + terms[XY].zxy * z;
  const real3 square = (terms[XXX] * x * x + terms[XXZ].yzx * y * y + terms[XXY].zxy * z * z) / 2 +
                       x * (terms[XXY] * y + terms[XXZ] * z) + terms[XYZ_AND_POTENTIAL].x * y * z;
  const real3 cube = (x * x * (terms[XXXX] * x / 3 + terms[XXXY] * y + terms[XXXZ] * z) +
                      y * y * (terms[XXXZ].yzx * y / 3 + terms[XXYY] * x + terms[XXYZ].yzx * z) +
                      z * z * (terms[XXXY].zxy * z / 3 + terms[XXYY].zxy * x + terms[XXYZ].zxy * y)) /
                         2 +
                     terms[XXYZ] * x * y * z;
  const real rise = dot(point - ball.centre, terms[X] + linear / 2 + square / 3 + cube / 4);
  return (real4)(terms[X] + linear + square + cube, terms[XYZ_AND_POTENTIAL].y + rise);
}
