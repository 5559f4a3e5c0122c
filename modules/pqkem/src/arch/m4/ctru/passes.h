/* What the generated 16-bit and 32-bit transforms have in common. Each pass is a leaf function. */
#ifndef PQKEM_ARCH_M4_CTRU_PASSES_H
#define PQKEM_ARCH_M4_CTRU_PASSES_H

#include "seam/ctru.h"

#define STREAMS 4

#define DECLARE_PASSES(prefix)                                                   \
    /* Layers 3 to 5 of one stream, and their inverse. */                        \
    void prefix##_middle(int16_t *stream, const uint32_t *twiddles);             \
    void prefix##_unmiddle(int16_t *stream, const uint32_t *twiddles);           \
    /* Layers 6 and 7 of all four streams, and their inverse. */                 \
    void prefix##_leaves(int16_t *a, const uint32_t *twiddles);                  \
    void prefix##_unleaves(int16_t *a, const uint32_t *twiddles);                \
    /* The product of blocks, in place. */                                       \
    void prefix##_multiply(int16_t *a, const uint32_t *roots, const int16_t *b); \
    /* The inverse of layers 2 and 1, which gives the seam's result. */          \
    void prefix##_tail(int16_t *out, int16_t *in)

#define DECLARE_TABLES(prefix)                                                \
    extern const uint32_t prefix##_middle_table[], prefix##_unmiddle_table[], \
        prefix##_leaves_table[], prefix##_unleaves_table[], prefix##_roots_table[]

#endif
