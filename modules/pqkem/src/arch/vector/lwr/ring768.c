/* The pairs of coefficients are dealt into three parts, as polynomials in y = x^6. Those are
 * transformed modulo y^128 - y^64 + 1, and multiplied point by point modulo x^6 - y. With z = y^64,
 * the transform takes 2a + b and b for a + bz, so that its first layer is an ordinary butterfly by
 * 2z - 1, a root of -3. */
#include "arch/vector/lwr/plan768.h"

#include "arch/vector/lwr/ntt.h"

#define N (3 * VALUES)
#define HALF (VALUES / 2)

/* Among three consecutive runs of four pairs, those of one part sit in different 32-bit lanes. A
 * window on `thirds` selects every third lane, and a look-up orders them; it is its own inverse. */
static const int32_t thirds[] = {-1, 0, 0, -1, 0, 0};
#define LANE(i) 4 * ((i)&3), 4 * ((i)&3) + 1, 4 * ((i)&3) + 2, 4 * ((i)&3) + 3
#define EVERY_THIRD(i)                                       \
    {                                                        \
        LANE(i), LANE((i) + 3), LANE((i) + 6), LANE((i) + 9) \
    }
static const uint8_t order[3][16] = {EVERY_THIRD(0), EVERY_THIRD(1), EVERY_THIRD(2)};

/* Lane i comes from a where i is r modulo 3, from b where it is r - 1, and otherwise from c. */
VEC_INLINE vec blend(vec a, vec b, vec c, int r)
{
    return vec_select(vec_load_twice(thirds + (3 - r) % 3), a,
                      vec_select(vec_load_twice(thirds + (4 - r) % 3), b, c));
}

VEC_INLINE void load_dealt(vec parts[3], const int16_t *in)
{
    vec runs[3];

    UNROLLED (k, 3) {
        runs[k] = vec_load_halves(in + (size_t)8 * k, in + 24 + (size_t)8 * k);
    }
    UNROLLED (r, 3) {
        parts[r] = v8_lookup(blend(runs[0], runs[1], runs[2], r), vec_load_twice(order[r]));
    }
}

VEC_INLINE void store_merged(int16_t *out, vec parts[3])
{
    UNROLLED (r, 3) {
        parts[r] = v8_lookup(parts[r], vec_load_twice(order[r]));
    }
    UNROLLED (k, 3) {
        vec_store_halves(out + (size_t)8 * k, out + 24 + (size_t)8 * k,
                         blend(parts[0], parts[2], parts[1], (3 - k) % 3));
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
            vec_store(first + r * VALUES + i, v16_add(v16_add(a[r], a[r]), b[r]));
            vec_store(first + r * VALUES + HALF + i, b[r]);
        }
    }
    for (size_t i = 0; i < N; i += VALUES) {
        forward(first + i, second + i, first + i);
    }
}

VEC_INLINE void keep_both(int16_t *at, vec scaled, vec wrapped)
{
    vec_store(at, scaled);
    vec_store(at + 2 * N, wrapped);
}

static void transform_secret(void *factor)
{
    transform(factor);
    for (size_t i = 0; i < N; i += VALUES) {
        scale_secret((int16_t *)factor + i, pqkem_lwr_plain(factor, N) + i, keep_both);
    }
}

static void inverse(void *sum)
{
    int16_t *first = sum;
    int16_t *second = pqkem_lwr_plain(sum, N);

    for (size_t i = 0; i < N; i += VALUES) {
        backward(first + i, first + i, second + i);
    }
    for (size_t i = 0; i < HALF; i += VEC_LANES) {
        vec a[3];
        vec b[3];
        UNROLLED (r, 3) {
            b[r] = vec_load(first + r * VALUES + HALF + i);
            a[r] = v16_shr(v16_sub(vec_load(first + r * VALUES + i), b[r]), 1);
        }
        store_merged(second + 3 * i, a);
        store_merged(second + 3 * (HALF + i), b);
    }
}

VEC_INLINE void multiply_points(int16_t *out, const int16_t *a, const int16_t *s, int p)
{
    vec lanes[6]; /* the secret's three that have wrapped round, then its three as they are */

    UNROLLED (r, 3) {
        lanes[r] = vec_load(s + 2 * N + r * VALUES);
        lanes[3 + r] = vec_load(s + r * VALUES);
    }
    UNROLLED (r, 3) {
        vec even = vec_zero();
        vec odd = vec_zero();
        UNROLLED (j, 3) {
            const vec x = vec_load(a + j * VALUES);
            even = v32_add(even, v32_dot(x, even_row(lanes[3 + r - j], lanes[2 + r - j])));
            odd = v32_add(odd, v32_dot(x, odd_row(lanes[3 + r - j])));
        }
        vec_store(out + r * VALUES, reduce_rows(even, odd, p));
    }
}

static void dot(void *sum, const void *polys, size_t step, const void *factors, size_t terms)
{
    (void)step;
    (void)terms;
    for (size_t i = 0; i < VALUES; i += VEC_LANES) {
        UNROLLED (p, 2) {
            const size_t at = p * N + i;
            multiply_points((int16_t *)sum + at, (const int16_t *)polys + at,
                            (const int16_t *)factors + at, p);
        }
    }
}

const struct pqkem_lwr_ring pqkem_lwr768_vector = {
    .factor_bytes = 8 * N,
    .transform = transform,
    .transform_secret = transform_secret,
    .inverse = inverse,
    .dot = dot,
};
