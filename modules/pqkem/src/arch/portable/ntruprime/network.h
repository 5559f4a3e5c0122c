/* A bitonic sorting network for 12 * 2^k keys, as passes that each keep up to 12 keys in registers.
 * The includer defines the type `key`, and order(&a, &b), which leaves the lesser in a. */
#ifndef PQKEM_ARCH_PORTABLE_NTRUPRIME_NETWORK_H
#define PQKEM_ARCH_PORTABLE_NTRUPRIME_NETWORK_H

#include <stdbool.h>

#include "arch/portable/ntruprime/comparators.h"
#include "arch/portable/ntruprime/unroll.h"

#define DOZEN 12

PQKEM_INLINE void run_dozens(key *keys, size_t count, const uint8_t (*pairs)[2], size_t length)
{
    for (key *dozen = keys; dozen < keys + count; dozen += DOZEN) {
        key x[DOZEN];
        UNROLLED
            for (size_t i = 0; i < DOZEN; i++) {
                x[i] = dozen[i];
            }
        UNROLLED
            for (size_t i = 0; i < length; i++) {
                order(&x[pairs[i][0]], &x[pairs[i][1]]);
            }
        UNROLLED
            for (size_t i = 0; i < DOZEN; i++) {
                dozen[i] = x[i];
            }
    }
}

static void sort_dozens(key *keys, size_t count)
{
    run_dozens(keys, count, sort12, sizeof sort12 / sizeof sort12[0]);
}

/* Sorts dozens that are bitonic. */
__attribute__((noinline)) static void merge_dozens(key *keys, size_t count)
{
    run_dozens(keys, count, merge12, sizeof merge12 / sizeof merge12[0]);
}

/* The first layers of a merge, on 2, 4 or 8 keys. */
PQKEM_INLINE void halve(key *x, size_t size, bool mirrored)
{
    UNROLLED
        for (size_t layer = 1; layer <= 3; layer++) {
            const size_t distance = size >> layer;
            UNROLLED
                for (size_t i = 0; i < size; i++) {
                    if (distance > 0 && !(i & distance)) {
                        order(&x[i], &x[mirrored && layer == 1 ? size - 1 - i : i + distance]);
                    }
                }
        }
}

/* Parts each bitonic group of size * stride keys into bitonic groups of `stride`, in order.
 * `mirrored` starts from two ascending halves instead. */
PQKEM_INLINE void part(key *keys, size_t count, size_t size, size_t stride, bool mirrored)
{
    for (key *group = keys; group < keys + count; group += size * stride) {
        for (size_t offset = 0; offset < stride; offset++) {
            key *lower = group + offset;
            key *upper = mirrored ? group + stride - 1 - offset : lower;
            key x[8];
            UNROLLED
                for (size_t i = 0; i < size; i++) {
                    x[i] = (i < size / 2 ? lower : upper)[i * stride];
                }
            halve(x, size, mirrored);
            UNROLLED
                for (size_t i = 0; i < size; i++) {
                    (i < size / 2 ? lower : upper)[i * stride] = x[i];
                }
        }
    }
}

/* From sorted groups of `stride` keys, a dozen or eight dozen, to groups eight times as long. */
PQKEM_INLINE void merge_eightfold(key *keys, size_t count, size_t stride)
{
    for (size_t size = 2; size <= 8; size *= 2) {
        if (size == 2) {
            part(keys, count, 2, stride, true);
        } else if (size == 4) {
            part(keys, count, 4, stride, true);
        } else {
            part(keys, count, 8, stride, true);
        }
        if (stride > DOZEN) {
            part(keys, count, 8, DOZEN, false);
        }
        merge_dozens(keys, count);
    }
}

#endif
