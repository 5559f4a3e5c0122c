/* The public calls that make, check and prepare keys. */
#include "core/request.h"

/* Fills a view if the call succeeded, and empties it if not. */
static enum pqkem_status view(enum pqkem_status status, const struct pqkem_ctx *ctx,
                              struct pqkem_secret_key *key, const uint8_t *sk, void *storage)
{
    if (status == PQKEM_OK) {
        *key = (struct pqkem_secret_key){ctx->set, sk, storage ? pqkem_align(storage) : NULL,
                                         ctx->backend};
    } else {
        pqkem_wipe(key, sizeof *key);
    }
    return status;
}

static void require_public_key(struct pqkem_request *request, const uint8_t *pk, size_t pk_len)
{
    pqkem_require_bytes(request, pk, pk_len, request->set->public_key_bytes);
    if (request->status == PQKEM_OK && request->set->family->public_key_is_valid != NULL) {
        pqkem_require(request, request->set->family->public_key_is_valid(&request->call, pk),
                      PQKEM_ERR_PUBLIC_KEY);
    }
}

static void require_secret_key(struct pqkem_request *request, const uint8_t *sk, size_t sk_len)
{
    pqkem_require_bytes(request, sk, sk_len, request->set->secret_key_bytes);
    if (request->status == PQKEM_OK && request->set->family->secret_key_is_valid != NULL) {
        pqkem_require(request, request->set->family->secret_key_is_valid(&request->call, sk),
                      PQKEM_ERR_SECRET_KEY);
    }
}

enum pqkem_status pqkem_keygen(const struct pqkem_ctx *ctx, uint8_t *pk, size_t pk_len, uint8_t *sk,
                               size_t sk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_KEYGEN);
    pqkem_require_bytes(&request, pk, pk_len, request.set->public_key_bytes);
    pqkem_require_bytes(&request, sk, sk_len, request.set->secret_key_bytes);
    if (request.status == PQKEM_OK) {
        request.status = request.set->family->keygen(&request.call, pk, sk, NULL);
    }
    return pqkem_request_close(&request, pk, pk_len, sk, sk_len);
}

enum pqkem_status pqkem_keygen_checked(const struct pqkem_ctx *ctx, struct pqkem_secret_key *key,
                                       uint8_t *pk, size_t pk_len, uint8_t *sk, size_t sk_len)
{
    /* Without a view to fill, fail as for any null argument. */
    return view(pqkem_keygen(key ? ctx : NULL, pk, pk_len, sk, sk_len), ctx, key, sk, NULL);
}

enum pqkem_status pqkem_keygen_deterministic(const struct pqkem_ctx *ctx, uint8_t *pk,
                                             size_t pk_len, uint8_t *sk, size_t sk_len,
                                             const uint8_t *random, size_t random_len)
{
    struct pqkem_replay replay;
    const enum pqkem_status status =
        pqkem_keygen(pqkem_replay_open(&replay, ctx, random, random_len), pk, pk_len, sk, sk_len);
    return pqkem_replay_close(&replay, status, pk, pk_len, sk, sk_len);
}

enum pqkem_status pqkem_check_public_key(const struct pqkem_ctx *ctx, const uint8_t *pk,
                                         size_t pk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_CHECK);
    require_public_key(&request, pk, pk_len);
    return pqkem_request_close(&request, NULL, 0, NULL, 0);
}

enum pqkem_status pqkem_import_secret_key(const struct pqkem_ctx *ctx, struct pqkem_secret_key *key,
                                          const uint8_t *sk, size_t sk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_CHECK);
    pqkem_require(&request, key != NULL, PQKEM_ERR_ARGUMENT);
    require_secret_key(&request, sk, sk_len);
    return view(pqkem_request_close(&request, NULL, 0, NULL, 0), ctx, key, sk, NULL);
}

static void require_seed(struct pqkem_request *request, const uint8_t *seed, size_t seed_len)
{
    pqkem_require(request, request->set->seed_bytes != 0, PQKEM_ERR_UNSUPPORTED);
    pqkem_require_bytes(request, seed, seed_len, request->set->seed_bytes);
}

