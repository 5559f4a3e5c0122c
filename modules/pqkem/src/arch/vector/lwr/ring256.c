#include "arch/vector/lwr/plan256.h"

#include "arch/vector/lwr/negacyclic.h"

const struct pqkem_lwr_ring pqkem_lwr256_vector = {
    .factor_bytes = FACTOR_BYTES,
    .transform = transform,
    .transform_secret = transform_secret,
    .inverse = inverse,
    .dot = dot,
};
