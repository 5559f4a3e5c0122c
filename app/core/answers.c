/* Known answers: single calls on inputs that the host loaded. The host judges what they give. */
#include <string.h>

#include "command.h"
#include "record.h"

static const struct bench_error *keygen(const char *const *words)
{
    struct bench_kem kem;
    const struct bench_error *error = bench_open_kem(&kem, words[0], NULL, NULL);
    if (error) {
        return error;
    }
    const struct bench_bytes random = bench_input("random");
    const enum pqkem_status status =
        pqkem_keygen_deterministic(&kem.ctx, kem.pk, kem.set->public_key_bytes, kem.sk,
                                   kem.set->secret_key_bytes, random.bytes, random.len);
    if (status == PQKEM_OK) {
        bench_send("pk", kem.pk, kem.set->public_key_bytes);
        bench_send("sk", kem.sk, kem.set->secret_key_bytes);
    }
    return bench_status_error(status);
}

static int replay(void *arg, uint8_t *out, size_t len)
{
    struct bench_bytes *left = arg;
    if (len > left->len) {
        return -1;
    }
    memcpy(out, left->bytes, len);
    left->bytes += len;
    left->len -= len;
    return 0;
}

/* Sends an output and clears it, so that the next call cannot pass by leaving it alone. */
static void hand_over(const char *name, uint8_t *bytes, size_t len)
{
    bench_send(name, bytes, len);
    memset(bytes, 0, len);
}

static const struct bench_error *encaps(const char *const *words)
{
    struct bench_bytes random = bench_input("random");
    struct bench_kem kem;
    const struct bench_error *error = bench_open_kem(&kem, words[0], replay, &random);
    if (error) {
        return error;
    }
    const struct bench_bytes pk = bench_input("pk");
    const size_t ct_len = kem.set->ciphertext_bytes;
    const size_t ss_len = kem.set->shared_secret_bytes;
    enum pqkem_status status = pqkem_encaps_deterministic(
        &kem.ctx, kem.ct, ct_len, kem.ss, ss_len, pk.bytes, pk.len, random.bytes, random.len);
    if (status != PQKEM_OK) {
        return bench_status_error(status);
    }
    hand_over("ct", kem.ct, ct_len);
    hand_over("ss", kem.ss, ss_len);
    if (!kem.storage) {
        return NULL;
    }

    struct pqkem_public_key key;
    status =
        pqkem_prepare_public_key(&kem.ctx, &key, kem.storage, kem.storage_len, pk.bytes, pk.len);
    if (status == PQKEM_OK) {
        status = pqkem_encaps_prepared(&kem.ctx, kem.ct, ct_len, kem.ss, ss_len, &key);
        hand_over("prepared-ct", kem.ct, ct_len);
        hand_over("prepared-ss", kem.ss, ss_len);
    }
    return bench_status_error(status);
}

static enum pqkem_status decaps_with(struct bench_kem *kem, const struct pqkem_secret_key *key,
                                     const char *name)
{
    const struct bench_bytes ct = bench_input("ct");
    const size_t ss_len = kem->set->shared_secret_bytes;
    const enum pqkem_status status =
        pqkem_decaps(&kem->ctx, kem->ss, ss_len, ct.bytes, ct.len, key);
    hand_over(name, kem->ss, ss_len);
    return status;
}

static const struct bench_error *decaps(const char *const *words)
{
    struct bench_kem kem;
    const struct bench_error *error = bench_open_kem(&kem, words[0], NULL, NULL);
    if (error) {
        return error;
    }
    const struct bench_bytes sk = bench_input("sk");
    struct pqkem_secret_key key;
    enum pqkem_status status = pqkem_import_secret_key(&kem.ctx, &key, sk.bytes, sk.len);
    status = status ? status : decaps_with(&kem, &key, "ss");
    if (status == PQKEM_OK && kem.storage) {
        status = pqkem_prepare_secret_key(&kem.ctx, &key, kem.storage, kem.storage_len, sk.bytes,
                                          sk.len);
        status = status ? status : decaps_with(&kem, &key, "prepared-ss");
    }
    return bench_status_error(status);
}

static const struct bench_error *check_public(const char *const *words)
{
    struct pqkem_ctx ctx;
    const struct bench_bytes pk = bench_input("pk");
    const struct bench_error *error = bench_open_context(&ctx, words[0], NULL, NULL);
    return error ? error : bench_status_error(pqkem_check_public_key(&ctx, pk.bytes, pk.len));
}

static const struct bench_error *check_secret(const char *const *words)
{
    struct pqkem_ctx ctx;
    struct pqkem_secret_key key;
    const struct bench_bytes sk = bench_input("sk");
    const struct bench_error *error = bench_open_context(&ctx, words[0], NULL, NULL);
    return error ? error
                 : bench_status_error(pqkem_import_secret_key(&ctx, &key, sk.bytes, sk.len));
}

const struct bench_command bench_commands_answers[] = {
    {"keygen", "keygen SET, after loading random", 1, 1, keygen},
    {"encaps", "encaps SET, after loading pk and random", 1, 1, encaps},
    {"decaps", "decaps SET, after loading sk and ct", 1, 1, decaps},
    {"check-public", "check-public SET, after loading pk", 1, 1, check_public},
    {"check-secret", "check-secret SET, after loading sk", 1, 1, check_secret},
    {0},
};
