/* The rings under test, and plain arithmetic in them. */
#ifndef PQKEM_TEST_MLWE_RINGS_H
#define PQKEM_TEST_MLWE_RINGS_H

#include "seam/mlwe.h"
#include "test.h"

#define N PQKEM_MLWE_PART

static const struct ring {
    int q, bits, zeta;
    const struct pqkem_mlwe_ring *group[PQKEM_SLOTS];
    const struct pqkem_mlwe_akcn *akcn[PQKEM_SLOTS];
} rings[] = {
    {3329, 12, 17, PQKEM_GROUP_MLWE_Q3329, PQKEM_GROUP_MLWE_AKCN_Q3329},
    {7681, 13, 3844, PQKEM_GROUP_MLWE_Q7681, PQKEM_GROUP_MLWE_AKCN_Q7681},
    {12289, 14, 1260, PQKEM_GROUP_MLWE_Q12289, {NULL}},
};

static inline int modulo(int value, int modulus)
{
    return (value % modulus + modulus) % modulus;
}

static inline int compressed(int x, int d, int q)
{
    return ((modulo(x, q) << d) + q / 2) / q % (1 << d);
}

static inline int decompressed(int y, int d, int q)
{
    return (y * q + (1 << (d - 1))) >> d;
}

#endif
