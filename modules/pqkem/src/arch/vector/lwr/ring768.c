/* A polynomial is dealt into three in y = x^3, which are transformed modulo y^256 - y^128 + 1 and
 * multiplied point by point as quadratics in x. With z = y^128, the transform takes 2a + b and b
 * for a + bz, so that its first layer is an ordinary butterfly by 2z - 1, a root of -3. */
#include "arch/vector/lwr/plan768.h"

#include "arch/vector/lwr/ntt.h"

#define N (3 * POINTS)
#define HALF (POINTS / 2)

/* Among three consecutive runs of eight, the coefficients of degree r modulo 3 sit in different
 * lanes. `thirds` + r selects those of the first run, and a look-up puts all eight in order. */
static const int16_t thirds[] = {-1, 0, 0, -1, 0, 0, -1, 0, 0, -1};
#define LANE(i) 2 * ((i)&7), 2 * ((i)&7) + 1
#define EVERY_THIRD(i)                                                                        \
    {                                                                                         \
        LANE(i), LANE((i) + 3), LANE((i) + 6), LANE((i) + 9), LANE((i) + 12), LANE((i) + 15), \
            LANE((i) + 18), LANE((i) + 21)                                                    \
    }
static const uint8_t gather[3][16] = {EVERY_THIRD(0), EVERY_THIRD(1), EVERY_THIRD(2)};
static const uint8_t scatter[3][16] = {EVERY_THIRD(0), EVERY_THIRD(5), EVERY_THIRD(2)};

/* Lane i comes from a where i is r modulo 3, from b where it is r + 1, and otherwise from c. */
VEC_INLINE vec blend(vec a, vec b, vec c, int r)
{
    return vec_select(vec_load_twice(thirds + (3 - r) % 3), a,
                      vec_select(vec_load_twice(thirds + 2 - r), b, c));
}

VEC_INLINE void load_dealt(vec parts[3], const int16_t *in)
{
    vec runs[3];

    UNROLLED (k, 3) {
        runs[k] = vec_load_halves(in + (size_t)8 * k, in + 24 + (size_t)8 * k);
    }
    UNROLLED (r, 3) {
        parts[r] = v8_lookup(blend(runs[0], runs[1], runs[2], r), vec_load_twice(gather[r]));
    }
}

VEC_INLINE void store_merged(int16_t *out, vec parts[3])
{
    UNROLLED (r, 3) {
        parts[r] = v8_lookup(parts[r], vec_load_twice(scatter[r]));
    }
    UNROLLED (k, 3) {
        vec_store_halves(out + (size_t)8 * k, out + 24 + (size_t)8 * k,
                         blend(parts[0], parts[1], parts[2], k));
    }
}

static void transform(void *poly)
{
    int16_t *first = poly;
    int16_t *second = pqkem_lwr_plain(poly, N);

    for (size_t i = 0; i < HALF; i += VEC_LANES) {
        vec a[3];
        vec b[3];
        load_dealt(a, second + 3 * i);
        load_dealt(b, second + 3 * (HALF + i));
        UNROLLED (r, 3) {
            vec_store(first + r * POINTS + i, v16_add(v16_add(a[r], a[r]), b[r]));
            vec_store(first + r * POINTS + HALF + i, b[r]);
        }
    }
    for (size_t i = 0; i < N; i += POINTS) {
        forward(first + i, second + i, first + i);
    }
}

static void transform_secret(void *factor)
{
    transform(factor);
    reduce_factor(factor, N);
}

static void inverse(void *sum)
{
    int16_t *first = sum;
    int16_t *second = pqkem_lwr_plain(sum, N);

    for (size_t i = 0; i < N; i += POINTS) {
        backward(first + i, first + i, second + i);
    }
    for (size_t i = 0; i < HALF; i += VEC_LANES) {
        vec a[3];
        vec b[3];
        UNROLLED (r, 3) {
            b[r] = vec_load(first + r * POINTS + HALF + i);
            a[r] = v16_shr(v16_sub(vec_load(first + r * POINTS + i), b[r]), 1);
        }
        store_merged(second + 3 * i, a);
        store_merged(second + 3 * (HALF + i), b);
    }
}

/* Modulo x^3 - root, or x^3 + root if `negated`. */
VEC_INLINE void multiply_quadratics(int16_t *out, const int16_t *a, const int16_t *s,
                                    vec_factor root, bool negated, int p)
{
    const vec_pairs low = vec_pair(vec_load(a), vec_load(a + POINTS));
    const vec_pairs high = vec_pair(vec_load(a + 2 * POINTS), vec_zero());
    vec diagonals[5];

    UNROLLED (r, 3) {
        diagonals[2 + r] = vec_load(s + r * POINTS);
    }
    UNROLLED (r, 2) {
        const vec x = negated ? v16_sub(vec_zero(), diagonals[3 + r]) : diagonals[3 + r];
        diagonals[r] = v16_mul_factor(x, root, v16_constant((int16_t)primes[p]));
    }
    UNROLLED (r, 3) {
        const vec_sums sums = vec_dot(low, vec_pair(diagonals[2 + r], diagonals[1 + r]));
        vec_store(out + r * POINTS,
                  reduce_sums(vec_dot_add(sums, high, vec_pair(diagonals[r], vec_zero())), p));
    }
}

static void dot(void *sum, const void *polys, size_t step, const void *factors, size_t terms)
{
    (void)step;
    (void)terms;
    for (size_t pair = 0; pair < POINTS / 32; pair++) {
        UNROLLED (p, 2) {
            const vec_factor root = lane_factor(pair / 2, 3, p, (int)(pair % 2), false);
            UNROLLED (negated, 2) {
                const size_t at = p * N + (2 * pair + negated) * VEC_LANES;
                multiply_quadratics((int16_t *)sum + at, (const int16_t *)polys + at,
                                    (const int16_t *)factors + at, root, negated, p);
            }
        }
    }
}

const struct pqkem_lwr_ring pqkem_lwr768_vector = {
    .factor_bytes = 4 * N,
    .transform = transform,
    .transform_secret = transform_secret,
    .inverse = inverse,
    .dot = dot,
};
