#include "arch/vector/lwr/plan256.h"

#include "arch/vector/lwr/negacyclic.h"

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

const struct pqkem_lwr_ring pqkem_lwr256_vector = {
    .factor_bytes = FACTOR_BYTES,
    .transform = transform,
    .transform_secret = transform_secret,
    .inverse = inverse,
    .dot = dot,
};
