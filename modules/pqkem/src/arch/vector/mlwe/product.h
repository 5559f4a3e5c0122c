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

#define STEP (2 * VEC_LANES) /* coefficients taken at a time */

/* (1, root) for the blocks from coefficient `at`. */
VEC_INLINE vec_factor roots_at(size_t at)
{
    return vec_factor_load(roots + 2 * at);
}

#ifdef __aarch64__
#include "arch/vector/vec_shuffle.h"

VEC_INLINE vec_pairs unzip_blocks(const int16_t *p)
{
    const int16x8x2_t low = vld2q_s16(p);
    const int16x8x2_t high = vld2q_s16(p + VEC_LANES);
    return vec_pair((vec){low.val[0], high.val[0]}, (vec){low.val[1], high.val[1]});
}

/* The cache holds root * b1, for 16 blocks at a time. */
VEC_INLINE void cache_step(int16_t *cached, const int16_t *b, size_t at)
{
    const vec_pairs first = unzip_blocks(roots + 2 * at);
    const vec_pairs second = unzip_blocks(roots + 2 * at + STEP);
    const vec_factor root = {v128_zip_low(first.part[1], second.part[1]),
                             v128_zip_high(first.part[1], second.part[1])};
    vec_store(cached, v16_mul_factor(unzip_blocks(b).part[1], root, v16_constant(Q)));
}

VEC_INLINE void dot_step(int16_t *out, const int16_t *a, const int16_t *b, size_t terms)
{
    vec_sums sums[2];
    VEC_UNROLL
    for (size_t i = 0; i < terms; i++) {
        const vec_pairs x = unzip_blocks(a + i * PQKEM_MLWE_PART);
        const vec_pairs y = unzip_blocks(b + i * PQKEM_MLWE_PART);
        const vec_pairs even = vec_pair(y.part[0], vec_load(b + (terms + i) * PQKEM_MLWE_PART));
        const vec_pairs odd = vec_pair(y.part[1], y.part[0]);
        sums[0] = i == 0 ? vec_dot(x, even) : vec_dot_add(sums[0], x, even);
        sums[1] = i == 0 ? vec_dot(x, odd) : vec_dot_add(sums[1], x, odd);
    }
    vec even = vec_sums_montgomery(sums[0], v16_constant(Q), v16_constant(VEC_INVERSE(Q)));
    vec odd = vec_sums_montgomery(sums[1], v16_constant(Q), v16_constant(VEC_INVERSE(Q)));
    vec_zip(&even, &odd, 16);
    vec_zip(&even, &odd, 128);
    vec_store(out, even);
    vec_store(out + VEC_LANES, odd);
}

#else

/* The cache holds (b0, root * b1). */
VEC_INLINE void cache_step(int16_t *cached, const int16_t *b, size_t at)
{
    VEC_UNROLL
    for (size_t k = 0; k < STEP; k += VEC_LANES) {
        vec_store(cached + k, v16_mul_factor(vec_load(b + k), roots_at(at + k), v16_constant(Q)));
    }
}

VEC_INLINE void dot_step(int16_t *out, const int16_t *a, const int16_t *b, size_t terms)
{
    VEC_UNROLL
    for (size_t k = 0; k < STEP; k += VEC_LANES) {
        vec even = vec_zero();
        vec odd = vec_zero();
        VEC_UNROLL
        for (size_t i = 0; i < terms; i++) {
            const size_t at = i * PQKEM_MLWE_PART + k;
            const vec x = vec_opaque(vec_load(a + at));
            even = v32_add(even, v32_dot(x, vec_load(b + terms * PQKEM_MLWE_PART + at)));
            odd = v32_add(odd, v32_dot(v16_swap_pairs(x), vec_load(b + at)));
        }
        const vec multiple = v16_mul(v16_even(even, odd), v16_constant(VEC_INVERSE(Q)));
        vec_store(out + k, v16_sub(v16_odd(even, odd), v16_mulhi(multiple, v16_constant(Q))));
    }
}

#endif

static void cache(int16_t *b, unsigned terms)
{
    const size_t span = (size_t)terms * PQKEM_MLWE_PART;
    for (size_t at = 0; at < PQKEM_MLWE_PART; at += STEP) {
        for (size_t i = at; i < span; i += PQKEM_MLWE_PART) {
            cache_step(b + span + i, b + i, at);
        }
    }
}

VEC_INLINE void dot_terms(int16_t *out, const int16_t *a, const int16_t *b, size_t terms)
{
    for (size_t at = 0; at < PQKEM_MLWE_PART; at += STEP) {
        dot_step(out + at, a + at, b + at, terms);
    }
}

static void dot(int16_t *out, const int16_t *a, const int16_t *b, unsigned terms)
{
    if (terms == 2) {
        dot_terms(out, a, b, 2);
    } else if (terms == 3) {
        dot_terms(out, a, b, 3);
    } else {
        dot_terms(out, a, b, 4);
    }
}

static void times_x(int16_t *p)
{
    for (size_t at = 0; at < PQKEM_MLWE_PART; at += VEC_LANES) {
        const vec twisted = v16_mul_factor(vec_load(p + at), roots_at(at), v16_constant(Q));
        vec_store(p + at, v16_swap_pairs(twisted));
    }
}

#endif
