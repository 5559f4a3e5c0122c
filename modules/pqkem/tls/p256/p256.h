/* ECDSA verification on P-256 (FIPS 186-5). All its inputs are public, and its time depends on
 * them. */
#ifndef PQKEM_TLS_P256_H
#define PQKEM_TLS_P256_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PQKEM_P256_BYTES 32

/* `key` is x then y, and `signature` is r then s, each big-endian. A key that is not on the curve
 * verifies nothing. */
bool pqkem_p256_verify(const uint8_t key[2 * PQKEM_P256_BYTES], const uint8_t *hash,
                       size_t hash_len, const uint8_t signature[2 * PQKEM_P256_BYTES]);

#endif
