#include "command.h"

static const struct bench_error no_such_set = {"set", "this image lacks that set; try list"};

static enum pqkem_backend chosen = PQKEM_BACKENDS;

const struct bench_error *bench_status_error(enum pqkem_status status)
{
    static struct bench_error error = {.code = "library"};
    error.text = pqkem_status_text(status);
    return status == PQKEM_OK ? NULL : &error;
}

bool bench_has_backend(enum pqkem_backend backend)
{
    struct pqkem_ctx ctx;
    uint8_t work;
    return pqkem_init(&ctx, pqkem_set_at(0), &work, sizeof work, NULL, NULL) == PQKEM_OK &&
           pqkem_use_backend(&ctx, backend) == PQKEM_OK;
}

void bench_choose_backend(enum pqkem_backend backend)
{
    chosen = backend;
}

enum pqkem_backend bench_chosen_backend(void)
{
    while (chosen > PQKEM_BACKEND_PORTABLE && !bench_has_backend(chosen)) {
        chosen--;
    }
    return chosen;
}

const struct bench_error *bench_open_context(struct pqkem_ctx *ctx, const char *set_name,
                                             pqkem_random_fn *random, void *random_arg)
{
    const struct pqkem_set *set = pqkem_find_set(set_name);
    if (!set) {
        return &no_such_set;
    }
    void *work = bench_take(set->work_bytes);
    if (!work) {
        return &bench_error_memory;
    }
    const enum pqkem_status status =
        pqkem_init(ctx, set, work, set->work_bytes, random, random_arg);
    return bench_status_error(status ? status : pqkem_use_backend(ctx, bench_chosen_backend()));
}

const struct bench_error *bench_open_kem(struct bench_kem *kem, const char *set_name,
                                         pqkem_random_fn *random, void *random_arg)
{
    *kem = (struct bench_kem){0};
    const struct bench_error *error = bench_open_context(&kem->ctx, set_name, random, random_arg);
    if (error) {
        return error;
    }
    const struct pqkem_set *set = kem->set = kem->ctx.set;
    kem->pk = bench_take(set->public_key_bytes);
    kem->sk = bench_take(set->secret_key_bytes);
    kem->ct = bench_take(set->ciphertext_bytes);
    kem->ss = bench_take(set->shared_secret_bytes);
#ifndef PQKEM_NO_PREPARED
    kem->storage_len = set->prepared_secret_bytes > set->prepared_public_bytes
                           ? set->prepared_secret_bytes
                           : set->prepared_public_bytes;
    kem->storage = bench_take(kem->storage_len);
    if (!kem->storage) {
        return &bench_error_memory;
    }
#endif
    return kem->pk && kem->sk && kem->ct && kem->ss ? NULL : &bench_error_memory;
}
