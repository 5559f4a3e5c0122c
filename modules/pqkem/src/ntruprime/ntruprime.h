/* NTRU Prime, round 3: sntrup761 (streamlined.c) and ntrulpr761 (lpr.c). */
#ifndef PQKEM_NTRUPRIME_NTRUPRIME_H
#define PQKEM_NTRUPRIME_NTRUPRIME_H

#include "core/call.h"
#include "seam/codec.h"
#include "seam/ntruprime.h"

struct pqkem_ntruprime_params {
    const struct pqkem_ntruprime_ring *ring[PQKEM_SLOTS];
    const struct pqkem_ntruprime_maps *maps[PQKEM_SLOTS];
    const struct pqkem_ntruprime_sort *sort[PQKEM_SLOTS];
    const struct pqkem_ntruprime_radix *radix[PQKEM_SLOTS];
    const struct pqkem_ntruprime_divsteps *divsteps[PQKEM_SLOTS]; /* sntrup761 only */
    const struct pqkem_ntruprime_ternary *ternary[PQKEM_SLOTS];   /* likewise; may be NULL */
    const struct pqkem_ntruprime_lpr *lpr[PQKEM_SLOTS];           /* ntrulpr761 only */
    const struct pqkem_packer *pack2[PQKEM_SLOTS];
    const struct pqkem_bytes *bytes[PQKEM_SLOTS];
    uint16_t weight;
};

extern const struct pqkem_family pqkem_ntruprime_streamlined, pqkem_ntruprime_lprime;

/* A field of the call's parameters, and its kernels for a group. */
#define NTRUP_PARAM(call, field) (((const struct pqkem_ntruprime_params *)(call)->params)->field)
#define NTRUP_KERNELS(call, group) PQKEM_PICK(call, NTRUP_PARAM(call, group))

#endif
