// The pressure, by preconditioned conjugate gradients.
//
// Two problems with the same matrix are solved together, as a real2. The first potential's gradient takes the
// divergence out of the velocities. The second's moves the particles, without changing their velocities, from where
// they have crowded to where they have thinned: the density projection of Kugelstadt et al. (2019), which keeps the
// volume.
//
// Free bodies answer the first potential inside the solve. Left outside it, a light body would shake itself apart.

// The liquid is this compressible, so that a sealed pocket still has a solution.
#define LEAST_LEAK 1e-5f
// A gap that is closing has no way out for liquid that is not really there.
#define NARROW_LEAK 2e-3f
#define NARROW_OPENINGS 1.5f
// The surface is taken to be at least this far from a wet cell's centre, in cells. It bounds the diagonal.
#define NEAREST_SURFACE 0.05f
// The share of an error in density that one step corrects, and the largest error that it attends to.
#define DENSITY_GAIN 0.5f
#define LARGEST_DENSITY_ERROR 0.5f

// From a wet cell's centre to the surface, on the way to a dry one: the ghost fluid method of Gibou et al. (2002).
//
// The fill is an S-shaped curve of the depth. Where the way is square to the surface, the two fills add up to exactly a
// half more than the distance. A straight line between them would lose a third of a small wave's height, and of the
// force that restores it. That line is right only where the way runs nearly along the surface.
INLINE real distance_to_surface(real wet_fill, real dry_fill) {
  const real squareness = fmin(2 * (wet_fill - dry_fill), (real)1);
  const real glancing = (wet_fill - SURFACE_FILL) / (wet_fill - dry_fill);
  return fmax(mix(glancing, wet_fill + dry_fill - SURFACE_FILL, squareness * squareness), (real)NEAREST_SURFACE);
}

// It also gives the cells that are not wet their zeros, since the iterations write only those that are.
kernel void build_stencils(GRID_ARGUMENTS, global const real4* restrict closed, global const real4* restrict faces,
                           global real4* restrict stencils, global real* restrict leaks,
                           global real2* restrict residuals, global real2* restrict results,
                           global real2* restrict direction, global real2* restrict last_direction) {
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner_of(tiles, entry) + place_in_tile(k);
      const int at = index_of(size, cell);
      const real fill = faces[at].w;
      real below[3] = {0, 0, 0};
      real coupled = 0;
      real leak = 0;
      real openings = 0;
      if (fill > SURFACE_FILL) {
        FOR_EACH_SIDE(side) {
          const int axis = side / 2;
          const int3 face = cell + (side & 1) * step_along(axis);
          const real opening = opening_of(&liquid, face, axis, closed[index_of(size, face)]);
          const real weight = opening * ALONG(liquid.aspect, axis) * ALONG(liquid.aspect, axis);
          const real other = faces[at + index_of(size, step_across(side))].w;
          openings += opening;
          if (other > SURFACE_FILL) {
            coupled += weight;
            if (!(side & 1)) below[axis] = weight;
          } else {
            leak += weight / distance_to_surface(fill, other);
          }
        }
      }
      if (openings > 0) leak += openings < NARROW_OPENINGS ? NARROW_LEAK : LEAST_LEAK;
      stencils[size.w + at] = (real4)(below[0], below[1], below[2], openings > 0 ? 1 / (coupled + leak) : 0);
      leaks[size.w + at] = leak;
      if (openings == 0) residuals[size.w + at] = results[size.w + at] = direction[at] = last_direction[at] = 0;
    }
  }
}

INLINE real first_guess(const Liquid* liquid, real pascals) {
  return clamp(pascals, (real)0, liquid->highest_guess) / liquid->pascals;
}

