/* Group keccak_wide: several Keccak-f[1600] states at once. Only vector backends have it. */
#ifndef PQKEM_SEAM_KECCAK_WIDE_H
#define PQKEM_SEAM_KECCAK_WIDE_H

#include <stdint.h>

#define PQKEM_MAX_WAYS 8

struct pqkem_keccak_wide {
    unsigned ways;
    /* Lane i of state w is states[i * ways + w], in standard bit order. Bit w of `active` says that
     * state w is in use; the others may be left with any value. */
    void (*permute)(uint64_t *states, unsigned active, unsigned cpu);
};

#endif
