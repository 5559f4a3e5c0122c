#include "core/secret.h"

void pqkem_copy_if(uint8_t *out, const uint8_t *in, size_t len, uint32_t condition)
{
    const uint32_t mask = pqkem_mask_nonzero(condition);
    for (size_t i = 0; i < len; i++) {
        out[i] ^= (uint8_t)(mask & (uint32_t)(out[i] ^ in[i]));
    }
}

void pqkem_declassify(const void *memory, size_t len, enum pqkem_public_reason reason)
{
    (void)memory;
    (void)len;
    (void)reason;
}