// The residuals of the first guess. The bodies' `motions` already have its push in them.
kernel void start_solve(GRID_ARGUMENTS, SOLID_ARGUMENTS, global const Body* bodies, global const Motion* motions,
                        global const int* restrict sums, global const real4* restrict faces,
                        global const real4* restrict stencils, global const real* restrict leaks,
                        global const real* restrict pressure, global real2* restrict potential,
                        global real2* restrict residuals) {
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner_of(tiles, entry) + place_in_tile(k);
      const int at = index_of(size, cell);
      const real4 own = stencils[size.w + at];
      const real guess = own.w > 0 ? first_guess(&liquid, pressure[at]) : 0;
      potential[at] = (real2)(guess, 0);
      if (own.w == 0) continue;

      real outflow = leaks[size.w + at] * guess;
      bool at_surface = false;
      FOR_EACH_SIDE(side) {
        const int axis = side / 2;
        const int3 face = cell + (side & 1) * step_along(axis);
        const int there = at + index_of(size, step_across(side));
        const real opening = opening_of(&liquid, face, axis, closed[index_of(size, face)]);
        const real velocity = ALONG(faces[index_of(size, face)], axis) + liquid.dt * ALONG(liquid.gravity, axis);
        const real4 other = stencils[size.w + there];
        outflow += (side & 1 ? opening : -opening) * ALONG(liquid.aspect, axis) * velocity +
                   coupling(own, other, side) * (guess - first_guess(&liquid, pressure[there]));
        at_surface |= opening > 0 && other.w == 0;
      }
      if (nearby[tile_holding(size, cell)] != 0) {
        outflow += solid_outflow(size, &liquid, cell, closed, owners, bodies, motions);
      }
      // A cell at the surface is rightly less than full. One that is mostly solid says little.
      const real room = 1 - closed[at].w;
      const real excess = clamp(fullness_at(sums, size, &liquid, at) - room,
                                (real)(at_surface ? 0 : -LARGEST_DENSITY_ERROR), (real)LARGEST_DENSITY_ERROR);
      residuals[size.w + at] = (real2)(-outflow, DENSITY_GAIN * room * excess);
    }
  }
}

INLINE real2 ratio_or_zero(real2 above, real2 below) {
  const real least = 1e-30f;
  return (real2)(below.x > least ? above.x / below.x : 0, below.y > least ? above.y / below.y : 0);
}

// `products` keeps each iteration's product of the residual and the preconditioned residual, for the next one.
kernel void choose_direction(GRID_ARGUMENTS, uint iteration, global const real4* restrict stencils,
                             global const real2* restrict results, global const real2* restrict last_direction,
                             global real2* restrict direction, global real2* restrict response,
                             global const real2* restrict product_parts, global real2* products,
                             global real2* restrict curvature_parts) {
  local real2 room[GROUP + 16];
  const real2 product = sum_of_parts(product_parts, room);
  if (get_global_id(0) == 0) products[iteration] = product;
  const real2 kept = iteration > 0 ? ratio_or_zero(product, products[iteration - 1]) : (real2)(0);
#define DIRECTION(at) (iteration > 0 ? results[size.w + (at)] + kept * last_direction[at] : results[size.w + (at)])
  real2 curvature = 0;
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int at = index_of(size, corner_of(tiles, entry) + place_in_tile(k));
      const real4 own = stencils[size.w + at];
      if (own.w == 0) continue;
      const real2 here = DIRECTION(at);
      real2 outflow = here / own.w;
      FOR_EACH_SIDE(side) {
        const int there = at + index_of(size, step_across(side));
        outflow -= coupling(own, stencils[size.w + there], side) * DIRECTION(there);
      }
      direction[at] = here;
      response[at] = outflow;
      curvature += here * outflow;
    }
  }
  store_part(curvature, curvature_parts, room);
}

// `answers` are the free bodies' changes of motion under the direction, and `body_curvature` their share of its
// curvature. `error_parts` gets the sum of the squared divergences that are left, and the count of wet cells.
kernel void advance_solve(GRID_ARGUMENTS, SOLID_ARGUMENTS, uint iteration, ulong free_bodies, global const Body* bodies,
                          global const Motion* answers, global const real* body_curvature,
                          global const real4* restrict stencils, global const real2* restrict direction,
                          global const real2* restrict response, global const real2* restrict products,
                          global const real2* restrict curvature_parts, global real2* restrict potential,
                          global real2* restrict residuals, global real2* restrict error_parts) {
  local real2 room[GROUP + 16];
  real2 curvature = sum_of_parts(curvature_parts, room);
  if (free_bodies != 0) curvature.x += *body_curvature;
  const real2 length = ratio_or_zero(products[iteration], curvature);
  real2 error = 0;
  FOR_EACH_ENTRY(entry) {
    FOR_EACH_ITEM(k, TILE_CELLS) {
      const int3 cell = corner_of(tiles, entry) + place_in_tile(k);
      const int at = index_of(size, cell);
      if (stencils[size.w + at].w == 0) continue;
      real2 outflow = response[at];
      if (free_bodies != 0 && (nearby[tile_holding(size, cell)] & free_bodies) != 0) {
        outflow.x += solid_outflow(size, &liquid, cell, closed, owners, bodies, answers);
      }
      const real2 residual = residuals[size.w + at] - length * outflow;
      potential[at] += length * direction[at];
      residuals[size.w + at] = residual;
      error += (real2)(residual.x * residual.x, 1);
    }
  }
  store_part(error, error_parts, room);
}
