/* Arithmetic modulo 3 on 32 values at once. */
#ifndef PQKEM_NTRUPRIME_TRITS_H
#define PQKEM_NTRUPRIME_TRITS_H

#include <stdint.h>

/* The sign of a zero is arbitrary. */
struct ntrup_trits {
    uint32_t nonzero, negative;
};

/* b + c * a */
static inline struct ntrup_trits ntrup_add_multiple(struct ntrup_trits b, struct ntrup_trits c,
                                                    struct ntrup_trits a)
{
    const uint32_t term = a.nonzero & c.nonzero;
    const uint32_t turn = term & (a.negative ^ c.negative ^ b.negative ^ b.nonzero);
    return (struct ntrup_trits){(term ^ b.nonzero) | turn, b.negative ^ turn};
}

#endif
