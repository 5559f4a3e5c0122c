/* Products of transformed parts, for the tables included before this file.
 *
 * A block of the product is (a0 b0 + a1 root b1, a0 b1 + a1 b0). Sums stay in 32 bits until one
 * Montgomery reduction, so products are scaled by 2^-16. x86 multiplies neighbouring lanes and adds
 * them in one instruction; NEON multiplies and accumulates lane by lane, so it unzips the blocks.
 */
#ifndef PQKEM_ARCH_VECTOR_MLWE_PRODUCT_H
#define PQKEM_ARCH_VECTOR_MLWE_PRODUCT_H

#include "arch/vector/vec_modular.h"
#include "seam/mlwe.h"

/* (1, root) for the blocks from coefficient `at`. */
VEC_INLINE vec_factor roots_at(size_t at)
{
    return vec_factor_load(roots + 2 * at);
}

#ifdef __aarch64__

/* The roots alone, for the eight blocks of a vec. */
typedef struct {
    int16x8_t value, companion;
} block_roots;

VEC_INLINE block_roots block_roots_at(size_t at)
{
    const vec_factor both = roots_at(at);
    return (block_roots){vuzp2q_s16(both.value.low, both.value.high),
                         vuzp2q_s16(both.companion.low, both.companion.high)};
}

/* The cache holds root * b1, in the first half of each vec. */
VEC_INLINE void cache_vec(int16_t *cached, const int16_t *b, block_roots root, vec q)
{
    const vec b1 = vec_twice(vld2q_s16(b).val[1]);
    const vec_factor w = {vec_twice(root.value), vec_twice(root.companion)};
    vst1q_s16(cached, v16_mul_factor(b1, w, q).low);
}

/* Eight sums. The layer's vec_sums holds sixteen, which would spill here. */
typedef struct {
    int32x4_t low, high;
} block_sums;

VEC_INLINE block_sums accumulate(block_sums sums, bool first, int16x8_t x, int16x8_t y)
{
    if (first) {
        return (block_sums){vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)};
    }
    return (block_sums){vmlal_s16(sums.low, vget_low_s16(x), vget_low_s16(y)),
                        vmlal_high_s16(sums.high, x, y)};
}

VEC_INLINE void dot_vec(int16_t *out, const int16_t *a, const int16_t *b, size_t terms, vec q,
                        vec q_inverse)
{
    block_sums sums[2] = {0};
    VEC_UNROLL
    for (size_t i = 0; i < terms; i++) {
        const int16x8x2_t x = vld2q_s16(a + i * PQKEM_MLWE_PART);
        const int16x8x2_t y = vld2q_s16(b + i * PQKEM_MLWE_PART);
        sums[0] = accumulate(sums[0], i == 0, x.val[0], y.val[0]);
        sums[1] = accumulate(sums[1], i == 0, x.val[0], y.val[1]);
        sums[0] =
            accumulate(sums[0], false, x.val[1], vld1q_s16(b + (terms + i) * PQKEM_MLWE_PART));
        sums[1] = accumulate(sums[1], false, x.val[1], y.val[0]);
    }
    VEC_UNROLL
    for (int k = 0; k < 2; k++) {
        const uint16x8_t low = vuzp1q_u16((uint16x8_t)sums[k].low, (uint16x8_t)sums[k].high);
        sums[k] = accumulate(sums[k], false, (int16x8_t)(low * (uint16x8_t)q_inverse.low), -q.low);
    }
    vec_store(out, v16_odd((vec){(int16x8_t)sums[0].low, (int16x8_t)sums[0].high},
                           (vec){(int16x8_t)sums[1].low, (int16x8_t)sums[1].high}));
}

#else

typedef vec_factor block_roots;
#define block_roots_at roots_at

/* The cache holds (b0, root * b1). */
VEC_INLINE void cache_vec(int16_t *cached, const int16_t *b, block_roots root, vec q)
{
    vec_store(cached, v16_mul_factor(vec_opaque(vec_load(b)), root, q));
}

VEC_INLINE void dot_vec(int16_t *out, const int16_t *a, const int16_t *b, size_t terms, vec q,
                        vec q_inverse)
{
    vec even = vec_zero();
    vec odd = vec_zero();
    VEC_UNROLL
    for (size_t i = 0; i < terms; i++) {
        const vec x = vec_opaque(vec_load(a + i * PQKEM_MLWE_PART));
        even = v32_add(even, v32_dot(x, vec_load(b + (terms + i) * PQKEM_MLWE_PART)));
        odd = v32_add(odd, v32_dot(v16_swap_pairs(x), vec_load(b + i * PQKEM_MLWE_PART)));
    }
    const vec multiple = v16_mul(v16_even(even, odd), q_inverse);
    vec_store(out, v16_sub(v16_odd(even, odd), v16_mulhi(multiple, q)));
}

#endif

/* Calls an inlined kernel with `terms` as a constant. */
#define WITH_TERMS(terms, kernel, ...)       \
    ((terms) == 2   ? kernel(__VA_ARGS__, 2) \
     : (terms) == 3 ? kernel(__VA_ARGS__, 3) \
                    : kernel(__VA_ARGS__, 4))

VEC_INLINE void cache_terms(int16_t *b, size_t terms)
{
    const vec q = v16_constant(Q);
#pragma GCC unroll 1
    for (size_t at = 0; at < PQKEM_MLWE_PART; at += VEC_LANES) {
        const block_roots root = block_roots_at(at);
        VEC_UNROLL
        for (size_t i = 0; i < terms; i++) {
            cache_vec(b + (terms + i) * PQKEM_MLWE_PART + at, b + i * PQKEM_MLWE_PART + at, root,
                      q);
        }
    }
}

static void cache(int16_t *b, unsigned terms)
{
    WITH_TERMS(terms, cache_terms, b);
}

VEC_INLINE void dot_terms(int16_t *out, const int16_t *a, const int16_t *b, size_t terms)
{
    const vec q = v16_constant(Q);
    const vec q_inverse = v16_constant(VEC_INVERSE(Q));
#pragma GCC unroll 2
    for (size_t at = 0; at < PQKEM_MLWE_PART; at += VEC_LANES) {
        dot_vec(out + at, a + at, b + at, terms, q, q_inverse);
    }
}

static void dot(int16_t *out, const int16_t *a, const int16_t *b, unsigned terms)
{
    WITH_TERMS(terms, dot_terms, out, a, b);
}

static void times_x(int16_t *p)
{
    for (size_t at = 0; at < PQKEM_MLWE_PART; at += VEC_LANES) {
        const vec twisted = v16_mul_factor(vec_load(p + at), roots_at(at), v16_constant(Q));
        vec_store(p + at, v16_swap_pairs(twisted));
    }
}

#endif
