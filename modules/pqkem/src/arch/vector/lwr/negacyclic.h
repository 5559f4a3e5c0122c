/* The kernels of a ring x^POINTS + 1. Include its plan first. */
#ifndef PQKEM_ARCH_VECTOR_LWR_NEGACYCLIC_H
#define PQKEM_ARCH_VECTOR_LWR_NEGACYCLIC_H

#include "arch/vector/lwr/ntt.h"

#define POLY_BYTES (4 * POINTS)

static void transform(void *poly)
{
    int16_t *plain = pqkem_lwr_plain(poly, POINTS);
    forward(poly, plain, plain);
}

static void transform_secret(void *factor)
{
    transform(factor);
    reduce_factor(factor, POINTS);
}

static void inverse(void *sum)
{
    int16_t *plain = pqkem_lwr_plain(sum, POINTS);
    backward(plain, sum, plain);
}

/* Adds one term, or two, to the sums for one vector of each prime. */
VEC_INLINE void add_terms(vec_sums sums[2], const uint8_t *a, size_t step, const uint8_t *s,
                          bool two)
{
    UNROLLED (p, 2) {
        const size_t at = p * POLY_BYTES / 2;
        const vec next_a = two ? vec_load(a + step + at) : vec_zero();
        const vec next_s = two ? vec_load(s + POLY_BYTES + at) : vec_zero();
        sums[p] = vec_dot_add(sums[p], vec_pair(vec_load(a + at), next_a),
                              vec_pair(vec_load(s + at), next_s));
    }
}

static void dot(void *sum, const void *polys, size_t step, const void *factors, size_t terms)
{
    for (size_t i = 0; i < POLY_BYTES / 2; i += VEC_BYTES) {
        const uint8_t *a = (const uint8_t *)polys + i;
        const uint8_t *s = (const uint8_t *)factors + i;
        const vec_sums zero = {{vec_zero(), vec_zero()}};
        vec_sums sums[2] = {zero, zero};
        for (size_t t = 0; t + 1 < terms; t += 2) {
            add_terms(sums, a + t * step, step, s + t * POLY_BYTES, true);
        }
        if (terms % 2 != 0) {
            add_terms(sums, a + (terms - 1) * step, step, s + (terms - 1) * POLY_BYTES, false);
        }
        UNROLLED (p, 2) {
            vec_store((uint8_t *)sum + p * POLY_BYTES / 2 + i, reduce_sums(sums[p], p));
        }
    }
}

#endif
