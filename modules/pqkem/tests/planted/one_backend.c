/* Link with --wrap=pqkem_decaps: vector backends alone err, on ciphertexts that start with a
 * byte of 0xFF. */
#include <pqkem/pqkem.h>

__typeof__(pqkem_decaps) __real_pqkem_decaps;

enum pqkem_status __wrap_pqkem_decaps(const struct pqkem_ctx *ctx, uint8_t *ss, size_t ss_len,
                                      const uint8_t *ct, size_t ct_len,
                                      const struct pqkem_secret_key *key)
{
    const enum pqkem_status status = __real_pqkem_decaps(ctx, ss, ss_len, ct, ct_len, key);
    ss[0] ^= ctx->backend != PQKEM_BACKEND_PORTABLE && ct[0] == 0xFF;
    return status;
}
