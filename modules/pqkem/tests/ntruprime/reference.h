/* The definitions that NTRU Prime's tests compare with, and their inputs. */
#ifndef PQKEM_TESTS_NTRUPRIME_REFERENCE_H
#define PQKEM_TESTS_NTRUPRIME_REFERENCE_H

#include <stdlib.h>
#include <string.h>

#include "ntruprime/poly.h"
#include "test.h"

#ifdef PQKEM_ENABLE_SNTRUP761
#define ANY_SET (&pqkem_sntrup761)
#else
#define ANY_SET (&pqkem_ntrulpr761)
#endif

static inline int centred(int64_t x, int modulus)
{
    const int rest = (int)((x + modulus / 2) % modulus);
    return (rest < 0 ? rest + modulus : rest) - modulus / 2;
}

static inline void schoolbook(int16_t *out, const int16_t *a, const int16_t *b, int modulus)
{
    static int64_t sums[2 * NTRUP_P];
    memset(sums, 0, sizeof sums);
    for (size_t i = 0; i < NTRUP_P; i++) {
        for (size_t j = 0; j < NTRUP_P; j++) {
            sums[i + j] += (int64_t)a[i] * b[j];
        }
    }
    for (size_t i = 0; i < NTRUP_P; i++) {
        const int64_t wrapped = sums[i + NTRUP_P] + (i > 0 ? sums[i + NTRUP_P - 1] : 0);
        out[i] = (int16_t)centred(sums[i] + wrapped, modulus);
    }
}

/* weight.c */
void check_weight(unsigned slot);

#define PATTERNS 8

/* Values up to `bound`: constant, alternating or random extremes, or else uniform. */
static inline void fill(int16_t *out, size_t count, int bound, unsigned pattern)
{
    for (size_t i = 0; i < count; i++) {
        const size_t negative[] = {0, 1, i, i / 16, test_random()};
        out[i] = (int16_t)(pattern >= COUNT(negative) ? test_random_in(-bound, bound)
                           : negative[pattern] & 1    ? -bound
                                                      : bound);
    }
}

#endif
