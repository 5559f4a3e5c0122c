/* Contexts and the choice of backend. */
#include "core/call.h"

static const uint8_t slot_backends[PQKEM_SLOTS] = {
    PQKEM_SLOT_LIST(PQKEM_BACKEND_PORTABLE, PQKEM_BACKEND_M4, PQKEM_BACKEND_AVX2,
                    PQKEM_BACKEND_AVX512, PQKEM_BACKEND_NEON)};

unsigned pqkem_slot_of(enum pqkem_backend backend)
{
    unsigned slot = 0;
    while (slot < PQKEM_SLOTS && slot_backends[slot] != (unsigned)backend) {
        slot++;
    }
    return slot;
}

enum pqkem_status pqkem_init(struct pqkem_ctx *ctx, const struct pqkem_set *set, void *work,
                             size_t work_len, pqkem_random_fn *random, void *random_arg)
{
    if (ctx == NULL || set == NULL || work == NULL) {
        pqkem_wipe(ctx, sizeof *ctx);
        return PQKEM_ERR_ARGUMENT;
    }
    ctx->set = set;
    ctx->cpu = pqkem_cpu_features();
    ctx->work = work;
    ctx->work_len = work_len;
    ctx->random = random;
    ctx->random_arg = random_arg;
    for (unsigned slot = 0; slot < PQKEM_SLOTS; slot++) {
        if (ctx->cpu >> slot & 1) {
            ctx->backend = (enum pqkem_backend)slot_backends[slot];
        }
    }
    return PQKEM_OK;
}

enum pqkem_status pqkem_use_backend(struct pqkem_ctx *ctx, enum pqkem_backend backend)
{
    if (ctx == NULL || ctx->set == NULL) {
        return PQKEM_ERR_ARGUMENT;
    }
    const unsigned slot = pqkem_slot_of(backend);
    if (slot == PQKEM_SLOTS || !(ctx->cpu >> slot & 1)) {
        return PQKEM_ERR_UNSUPPORTED;
    }
    ctx->backend = backend;
    return PQKEM_OK;
}
