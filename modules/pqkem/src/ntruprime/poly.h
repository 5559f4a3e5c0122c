/* Polynomials: products, inverses, sampling and encodings. */
#ifndef PQKEM_NTRUPRIME_POLY_H
#define PQKEM_NTRUPRIME_POLY_H

#include "ntruprime/ntruprime.h"

#define NTRUP_SMALL_BYTES 191
#define NTRUP_FULL_BYTES 1158
#define NTRUP_ROUNDED_BYTES 1007
#define NTRUP_WORDS_BYTES (4 * NTRUP_P)
#define NTRUP_LOW_BITS 0x55555555U /* of each field of Small() */

/* A transformed polynomial. */
struct pqkem_ntruprime_factor {
    _Alignas(PQKEM_ALIGN) int16_t spectrum[NTRUP_SPECTRUM];
    int16_t constant, at80; /* the low part's transform misses these two's products */
};

/* The memory for a multiplication. */
struct pqkem_ntruprime_scratch {
    union {
        int16_t poly[NTRUP_WIDE];
        uint32_t words[NTRUP_POLY];
        uint8_t bytes[4 * NTRUP_POLY];
    };
    struct pqkem_ntruprime_factor kept;  /* survives a multiplication */
    struct pqkem_ntruprime_factor spent; /* does not */
};

/* Transforms a centred polynomial, after zeroing its last seven entries. */
void pqkem_ntruprime_transform(struct pqkem_call *call, struct pqkem_ntruprime_factor *factor,
                               int16_t *poly);

/* Leaves the first `count` centred coefficients of a * b in scratch->poly, `count` being a multiple
 * of 64. Either factor may be in the scratch memory. */
void pqkem_ntruprime_multiply(struct pqkem_call *call, struct pqkem_ntruprime_scratch *scratch,
                              const struct pqkem_ntruprime_factor *a,
                              const struct pqkem_ntruprime_factor *b, size_t count);

/* Reads Small() from NTRUP_PACKED bytes, times `times`. A field of 3, which only a damaged secret
 * key has, is the coefficient 2. */
void pqkem_ntruprime_unpack(struct pqkem_call *call, int16_t *poly, const uint8_t *packed,
                            int times);

/* Writes Small() from coefficients plus one, and a zero byte. */
void pqkem_ntruprime_pack(struct pqkem_call *call, uint8_t packed[NTRUP_PACKED],
                          const int16_t *fields);

/* Small(Short(words)). Spoils the words. */
void pqkem_ntruprime_short(struct pqkem_call *call, uint8_t packed[NTRUP_PACKED], uint32_t *words);

/* Full() and Rounded() of a centred polynomial, which they spoil. */
void pqkem_ntruprime_encode_full(struct pqkem_call *call, uint8_t *out, int16_t *poly);
void pqkem_ntruprime_encode_rounded(struct pqkem_call *call, uint8_t *out, int16_t *poly);

/* The digits of any bytes, each below the code's modulus, and then seven zeros. */
void pqkem_ntruprime_decode(struct pqkem_call *call, int16_t *values, const uint8_t *in,
                            const struct pqkem_ntruprime_code *code);

/* The transforms of encoded polynomials. `poly` is scratch memory. */
void pqkem_ntruprime_load_small(struct pqkem_call *call, struct pqkem_ntruprime_factor *factor,
                                int16_t *poly, const uint8_t *packed, int times);
void pqkem_ntruprime_load_full(struct pqkem_call *call, struct pqkem_ntruprime_factor *factor,
                               int16_t *poly, const uint8_t *in);
void pqkem_ntruprime_load_rounded(struct pqkem_call *call, struct pqkem_ntruprime_factor *factor,
                                  int16_t *poly, const uint8_t *in);

/* Readies Small() as a factor modulo 3, in the backend's own form. */
void pqkem_ntruprime_load_ternary(struct pqkem_call *call, struct pqkem_ntruprime_factor *factor,
                                  int16_t *poly, const uint8_t *packed);

/* Small() of the product modulo 3 of the centred scratch->poly and such a factor, which may be
 * scratch->kept. Spoils all of the scratch memory. */
void pqkem_ntruprime_multiply3(struct pqkem_call *call, uint8_t packed[NTRUP_PACKED],
                               struct pqkem_ntruprime_scratch *scratch,
                               const struct pqkem_ntruprime_factor *ternary);

/* Replaces a non-zero centred polynomial with its centred inverse modulo q. The rest of
 * `wide` is scratch memory. */
void pqkem_ntruprime_invert(struct pqkem_call *call, int16_t wide[NTRUP_WIDE]);

/* Replaces coefficients from -1 to 1 with those of the inverse modulo 3, each plus one. Returns
 * zero if there is no inverse. */
uint32_t pqkem_ntruprime_invert3(struct pqkem_call *call, int16_t *poly);

#endif
