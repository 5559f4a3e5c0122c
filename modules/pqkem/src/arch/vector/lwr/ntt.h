/* Complete transforms of 64 or 256 values modulo two 16-bit primes, side by side so that their
 * latencies overlap. The first two layers of 256 work on columns; the last six work on blocks of
 * 64, four vectors that are zipped in pairs so that every butterfly is between whole vectors.
 *
 * Include a plan first. It defines POINTS, the primes, the tables and the layers that reduce, and
 * its generator checks that no lane can overflow. */
#ifndef PQKEM_ARCH_VECTOR_LWR_NTT_H
#define PQKEM_ARCH_VECTOR_LWR_NTT_H

#include "arch/vector/vec_modular.h"
#include "arch/vector/vec_shuffle.h"
#include "seam/lwr.h"

#define BLOCK ((size_t)64)
#define FACTOR ((size_t)2 * VEC_LANES) /* entries of a table for one vec_factor */
#define FIRST_BLOCK_LAYER (POINTS == BLOCK ? 0 : 2)

#define UNROLLED(index, count) VEC_UNROLL for (int index = 0; index < (count); index++)

/* Four vectors for each prime. */
typedef struct {
    vec x[2][4];
} quad;

VEC_INLINE void load_quad(quad *v, const int16_t *first, const int16_t *second, size_t stride)
{
    UNROLLED (i, 4) {
        v->x[0][i] = vec_load(first + i * stride);
        v->x[1][i] = vec_load(second + i * stride);
    }
}

VEC_INLINE void store_quad(int16_t *first, int16_t *second, size_t stride, const quad *v)
{
    UNROLLED (i, 4) {
        vec_store(first + i * stride, v->x[0][i]);
        vec_store(second + i * stride, v->x[1][i]);
    }
}

VEC_INLINE void butterfly(vec *a, vec *b, vec_factor w, int p, int layer, bool inverse)
{
    const vec q = v16_constant((int16_t)primes[p]);

    if (inverse) {
        vec_butterfly_inverse(a, b, w, q);
    }
    if ((reducing[inverse][p] >> layer & 1) != 0) {
        *a = v16_reduce(*a, primes[p]);
    }
    if (!inverse) {
        vec_butterfly(a, b, w, q);
    }
}

/* A layer between whole vectors of block `node`: `step` 0 splits it and `step` 1 its halves. */
VEC_INLINE void whole_layer(quad *v, size_t node, int first_layer, int step, bool inverse)
{
    UNROLLED (p, 2) {
        UNROLLED (i, 2) {
            const int32_t *pair = whole_twiddles[inverse][p][step == 0 ? node : 2 * node + i];
            const vec_factor w = {v32_set(pair[0]), v32_set(pair[1])};
            vec *a = &v->x[p][step == 0 ? i : 2 * i];
            butterfly(a, a + 2 - step, w, p, first_layer + step, inverse);
        }
    }
}

VEC_INLINE vec_factor lane_factor(size_t block, int step, int p, int pair, bool inverse)
{
    return vec_factor_load(lane_twiddles[inverse] +
                           (block * 16 + (size_t)(4 * step + 2 * p + pair)) * FACTOR);
}

VEC_INLINE void forward_block(quad *v, size_t block)
{
    UNROLLED (step, 2) {
        whole_layer(v, POINTS / BLOCK + block, FIRST_BLOCK_LAYER, step, false);
    }
    UNROLLED (step, 4) {
        UNROLLED (p, 2) {
            UNROLLED (pair, 2) {
                vec *a = &v->x[p][2 * pair];
                vec_zip(a, a + 1, step == 0 ? 128 : 16);
                butterfly(a, a + 1, lane_factor(block, step, p, pair, false), p,
                          FIRST_BLOCK_LAYER + 2 + step, false);
            }
        }
    }
}

