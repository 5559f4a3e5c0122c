/* SHA-256 and SHA-512 (FIPS 180-4) of a || b. `out` may overlap the input. Each borrows its state
 * from the work area. */
#ifndef PQKEM_HASH_SHA2_H
#define PQKEM_HASH_SHA2_H

#include "core/call.h"

/* `out_len` is at most 32 and 64: the digest is cut to it. */
void pqkem_sha256(struct pqkem_call *call, uint8_t *out, size_t out_len, const uint8_t *a,
                  size_t a_len, const uint8_t *b, size_t b_len);
void pqkem_sha512(struct pqkem_call *call, uint8_t *out, size_t out_len, const uint8_t *a,
                  size_t a_len, const uint8_t *b, size_t b_len);

#endif
