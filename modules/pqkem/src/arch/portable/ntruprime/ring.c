#include <string.h>

#include "arch/portable/ntruprime/lane.h"

#include "arch/portable/ntruprime/toeplitz.h"
#include "arch/portable/ntruprime/transforms.h"

static void products(int16_t *out, const int16_t *a, const int16_t *b)
{
    for (size_t block = 0; block < NTRUP_BLOCKS; block++) {
        struct toeplitz matrix;
        int16_t vector[NTRUP_BLOCK];
        toeplitz_from(&matrix, b + block * NTRUP_BLOCK, pqkem_ntruprime_weights[block]);
        memcpy(vector, a + block * NTRUP_BLOCK, sizeof vector);
        for (size_t k = 0; k < NTRUP_BLOCK; k++) {
            *out++ = (int16_t)ntrup_narrow(toeplitz_row(&matrix, k, vector));
        }
    }
}

const struct pqkem_ntruprime_ring pqkem_ntruprime_ring_portable = {
    columns, rows, products, rows_inverse, columns_inverse, fold,
};
