/* The lane operations of arch/portable/ntruprime/transforms.h, a block at a time. */
#ifndef PQKEM_ARCH_VECTOR_NTRUPRIME_LANE_H
#define PQKEM_ARCH_VECTOR_NTRUPRIME_LANE_H

#include "arch/vector/vec_modular.h"
#include "arch/vector/vec_shuffle.h"
#include "ntruprime/scalar.h"

typedef vec lane;

#define LANE_WIDTH VEC_LANES
#define LANE_ZERO vec_zero()
#define EACH_COLUMN VEC_UNROLL
#define lane_load vec_load
#define lane_store vec_store
#define lane_add v16_add
#define lane_sub v16_sub
#define lane_times4(x) v16_shl(x, 2)

/* Results are opaque, or compilers spread their subtraction over the butterfly that follows. */
VEC_INLINE vec lane_mul(vec x, int w)
{
    return vec_opaque(v16_mul_factor(x, vec_factor_set(w, NTRUP_Q), v16_constant(NTRUP_Q)));
}

VEC_INLINE vec lane_centre(vec x)
{
    const vec q = v16_set(NTRUP_Q);
    const vec half = v16_set(NTRUP_HALF_Q);
    return v16_sub(v16_lower(v16_lift(v16_add(x, half), q), q), half);
}

/* These define lane_reduce, lane_trim, and products modulo x^16 - w:
 *
 *   toeplitz_from(&matrix, b, weight)        the matrix of b; make it TOEPLITZ_AHEAD blocks early
 *   toeplitz_add(sums, &matrix, a, n, new)   sums[i] += matrix * a[i] for n vectors; or =, if new
 *   toeplitz_narrow(sums)                    the 16 sums, reduced to NTRUP_PRODUCT_BOUND */
#ifdef __aarch64__
#include "arch/neon/ntruprime/toeplitz.h"
#else
#include "arch/avx2/ntruprime/toeplitz.h"
#endif

#define TOEPLITZ_QUEUE (TOEPLITZ_AHEAD + 1)

#endif
