/* Arithmetic modulo a 16-bit prime with no 64-bit product: Plantard's, in its signed form (Huang
 * and others, TCHES 2022). The multiplier for w is (-2^32 w mod q) / q modulo 2^32, from the
 * centred residue. */
#ifndef PQKEM_ARCH_PORTABLE_LWR_PLANTARD_H
#define PQKEM_ARCH_PORTABLE_LWR_PLANTARD_H

#include <stdint.h>

struct pqkem_lwr_prime {
    int32_t q;
    int32_t rounding;   /* 2^15 + q / 2 */
    uint32_t q_inverse; /* modulo 2^32 */
    uint32_t one;       /* the multiplier for 1 */
    uint32_t unscale;   /* the multiplier that takes an inverse transform to its share of the CRT */
    const uint32_t *twiddles; /* multipliers; block k of a layer splits into blocks 2k and 2k + 1 */
};

/* -x / 2^32 modulo q, of magnitude at most (q + 1) / 2, from x / q modulo 2^32.
 * |x| must be below 2^31 - 2^15 (q + 1). */
static inline int32_t pqkem_lwr_plantard(uint32_t x_over_q, const struct pqkem_lwr_prime *prime)
{
    return (((int32_t)x_over_q >> 16) * prime->q + prime->rounding) >> 16;
}

/* For |a| up to 2^18. */
static inline int32_t pqkem_lwr_times(int32_t a, uint32_t multiplier,
                                      const struct pqkem_lwr_prime *prime)
{
    return pqkem_lwr_plantard((uint32_t)a * multiplier, prime);
}

#endif
