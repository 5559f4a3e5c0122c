/* Products modulo x^16 - w, as a Toeplitz matrix times a vector. */
#ifndef PQKEM_ARCH_PORTABLE_NTRUPRIME_TOEPLITZ_H
#define PQKEM_ARCH_PORTABLE_NTRUPRIME_TOEPLITZ_H

#include "arch/portable/ntruprime/unroll.h"
#include "ntruprime/scalar.h"

/* The diagonals of the matrix of b, from the bottom left: row k starts at entry 15 - k. */
struct toeplitz {
    int16_t diagonals[2 * NTRUP_BLOCK];
};

static inline void toeplitz_from(struct toeplitz *matrix, const int16_t *b, const int16_t weight[2])
{
    for (size_t i = 0; i < NTRUP_BLOCK; i++) {
        const int16_t value = b[NTRUP_BLOCK - 1 - i];
        matrix->diagonals[i] = value;
        matrix->diagonals[NTRUP_BLOCK + i] = (int16_t)ntrup_barrett(value, weight[0], weight[1]);
    }
}

static inline int32_t toeplitz_row(const struct toeplitz *matrix, size_t k, const int16_t *a)
{
    const int16_t *row = matrix->diagonals + NTRUP_BLOCK - 1 - k;
    int32_t sum = 0;
    UNROLLED
        for (size_t i = 0; i < NTRUP_BLOCK; i++) {
            sum += row[i] * a[i];
        }
    return sum;
}

#endif
