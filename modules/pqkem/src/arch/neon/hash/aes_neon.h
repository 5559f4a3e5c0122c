/* AES on AArch64. Both forms run in constant time, on the 60 words of FIPS 197's expanded key. */
#ifndef PQKEM_ARCH_NEON_HASH_AES_NEON_H
#define PQKEM_ARCH_NEON_HASH_AES_NEON_H

#include "seam/aes.h"

extern const struct pqkem_aes_kernels pqkem_aes_neon_sliced;

/* With the AES instructions. */
void pqkem_aes_expand_neon(uint32_t *schedule, const uint8_t key[32]);
void pqkem_aes_stream_neon(const uint32_t *schedule, uint8_t *out, size_t blocks, uint32_t nonce,
                           uint32_t counter);

#endif
