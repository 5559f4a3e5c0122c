/* Link with --wrap=pqkem_copy_if: rejection with a mask of 1 where 0xFF is meant. */
#include "core/secret.h"

void __wrap_pqkem_copy_if(uint8_t *out, const uint8_t *in, size_t len, uint32_t condition)
{
    for (size_t i = 0; i < len; i++) {
        out[i] ^= (uint8_t)((condition != 0) & (out[i] ^ in[i]));
    }
}
