/* x^256 + 1 modulo the one prime Q = 80^4 + 1. Arm cores multiply on one pipe, so this spends fewer
 * multiplications than the two 16-bit primes of arch/vector: 80 is an eighth root of unity, which
 * lets the first two layers go without reduction, and there is no CRT.
 *
 * Six layers leave 64 blocks modulo x^4 - root, one vector each, so nothing is shuffled. Even
 * blocks are in the lower half of a buffer and odd ones in the upper. A factor is followed by a
 * copy with each block times its root. The plan's generator checks the bounds. */
#include <arm_neon.h>

#include "arch/neon/lwr/plan256.h"
#include "arch/vector/vec.h"
#include "seam/lwr.h"

#define N ((size_t)256)
#define UNROLLED(index, count) VEC_UNROLL for (size_t index = 0; index < (count); index++)

/* The offset in words of a block. */
#define AT(block) ((block) % 2 * (N / 2) + (block) / 2 * 4)

VEC_INLINE int32x4_t constant(int32_t value)
{
    int32x4_t x = vdupq_n_s32(value);
    __asm__("" : "+w"(x));
    return x;
}

/* Sums wrap by design, which C allows only for unsigned lanes. */
VEC_INLINE int32x4_t multiply_subtract(uint32x4_t a, int32x4_t b, int32x4_t c)
{
    int32x4_t x = (int32x4_t)vmlsq_u32(a, (uint32x4_t)b, (uint32x4_t)c);
    __asm__("" : "+w"(x)); /* or the subtraction is spread over both results of a butterfly */
    return x;
}

/* Barrett's multiplication by entry k of eight twiddles that are followed by their companions. */
VEC_INLINE int32x4_t times(int32x4_t a, const int32x4_t w[4], size_t k, int32x4_t q)
{
    const uint32x4_t low = vmulq_n_u32((uint32x4_t)a, (uint32_t)w[k / 4][k % 4]);
    return multiply_subtract(low, vqrdmulhq_n_s32(a, w[2 + k / 4][k % 4]), q);
}

VEC_INLINE int32x4_t reduce(int32x4_t a, int32x4_t q)
{
    return multiply_subtract((uint32x4_t)a, vqrdmulhq_s32(a, constant(Q_COMPANION)), q);
}

VEC_INLINE void load_twiddles(int32x4_t w[4], const int32_t *table)
{
    UNROLLED (i, 4) {
        w[i] = vld1q_s32(table + 4 * i);
    }
}

/* Layer 0, 1 or 2 of eight vectors, whose block k splits by twiddle k into 2k and 2k + 1. */
VEC_INLINE void layer(int32x4_t x[8], const int32x4_t w[4], size_t index, int32x4_t q, bool inverse)
{
    const size_t distance = 4 >> index;

    UNROLLED (i, 8) {
        if ((i & distance) == 0) {
            const size_t k = (8 + i) >> (3 - index);
            const int32x4_t a = x[i];
            const int32x4_t b = inverse ? x[i + distance] : times(x[i + distance], w, k, q);
            x[i] = vaddq_s32(a, b);
            x[i + distance] = inverse ? times(vsubq_s32(a, b), w, k, q) : vsubq_s32(a, b);
        }
    }
}

VEC_INLINE int32x4_t widen(int16x8_t a, size_t half)
{
    return half != 0 ? vmovl_high_s16(a) : vmovl_s16(vget_low_s16(a));
}

/* a + 80^2 b */
VEC_INLINE int32x4_t add_rotated(int32x4_t a, int16x8_t b, size_t half)
{
    const int16x8_t root = vdupq_n_s16(ROOT * ROOT);
    return half != 0 ? vmlal_high_s16(a, b, root)
                     : vmlal_s16(a, vget_low_s16(b), vget_low_s16(root));
}

/* Evaluates the cubic with coefficients in[0], in[2], in[4] and in[6] at 80, -80, 80^3 and -80^3.
 */
VEC_INLINE void evaluate(int32x4_t *x, const int16x8_t *in, size_t half)
{
    const int32x4_t a0 = widen(in[0], half);
    const int32x4_t even = add_rotated(a0, in[4], half);
    const int32x4_t odd = add_rotated(widen(in[2], half), in[6], half);
    const int32x4_t other_even = vsubq_s32(a0, vsubq_s32(even, a0));
    const int32x4_t other_odd = add_rotated(widen(in[6], half), in[2], half);

    x[2] = multiply_subtract((uint32x4_t)even, odd, constant(ROOT));
    x[0] = vaddq_s32(even, vsubq_s32(even, x[2]));
    x[6] = multiply_subtract((uint32x4_t)other_even, other_odd, constant(ROOT));
    x[4] = vaddq_s32(other_even, vsubq_s32(other_even, x[6]));
}

/* Public coefficients are centred modulo 2^13, and only they come near 2^31 here. */
VEC_INLINE void first_layers(int32_t *poly, bool secret)
{
    const int32x4_t q = constant(Q);
    int32x4_t w[4];

    load_twiddles(w, forward_twiddles);
    for (size_t column = 0; column < 4; column++) {
        int16x8_t in[8];
        UNROLLED (i, 8) {
            in[i] = vld1q_s16(pqkem_lwr_plain(poly, N) + 32 * i + 8 * column);
            in[i] = secret ? in[i] : vshrq_n_s16((int16x8_t)vshlq_n_u16((uint16x8_t)in[i], 3), 3);
        }
        UNROLLED (half, 2) {
            int32x4_t x[8];
            evaluate(x, in, half);
            evaluate(x + 1, in + 1, half);
            UNROLLED (i, 4) {
                x[2 * i] = secret ? x[2 * i] : reduce(x[2 * i], q);
            }
            layer(x, w, 2, q, false);
            UNROLLED (i, 8) {
                vst1q_s32(poly + AT(8 * i + half) + 4 * column, x[i]);
            }
        }
    }
}