/* A seed key is the bytes that keygen draws, so this is keygen with the seed as its source. */
static void expand_seed(struct pqkem_request *request, uint8_t *pk, uint8_t *sk,
                        const uint8_t *seed)
{
    const struct pqkem_ctx *ctx = request->call.ctx;
    struct pqkem_replay replay;
    request->call.ctx = pqkem_replay_open(&replay, ctx, seed, request->set->seed_bytes);
    request->status = request->set->family->keygen(&request->call, pk, sk, NULL);
    request->call.ctx = ctx;
}

enum pqkem_status pqkem_keygen_seed(const struct pqkem_ctx *ctx, uint8_t *pk, size_t pk_len,
                                    uint8_t *seed, size_t seed_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_KEYGEN);
    require_seed(&request, seed, seed_len);
    pqkem_require_bytes(&request, pk, pk_len, request.set->public_key_bytes);
    if (request.status == PQKEM_OK) {
        request.status = pqkem_draw(&request.call, seed, seed_len);
    }
    if (request.status == PQKEM_OK) {
        expand_seed(&request, pk, NULL, seed);
    }
    return pqkem_request_close(&request, pk, pk_len, seed, seed_len);
}

enum pqkem_status pqkem_import_seed(const struct pqkem_ctx *ctx, struct pqkem_secret_key *key,
                                    uint8_t *sk, size_t sk_len, const uint8_t *seed,
                                    size_t seed_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_KEYGEN);
    pqkem_require(&request, key != NULL, PQKEM_ERR_ARGUMENT);
    require_seed(&request, seed, seed_len);
    pqkem_require_bytes(&request, sk, sk_len, request.set->secret_key_bytes);
    if (request.status == PQKEM_OK) {
        expand_seed(&request, NULL, sk, seed);
    }
    return view(pqkem_request_close(&request, sk, sk_len, NULL, 0), ctx, key, sk, NULL);
}

enum pqkem_status pqkem_prepare_public_key(const struct pqkem_ctx *ctx,
                                           struct pqkem_public_key *key, void *storage,
                                           size_t storage_len, const uint8_t *pk, size_t pk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_PREPARE_PUBLIC);
    pqkem_require_storage(&request, key, storage, storage_len, request.set->prepared_public_bytes);
    require_public_key(&request, pk, pk_len);
    if (request.status == PQKEM_OK) {
        request.set->family->prepare_public(&request.call, pqkem_align(storage), pk);
        *key = (struct pqkem_public_key){ctx->set, pqkem_align(storage), ctx->backend};
    }
    return pqkem_request_close(&request, storage, storage_len, key, sizeof *key);
}

enum pqkem_status pqkem_prepare_secret_key(const struct pqkem_ctx *ctx,
                                           struct pqkem_secret_key *key, void *storage,
                                           size_t storage_len, const uint8_t *sk, size_t sk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_PREPARE_SECRET);
    pqkem_require_storage(&request, key, storage, storage_len, request.set->prepared_secret_bytes);
    require_secret_key(&request, sk, sk_len);
    if (request.status == PQKEM_OK) {
        request.set->family->prepare_secret(&request.call, pqkem_align(storage), sk);
    }
    return view(pqkem_request_close(&request, storage, storage_len, NULL, 0), ctx, key, NULL,
                storage);
}

enum pqkem_status pqkem_keygen_prepared(const struct pqkem_ctx *ctx, struct pqkem_secret_key *key,
                                        void *storage, size_t storage_len, uint8_t *pk,
                                        size_t pk_len)
{
    struct pqkem_request request;
    pqkem_request_open(&request, ctx, PQKEM_OP_KEYGEN);
    pqkem_require_storage(&request, key, storage, storage_len, request.set->prepared_secret_bytes);
    pqkem_require_bytes(&request, pk, pk_len, request.set->public_key_bytes);
    if (request.status == PQKEM_OK) {
        request.status = request.set->family->keygen(&request.call, pk, NULL, pqkem_align(storage));
    }
    return view(pqkem_request_close(&request, storage, storage_len, pk, pk_len), ctx, key, NULL,
                storage);
}
