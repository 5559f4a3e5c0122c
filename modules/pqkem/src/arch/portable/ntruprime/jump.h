/* The kernel `jump`, one divstep at a time. The includer defines step(), which does this to both
 * pairs (a, b) at once: b = (f0 * b - g0 * a) / 2^16 and a = x * (swap ? b : a), modulo x^96. The
 * second pair has at most `length` coefficients afterwards. */
#ifndef PQKEM_ARCH_PORTABLE_NTRUPRIME_JUMP_H
#define PQKEM_ARCH_PORTABLE_NTRUPRIME_JUMP_H

#include "ntruprime/delta.h"

static int32_t jump(int16_t pairs[4][NTRUP_JUMP], int32_t delta, void *scratch)
{
    (void)scratch;
    for (size_t pivot = 1; pivot < NTRUP_JUMP; pivot++) {
        const int g0 = pairs[1][pivot];
        const uint32_t swap = ntrup_decide(&delta, pqkem_mask_nonzero((uint32_t)g0));
        step(pairs, pivot + 1, pairs[0][pivot], g0, swap);
    }
    return delta;
}

#endif
