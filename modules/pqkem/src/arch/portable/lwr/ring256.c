#include "arch/portable/lwr/plan256.h"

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

const struct pqkem_lwr_ring pqkem_lwr256_portable = {
    .factor_bytes = 4 * N,
    .transform = transform,
    .transform_secret = transform,
    .inverse = inverse,
    .multiply = multiply,
    .multiply_add = multiply_add,
};
