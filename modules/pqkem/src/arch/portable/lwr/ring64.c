#include "arch/portable/lwr/plan64.h"

static void transform(void *poly)
{
    pqkem_lwr_forward(&plan, poly);
}

static void inverse(void *sum)
{
    pqkem_lwr_inverse(&plan, sum);
}

static void multiply(void *sum, const void *poly, const void *factor)
{
    pqkem_lwr_pointwise(&plan, sum, NULL, poly, factor);
}

static void multiply_add(void *sum, const void *poly, const void *factor)
{
    pqkem_lwr_pointwise(&plan, sum, sum, poly, factor);
}

/* Centred, twelve products fit the two primes. */
static void transform_centred(void *poly)
{
    int16_t *plain = pqkem_lwr_plain(poly, N);

    for (size_t i = 0; i < N; i++) {
        plain[i] = (int16_t)((int32_t)((uint32_t)plain[i] << 17) >> 17);
    }
    transform(poly);
}

static void expand(void *factor, const uint8_t *packed)
{
    int16_t *plain = pqkem_lwr_plain(factor, N);

    for (size_t i = 0; i < N / 2; i++) {
        int biased = packed[i] ^ 0x88;
        plain[2 * i] = (int16_t)((biased & 15) - 8);
        plain[2 * i + 1] = (int16_t)((biased >> 4) - 8);
    }
    transform(factor);
}

const struct pqkem_lwr_ring pqkem_lwr64_portable = {
    .factor_bytes = 4 * N,
    .transform = transform_centred,
    .transform_secret = transform,
    .inverse = inverse,
    .multiply = multiply,
    .multiply_add = multiply_add,
    .expand = expand,
};