VEC_INLINE void last_layers(int32_t *poly, bool secret)
{
    const int32x4_t q = constant(Q);

    for (size_t group = 1; group <= 8; group++, poly += AT(8)) {
        int32x4_t w[4];
        int32x4_t x[8];
        load_twiddles(w, forward_twiddles + 16 * group);
        UNROLLED (i, 8) {
            x[i] = vld1q_s32(poly + AT(i));
        }
        UNROLLED (index, 3) {
            layer(x, w, index, q, false);
        }
        UNROLLED (i, 8) {
            vst1q_s32(poly + AT(i), x[i]);
            if (secret) {
                const int32x4_t twisted = times(x[i], w, 4 + i / 2, q);
                vst1q_s32(poly + N + AT(i), i % 2 != 0 ? vnegq_s32(twisted) : twisted);
            }
        }
    }
}

static void transform(void *poly)
{
    first_layers(poly, false);
    last_layers(poly, false);
}

static void transform_secret(void *factor)
{
    first_layers(factor, true);
    last_layers(factor, true);
}

/* The product of a block is a sum of the factor's rotations. Gives the sums over 2^32. */
VEC_INLINE void dot_terms(int32_t *sum, const uint8_t *polys, size_t step, const int32_t *factors,
                          size_t terms)
{
    const int32x4_t q = constant(Q);
    const uint32x4_t q_inverse = (uint32x4_t)constant(Q_INVERSE);

    for (size_t start = 0; start < N; start += 8) {
        int64x2_t low[2] = {vdupq_n_s64(0), vdupq_n_s64(0)};
        int64x2_t high[2] = {vdupq_n_s64(0), vdupq_n_s64(0)};
        UNROLLED (t, terms) {
            UNROLLED (b, 2) {
                const size_t i = start + 4 * b;
                const int32x4_t a = vld1q_s32((const int32_t *)(polys + t * step) + i);
                const int32x4_t s = vld1q_s32(factors + 2 * N * t + i);
                const int32x4_t twisted = vld1q_s32(factors + 2 * N * t + N + i);
                const int32x4_t rotations[4] = {s, vextq_s32(twisted, s, 3),
                                                vextq_s32(twisted, s, 2), vextq_s32(twisted, s, 1)};
                UNROLLED (k, 4) {
                    low[b] = vmlal_n_s32(low[b], vget_low_s32(rotations[k]), a[k]);
                    high[b] = vmlal_high_n_s32(high[b], rotations[k], a[k]);
                }
            }
        }
        UNROLLED (b, 2) {
            const int32x4_t m = (int32x4_t)vmulq_u32(
                vuzp1q_u32((uint32x4_t)low[b], (uint32x4_t)high[b]), q_inverse);
            low[b] = vmlsl_s32(low[b], vget_low_s32(m), vget_low_s32(q));
            high[b] = vmlsl_high_s32(high[b], m, q);
            vst1q_s32(sum + start + 4 * b, vuzp2q_s32((int32x4_t)low[b], (int32x4_t)high[b]));
        }
    }
}

static void dot(void *sum, const void *polys, size_t step, const void *factors, size_t terms)
{
    if (terms == 2) {
        dot_terms(sum, polys, step, factors, 2);
    } else if (terms == 3) {
        dot_terms(sum, polys, step, factors, 3);
    } else {
        dot_terms(sum, polys, step, factors, 4);
    }
}

static void inverse(void *sum)
{
    const int32x4_t q = constant(Q);
    int32_t *poly = sum;
    int32x4_t w[4];
    int32x4_t x[8];

    for (size_t group = 0; group < 8; group++) {
        load_twiddles(w, inverse_twiddles + 16 * (group + 1));
        UNROLLED (i, 8) {
            x[i] = vld1q_s32(poly + AT(8) * group + AT(i));
        }
        UNROLLED (back, 3) {
            layer(x, w, 2 - back, q, true);
        }
        x[0] = reduce(x[0], q);
        UNROLLED (i, 8) {
            vst1q_s32(poly + AT(8) * group + AT(i), x[i]);
        }
    }

    /* Twiddle 0 removes the scaling from the sums of the last layer, and twiddle 1 includes it. */
    load_twiddles(w, inverse_twiddles);
    for (size_t column = 0; column < 4; column++) {
        int32x4_t even[8];
        UNROLLED (half, 2) {
            UNROLLED (i, 8) {
                x[i] = vld1q_s32(poly + AT(8 * i + half) + 4 * column);
            }
            UNROLLED (back, 3) {
                layer(x, w, 2 - back, q, true);
            }
            UNROLLED (i, 8) {
                x[i] = i < 4 ? times(x[i], w, 0, q) : x[i];
                if (half == 0) {
                    even[i] = x[i];
                } else {
                    vst1q_s16(pqkem_lwr_plain(poly, N) + 32 * i + 8 * column,
                              vuzp1q_s16((int16x8_t)even[i], (int16x8_t)x[i]));
                }
            }
        }
    }
}

const struct pqkem_lwr_ring pqkem_lwr256_neon = {
    .factor_bytes = 8 * N,
    .transform = transform,
    .transform_secret = transform_secret,
    .inverse = inverse,
    .dot = dot,
};
