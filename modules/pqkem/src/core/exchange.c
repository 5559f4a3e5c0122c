/* The public calls that encapsulate and decapsulate. */
#include "core/request.h"

static void require_exchange(struct pqkem_request *request, const uint8_t *ct, size_t ct_len,
                             const uint8_t *ss, size_t ss_len)
{
    pqkem_require_bytes(request, ct, ct_len, request->set->ciphertext_bytes);
    pqkem_require_bytes(request, ss, ss_len, request->set->shared_secret_bytes);
}

enum pqkem_status pqkem_encaps(const struct pqkem_ctx *ctx, uint8_t *ct, size_t ct_len, uint8_t *ss,
                               size_t ss_len, const uint8_t *pk, size_t pk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_ENCAPS);
    require_exchange(&request, ct, ct_len, ss, ss_len);
    pqkem_require_bytes(&request, pk, pk_len, request.set->public_key_bytes);
    if (request.status == PQKEM_OK) {
        request.status = request.set->family->encaps(&request.call, ct, ss, pk, NULL);
    }
    return pqkem_request_close(&request, ct, ct_len, ss, ss_len);
}

enum pqkem_status pqkem_encaps_deterministic(const struct pqkem_ctx *ctx, uint8_t *ct,
                                             size_t ct_len, uint8_t *ss, size_t ss_len,
                                             const uint8_t *pk, size_t pk_len,
                                             const uint8_t *random, size_t random_len)
{
    struct pqkem_replay replay;
    const enum pqkem_status status = pqkem_encaps(
        pqkem_replay_open(&replay, ctx, random, random_len), ct, ct_len, ss, ss_len, pk, pk_len);
    return pqkem_replay_close(&replay, status, ct, ct_len, ss, ss_len);
}

enum pqkem_status pqkem_encaps_prepared(const struct pqkem_ctx *ctx, uint8_t *ct, size_t ct_len,
                                        uint8_t *ss, size_t ss_len,
                                        const struct pqkem_public_key *key)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_ENCAPS_PREPARED);
    pqkem_require(&request, PQKEM_HAS_PREPARED, PQKEM_ERR_UNSUPPORTED);
    require_exchange(&request, ct, ct_len, ss, ss_len);
    pqkem_require(&request, key != NULL && key->set == request.set && key->backend == ctx->backend,
                  PQKEM_ERR_ARGUMENT);
    if (request.status == PQKEM_OK) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): required above */
        request.status = request.set->family->encaps(&request.call, ct, ss, NULL, key->prepared);
    }
    return pqkem_request_close(&request, ct, ct_len, ss, ss_len);
}

enum pqkem_status pqkem_decaps(const struct pqkem_ctx *ctx, uint8_t *ss, size_t ss_len,
                               const uint8_t *ct, size_t ct_len, const struct pqkem_secret_key *key)
{
    const bool prepared = key != NULL && key->prepared != NULL;
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, prepared ? PQKEM_OP_DECAPS_PREPARED : PQKEM_OP_DECAPS);
    require_exchange(&request, ct, ct_len, ss, ss_len);
    pqkem_require(&request,
                  key != NULL && key->set == request.set &&
                      (!prepared || key->backend == ctx->backend),
                  PQKEM_ERR_ARGUMENT);
    if (request.status == PQKEM_OK) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): required above */
        request.set->family->decaps(&request.call, ss, ct, key->bytes, key->prepared);
    }
    return pqkem_request_close(&request, ss, ss_len, NULL, 0);
}
