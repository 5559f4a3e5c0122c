#include "arch/vector/ntruprime/lane.h"

#include "arch/portable/ntruprime/transforms.h"

static void products(int16_t *out, const int16_t *a, const int16_t *b)
{
    for (size_t first = 0; first < NTRUP_BLOCKS; first += TOEPLITZ_BATCH) {
        struct toeplitz matrices[TOEPLITZ_BATCH];
        for (size_t i = 0; i < TOEPLITZ_BATCH; i++, b += NTRUP_BLOCK) {
            toeplitz_from(&matrices[i], b, pqkem_ntruprime_weights[first + i]);
        }
        for (size_t i = 0; i < TOEPLITZ_BATCH; i++, a += NTRUP_BLOCK, out += NTRUP_BLOCK) {
            struct sums sums;
            toeplitz_add(&sums, &matrices[i], &a, 1, true);
            vec_store(out, toeplitz_narrow(sums));
        }
    }
}

const struct pqkem_ntruprime_ring pqkem_ntruprime_ring_vector = {
    columns, rows, products, rows_inverse, columns_inverse, fold,
};
