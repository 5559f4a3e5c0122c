/* x^64 + 1 directly modulo 2^16. The product is a Toeplitz matrix of the secret times the public
 * vector, and one level of Karatsuba makes that three products of half the size:
 *
 *   low half = T (a0 + a1) + (U - T) a1        high half = T (a0 + a1) + (L - T) a0
 *
 * with T on the matrix's diagonal, U above it and L below. Since x^64 = -1, U is -L. */
#include <string.h>

#include "core/secret.h"
#include "seam/lwr.h"

#define N ((size_t)64)
#define HALF (N / 2)
#define ROWS ((size_t)4) /* that are summed at once, in registers */

/* The three vectors, or their products. The last two are the plain form's halves. */
struct vectors {
    int16_t spare[HALF];
    int16_t both[HALF];
    int16_t low[HALF];
    int16_t high[HALF];
};

/* Entry (i, j) of each matrix is at HALF + i - j. */
struct matrices {
    int8_t both[N];
    int8_t low[N];
    int8_t high[N];
    int8_t secret[N];
};

static void transform(void *poly)
{
    struct vectors *a = poly;

    for (size_t i = 0; i < HALF; i++) {
        a->both[i] = (int16_t)(a->low[i] + a->high[i]);
    }
}

static void fill_matrices(struct matrices *m)
{
    for (size_t i = 0; i < HALF; i++) {
        const int s0 = (int)m->secret[i];
        const int s1 = (int)m->secret[HALF + i];
        m->both[i] = (int8_t)-s1;
        m->both[HALF + i] = (int8_t)s0;
        m->low[i] = (int8_t)(s0 + s1);
        m->low[HALF + i] = (int8_t)(s1 - s0);
        m->high[i] = (int8_t)(s1 - s0);
        m->high[HALF + i] = (int8_t)(-s1 - s0);
    }
}

static void transform_secret(void *factor)
{
    struct matrices *m = factor;
    const int16_t *plain = pqkem_lwr_plain(factor, N);

    /* Backwards, each byte lands on a coefficient that has been read. */
    for (size_t i = N; i-- > 0;) {
        m->secret[i] = (int8_t)plain[i];
    }
    fill_matrices(m);
}

static void expand(void *factor, const uint8_t *packed)
{
    struct matrices *m = factor;

    for (size_t i = 0; i < HALF; i++) {
        const uint32_t pair = packed[i];
        m->secret[2 * i] = (int8_t)((int32_t)(pair << 28) >> 28);
        m->secret[2 * i + 1] = (int8_t)((int32_t)(pair << 24) >> 28);
    }
    fill_matrices(m);
}

/* sum += matrix * vector. Four rows share each load: they see the same diagonals one step apart. */
static __attribute__((noinline)) void add_product(int16_t *sum, const int8_t *matrix,
                                                  const int16_t *vector)
{
    for (const int16_t *end = sum + HALF; sum != end; sum += ROWS, matrix += ROWS) {
        int32_t total[ROWS];
        int32_t diagonal[ROWS];
#pragma GCC unroll 4
        for (size_t r = 0; r < ROWS; r++) {
            total[r] = sum[r];
            diagonal[r] = r + 1 < ROWS ? (int32_t)matrix[HALF + 1 + r] : 0;
        }
#pragma GCC unroll 32
        for (size_t j = 0; j < HALF; j++) {
            int32_t a = vector[j];
            diagonal[3] = diagonal[2];
            diagonal[2] = diagonal[1];
            diagonal[1] = diagonal[0];
            diagonal[0] = (int32_t)matrix[HALF - j];
            /* Keeps the two loads together, and compilers from loading far ahead and spilling. */
            __asm__ volatile("" : "+r"(a), "+r"(diagonal[0]) : : "memory");
#pragma GCC unroll 4
            for (size_t r = 0; r < ROWS; r++) {
                total[r] = (int32_t)pqkem_opaque((uint32_t)(total[r] + diagonal[r] * a));
            }
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < ROWS; r++) {
            sum[r] = (int16_t)total[r];
        }
    }
}

static void multiply_add(void *sum, const void *poly, const void *factor)
{
    struct vectors *out = sum;
    const struct vectors *a = poly;
    const struct matrices *m = factor;

    add_product(out->both, m->both, a->both);
    add_product(out->low, m->high, a->high);
    add_product(out->high, m->low, a->low);
}

/* `sum` may be `poly`, so each product goes where the last vector was. */
static void multiply(void *sum, const void *poly, const void *factor)
{
    struct vectors *out = sum;
    const struct vectors *a = poly;
    const struct matrices *m = factor;

    memset(out->spare, 0, sizeof out->spare);
    add_product(out->spare, m->both, a->both);
    memset(out->both, 0, sizeof out->both);
    add_product(out->both, m->low, a->low);
    memset(out->low, 0, sizeof out->low);
    add_product(out->low, m->high, a->high);
    memcpy(out->high, out->both, sizeof out->high);
    memcpy(out->both, out->spare, sizeof out->both);
}

static void inverse(void *sum)
{
    struct vectors *out = sum;

    for (size_t i = 0; i < HALF; i++) {
        out->low[i] = (int16_t)(out->low[i] + out->both[i]);
        out->high[i] = (int16_t)(out->high[i] + out->both[i]);
    }
}

const struct pqkem_lwr_ring pqkem_lwr64_portable = {
    .factor_bytes = sizeof(struct matrices),
    .transform = transform,
    .transform_secret = transform_secret,
    .inverse = inverse,
    .multiply = multiply,
    .multiply_add = multiply_add,
    .expand = expand,
};
