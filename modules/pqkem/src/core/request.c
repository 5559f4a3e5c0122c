#include "core/request.h"

#include <string.h>

void pqkem_request_open(struct pqkem_request *request, const struct pqkem_ctx *ctx,
                        enum pqkem_operation operation)
{
    static const struct pqkem_set no_set = {.name = ""};
    const bool usable = ctx != NULL && ctx->set != NULL;
    request->call.ctx = NULL;
    request->set = usable ? ctx->set : &no_set;
    if (!usable) {
        request->status = PQKEM_ERR_ARGUMENT;
    } else if (ctx->work_len < ctx->set->operation_work_bytes[operation]) {
        request->status = PQKEM_ERR_WORK;
    } else {
        request->status = PQKEM_OK;
        pqkem_call_begin(&request->call, ctx);
    }
}

void pqkem_require_bytes(struct pqkem_request *request, const void *bytes, size_t len,
                         size_t expected)
{
    pqkem_require(request, len == expected, PQKEM_ERR_LENGTH);
    pqkem_require(request, bytes != NULL, PQKEM_ERR_ARGUMENT);
}

void pqkem_require_storage(struct pqkem_request *request, const void *key, const void *storage,
                           size_t len, size_t least)
{
    pqkem_require(request, PQKEM_HAS_PREPARED, PQKEM_ERR_UNSUPPORTED);
    pqkem_require(request, key != NULL && storage != NULL, PQKEM_ERR_ARGUMENT);
    pqkem_require(request, len >= least, PQKEM_ERR_LENGTH);
}

static int replay_draw(void *arg, uint8_t *out, size_t len)
{
    struct pqkem_replay *replay = arg;
    if (len > replay->left) {
        return -1;
    }
    memcpy(out, replay->bytes, len);
    replay->bytes += len;
    replay->left -= len;
    return 0;
}

const struct pqkem_ctx *pqkem_replay_open(struct pqkem_replay *replay, const struct pqkem_ctx *ctx,
                                          const uint8_t *bytes, size_t len)
{
    replay->bytes = bytes;
    replay->left = len;
    if (ctx == NULL || bytes == NULL) {
        return NULL;
    }
    replay->ctx = *ctx;
    replay->ctx.random = replay_draw;
    replay->ctx.random_arg = replay;
    return &replay->ctx;
}

enum pqkem_status pqkem_replay_close(const struct pqkem_replay *replay, enum pqkem_status status,
                                     void *a, size_t a_len, void *b, size_t b_len)
{
    if (status == PQKEM_ERR_RANDOM || (status == PQKEM_OK && replay->left != 0)) {
        pqkem_wipe(a, a_len);
        pqkem_wipe(b, b_len);
        return PQKEM_ERR_LENGTH;
    }
    return status;
}
