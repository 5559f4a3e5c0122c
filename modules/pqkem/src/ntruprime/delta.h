/* The decisions of Bernstein and Yang's divsteps, "Fast constant-time gcd computation and modular
 * inversion" (2019), as masks. */
#ifndef PQKEM_NTRUPRIME_DELTA_H
#define PQKEM_NTRUPRIME_DELTA_H

#include "core/secret.h"
#include "seam/ntruprime.h"

/* An inversion takes one step more, which can only swap, so it becomes a choice between two rows.
 */
#define NTRUP_STEPS (2 * NTRUP_P - 2)

static inline uint32_t ntrup_mask_positive(int32_t delta)
{
    return pqkem_opaque((uint32_t)((int32_t)pqkem_opaque((uint32_t)-delta) >> 31));
}

/* Advances delta by one step, and returns the mask that says whether the step swaps. */
static inline uint32_t ntrup_decide(int32_t *delta, uint32_t g0_nonzero)
{
    const uint32_t swap = ntrup_mask_positive(*delta) & g0_nonzero;
    *delta = (*delta ^ (int32_t)swap) - (int32_t)swap + 1;
    return swap;
}

static inline int32_t ntrup_choose(uint32_t mask, int32_t if_set, int32_t if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & (int32_t)mask);
}

#endif
