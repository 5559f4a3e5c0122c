/* Kernels that every family shares. Byte strings have any alignment. Coefficient arrays are aligned
 * to PQKEM_ALIGN, are in plain order and hold a multiple of 64 entries. No kernel reads or writes
 * a byte beyond those named, and all run in constant time. */
#ifndef PQKEM_SEAM_CODEC_H
#define PQKEM_SEAM_CODEC_H

#include <stddef.h>
#include <stdint.h>

/* Groups pack1 to pack15: fields of that many bits, least significant bit first. */
struct pqkem_packer {
    /* Writes each value modulo 2^bits. */
    void (*pack)(uint8_t *out, const int16_t *in, size_t count);
    /* Gives values from 0 to 2^bits - 1. */
    void (*unpack)(int16_t *out, const uint8_t *in, size_t count);
};

/* Groups cbd1, cbd2, cbd3, cbd4, cbd5, cbd8 and cbd12: the centred binomial distribution. */
struct pqkem_binomial {
    /* Each value is the sum of eta bits minus the sum of the next eta. `in` may be the last
     * count * eta / 4 bytes of `out` when eta is at most 4. */
    void (*sample)(int16_t *out, const uint8_t *in, size_t count);
};

/* Group bytes. */
struct pqkem_bytes {
    /* Zero if the strings are equal, and otherwise any other value. Any length. */
    uint32_t (*differ)(const uint8_t *a, const uint8_t *b, size_t len);
};

#endif