/* It goes back by other shuffles than the forward zips, whose inverse is slow on AVX2. */
VEC_INLINE void inverse_block(quad *v, size_t block)
{
    UNROLLED (back, 4) {
        const int step = 3 - back;
        UNROLLED (p, 2) {
            UNROLLED (pair, 2) {
                vec *a = &v->x[p][2 * pair];
                butterfly(a, a + 1, lane_factor(block, step, p, pair, true), p,
                          FIRST_BLOCK_LAYER + 2 + step, true);
                if (step == 3) {
                    const vec even = v16_even(a[0], a[1]);
                    a[1] = v16_odd(a[0], a[1]);
                    a[0] = even;
                } else {
                    vec_unzip(a, a + 1, step == 0 ? 128 : 32);
                }
            }
        }
    }
    UNROLLED (back, 2) {
        whole_layer(v, POINTS / BLOCK + block, FIRST_BLOCK_LAYER, 1 - back, true);
    }
}

/* `in` may be either output. */
static void forward(int16_t *first, int16_t *second, const int16_t *in)
{
    quad v;

    if (POINTS > BLOCK) {
        for (size_t i = 0; i < BLOCK; i += VEC_LANES) {
            load_quad(&v, in + i, in + i, BLOCK);
            UNROLLED (step, 2) {
                whole_layer(&v, 1, 0, step, false);
            }
            store_quad(first + i, second + i, BLOCK, &v);
        }
    }
    for (size_t i = 0; i < POINTS; i += BLOCK) {
        load_quad(&v, POINTS > BLOCK ? first + i : in, POINTS > BLOCK ? second + i : in, VEC_LANES);
        forward_block(&v, i / BLOCK);
        store_quad(first + i, second + i, VEC_LANES, &v);
    }
}

/* Reduces the residues of a secret, `count` for each prime, so that sums of products fit. */
VEC_INLINE void reduce_factor(int16_t *factor, size_t count)
{
    for (size_t i = 0; i < count; i += VEC_LANES) {
        UNROLLED (p, 2) {
            int16_t *at = factor + p * count + i;
            vec_store(at, v16_reduce_tight(vec_load(at), primes[p]));
        }
    }
}

/* What the inverse transform takes: a sum of products over 2^16, reduced. */
VEC_INLINE vec reduce_sums(vec_sums sums, int p)
{
    return v16_reduce(vec_sums_montgomery(sums, v16_constant((int16_t)primes[p]),
                                          v16_constant(VEC_INVERSE(primes[p]))),
                      primes[p]);
}

/* The integer with these residues, unscaled, modulo 2^16. */
VEC_INLINE vec recombine(vec first, vec second)
{
    const vec q0 = v16_constant((int16_t)primes[0]);
    const vec q1 = v16_constant((int16_t)primes[1]);
    const vec low = v16_mul_factor(first, vec_factor_set(crt[0], primes[0]), q0);
    const vec high = v16_sub(v16_mul_factor(second, vec_factor_set(crt[1], primes[1]), q1),
                             v16_mul_factor(low, vec_factor_set(crt[2], primes[1]), q1));
    return v16_add(low, v16_mul(v16_reduce(high, primes[1]), q0));
}

/* `out` may be either input. */
static void backward(int16_t *out, int16_t *first, int16_t *second)
{
    quad v;

    for (size_t i = 0; i < POINTS; i += BLOCK) {
        load_quad(&v, first + i, second + i, VEC_LANES);
        inverse_block(&v, i / BLOCK);
        store_quad(first + i, second + i, VEC_LANES, &v);
    }
    if (POINTS > BLOCK) {
        for (size_t i = 0; i < BLOCK; i += VEC_LANES) {
            load_quad(&v, first + i, second + i, BLOCK);
            UNROLLED (back, 2) {
                whole_layer(&v, 1, 0, 1 - back, true);
            }
            store_quad(first + i, second + i, BLOCK, &v);
        }
    }
    for (size_t i = 0; i < POINTS; i += VEC_LANES) {
        vec_store(out + i, recombine(vec_load(first + i), vec_load(second + i)));
    }
}

#endif
