/* Group keccak_wide: several Keccak-f[1600] states at once. Only vector backends have it. */
#ifndef PQKEM_SEAM_KECCAK_WIDE_H
#define PQKEM_SEAM_KECCAK_WIDE_H

#include <stdbool.h>
#include <stdint.h>

#define PQKEM_MAX_WAYS 8

struct pqkem_keccak_wide {
    /* How many states to keep busy on this CPU: at most PQKEM_MAX_WAYS. */
    unsigned (*ways)(unsigned cpu);
    /* Lane i of state w is states[i * PQKEM_MAX_WAYS + w], in standard bit order, and `states` is
     * aligned to 64. Bit w of `active`, which is not zero, says that state w is in use; the others
     * may be left with any value. The scheduler fills the lowest free state first. */
    void (*permute)(uint64_t *states, unsigned active, unsigned cpu);
    /* Optional. Whether `permute` would take these states one after another. It then leaves the
     * others as they are, as it does for any one of these alone. */
    bool (*in_turn)(unsigned active, unsigned cpu);
};

#endif
