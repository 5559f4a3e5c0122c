#ifndef PQKEM_TESTS_LWR_SCHOOLBOOK_H
#define PQKEM_TESTS_LWR_SCHOOLBOOK_H

#include <stdint.h>
#include <string.h>

/* The sum of the products of `terms` pairs in the ring of degree n, modulo 2^16. */
static inline void schoolbook(uint16_t *out, const int16_t *a, const int16_t *s, size_t n,
                              size_t terms)
{
    static uint16_t full[2 * 768];

    memset(full, 0, sizeof full);
    for (size_t t = 0; t < terms * n; t += n) {
        for (size_t i = 0; i < n; i++) {
            for (size_t j = 0; j < n; j++) {
                full[i + j] = (uint16_t)(full[i + j] + a[t + i] * s[t + j]);
            }
        }
    }
    for (size_t i = 2 * n - 1; i >= n; i--) {
        full[i - n] = (uint16_t)(full[i - n] - full[i]);
        if (n == 768) {
            full[i - n / 2] = (uint16_t)(full[i - n / 2] + full[i]);
        }
    }
    memcpy(out, full, n * sizeof *full);
}

#endif
