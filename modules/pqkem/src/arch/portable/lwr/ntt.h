/* Transforms modulo two 16-bit primes, whose product holds every sum. The lower half of a buffer
 * has the residues modulo the first and the upper half those modulo the second. Multiplication is
 * Plantard's in its signed form (Huang and others, TCHES 2022), which needs no 64-bit product. */
#ifndef PQKEM_ARCH_PORTABLE_LWR_NTT_H
#define PQKEM_ARCH_PORTABLE_LWR_NTT_H

#include "seam/lwr.h"

#define PQKEM_LWR_PRIMES 2

/* A multiplier for w is (-2^32 * w mod q) / q modulo 2^32, the residue being centred. */
struct pqkem_lwr_prime {
    int32_t q;
    uint32_t q_inverse; /* modulo 2^32 */
    uint32_t one;       /* the multiplier for 1 */
    uint32_t unscale;   /* the multiplier that takes an inverse transform to its share of the CRT */
    const uint32_t *twiddles; /* multipliers; block k of a layer splits into blocks 2k and 2k + 1 */
};

struct pqkem_lwr_plan {
    struct pqkem_lwr_prime prime[PQKEM_LWR_PRIMES];
    uint32_t crt; /* the multiplier for -1 / q0 modulo q1 */
    uint16_t n;
    uint8_t passes;   /* of two layers each */
    uint8_t reducing; /* bit i: forward pass i reduces the input that it does not multiply */
};

/* -x / 2^32 modulo q, of magnitude at most (q + 1) / 2, from x / q modulo 2^32.
 * |x| must be below 2^31 - 2^15 (q + 1). */
static inline int32_t pqkem_lwr_plantard(uint32_t x_over_q, int32_t q)
{
    return (((int32_t)x_over_q >> 16) * q + (0x8000 + q / 2)) >> 16;
}

static inline int32_t pqkem_lwr_times(int32_t a, uint32_t multiplier, int32_t q)
{
    return pqkem_lwr_plantard((uint32_t)a * multiplier, q);
}

/* From plain form. Each layer adds (q + 1) / 2 to the magnitude, and the generator picks the passes
 * that reduce so that the results fit in 16 bits. */
void pqkem_lwr_forward(const struct pqkem_lwr_plan *plan, int16_t *poly);

/* To plain form, from residues of magnitude at most q + 1. */
void pqkem_lwr_inverse(const struct pqkem_lwr_plan *plan, int16_t *poly);

/* For complete transforms: sum = addend - poly * factor / 2^32, from any 16-bit inputs, of
 * magnitude at most (q + 1) / 2. `addend` may be NULL. */
void pqkem_lwr_pointwise(const struct pqkem_lwr_plan *plan, int16_t *sum, const int16_t *addend,
                         const int16_t *poly, const int16_t *factor);

#endif
