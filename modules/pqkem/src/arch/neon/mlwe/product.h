/* Products of transformed parts, for the tables included before this file. Sums stay in 32 bits
 * until one Montgomery reduction, so products are scaled by 2^-16. */
#ifndef PQKEM_ARCH_NEON_MLWE_PRODUCT_H
#define PQKEM_ARCH_NEON_MLWE_PRODUCT_H

#include "arch/vector/vec_modular.h"

/* blocks.S, for any ring. `roots` has eight blocks' roots, then their companions, and so on. */
void pqkem_mlwe_cache_neon(int16_t *b, unsigned terms, const int16_t *roots, int q);
void pqkem_mlwe_dot_neon(int16_t *out, const int16_t *a, const int16_t *b, unsigned terms, int q,
                         int q_inverse);
void pqkem_mlwe_times_x_neon(int16_t *p, const int16_t *roots, int q);

static void cache(int16_t *b, unsigned terms)
{
    pqkem_mlwe_cache_neon(b, terms, roots, Q);
}

static void dot(int16_t *out, const int16_t *a, const int16_t *b, unsigned terms)
{
    pqkem_mlwe_dot_neon(out, a, b, terms, Q, VEC_INVERSE(Q));
}

static void times_x(int16_t *p)
{
    pqkem_mlwe_times_x_neon(p, roots, Q);
}

#endif
