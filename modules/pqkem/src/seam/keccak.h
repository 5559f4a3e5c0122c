/* Group keccak: one Keccak-f[1600] state. The layout within a lane is the backend's own (32-bit
 * code interleaves its bits), but lane i is state[i], its bit 63 is bit 63 there, and the zero
 * state is all zero bytes. */
#ifndef PQKEM_SEAM_KECCAK_H
#define PQKEM_SEAM_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#define PQKEM_KECCAK_LANES 25

/* The round constants, in standard bit order and with their even bits below their odd bits. */
extern const uint64_t pqkem_keccak_constants[24];
extern const uint64_t pqkem_keccak_interleaved_constants[24];

struct pqkem_keccak {
    void (*permute)(uint64_t state[PQKEM_KECCAK_LANES], unsigned cpu);
    /* XORs 8 * count bytes, of any alignment, into consecutive lanes. count is at least 1. */
    void (*absorb)(uint64_t *lanes, const uint8_t *in, size_t count);
    /* Reads consecutive lanes as 8 * count bytes, of any alignment. count is at least 1. */
    void (*extract)(uint8_t *out, const uint64_t *lanes, size_t count);
};

/* Those of the portable group. On a 64-bit CPU they keep lanes in standard bit order. */
void pqkem_keccak_absorb(uint64_t *lanes, const uint8_t *in, size_t count);
void pqkem_keccak_extract(uint8_t *out, const uint64_t *lanes, size_t count);

#endif
