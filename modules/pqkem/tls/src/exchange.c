/* Joins a KEM and a curve into one key exchange (draft-ietf-tls-ecdhe-mlkem). */
#include "src/curve.h"

#ifdef PQKEM_NO_PREPARED
#define KEY_BYTES(set) ((set)->secret_key_bytes)
#define OP_DECAPS PQKEM_OP_DECAPS
#else
#define KEY_BYTES(set) ((set)->prepared_secret_bytes)
#define OP_DECAPS PQKEM_OP_DECAPS_PREPARED
#endif

struct pqkem_tls_client {
    const struct pqkem_tls_group *group;
    struct pqkem_tls_curve_key curve_key;
    struct pqkem_secret_key kem_key;
    uint8_t storage[];
};

/* Where the two parts of a share or of the secret start. */
struct parts {
    size_t kem;
    size_t curve;
};

static struct parts split(const struct pqkem_tls_group *group, size_t kem_bytes, size_t all_bytes)
{
    if (group->curve && group->curve->leads) {
        return (struct parts){.kem = all_bytes - kem_bytes};
    }
    return (struct parts){.curve = kem_bytes};
}

struct pqkem_tls_sizes pqkem_tls_sizes_of(const struct pqkem_tls_group *group)
{
    const struct pqkem_set *set = group->set;
    size_t point = group->curve ? group->curve->point_bytes : 0;
    size_t curve_secret = group->curve ? group->curve->secret_bytes : 0;

    return (struct pqkem_tls_sizes){
        .client_share = set->public_key_bytes + point,
        .server_share = set->ciphertext_bytes + point,
        .secret = set->shared_secret_bytes + curve_secret,
        .client = sizeof(struct pqkem_tls_client) + KEY_BYTES(set),
        .offer_work = set->operation_work_bytes[PQKEM_OP_KEYGEN],
        .answer_work = set->operation_work_bytes[PQKEM_OP_ENCAPS],
        .finish_work = set->operation_work_bytes[OP_DECAPS],
    };
}

static int draw(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
    return psa_generate_random(out, len) != PSA_SUCCESS;
}

static enum pqkem_tls_status from_kem(enum pqkem_status status)
{
    if (status == PQKEM_OK) {
        return PQKEM_TLS_OK;
    }
    return status == PQKEM_ERR_PUBLIC_KEY ? PQKEM_TLS_ERR_SHARE : PQKEM_TLS_ERR_FAILED;
}

static enum pqkem_status make_kem_key(const struct pqkem_ctx *ctx, struct pqkem_tls_client *client,
                                      uint8_t *pk)
{
    const struct pqkem_set *set = ctx->set;
#ifdef PQKEM_NO_PREPARED
    return pqkem_keygen_checked(ctx, &client->kem_key, pk, set->public_key_bytes, client->storage,
                                KEY_BYTES(set));
#else
    return pqkem_keygen_prepared(ctx, &client->kem_key, client->storage, KEY_BYTES(set), pk,
                                 set->public_key_bytes);
#endif
}

enum pqkem_tls_status pqkem_tls_offer(const struct pqkem_tls_group *group,
                                      struct pqkem_tls_client *client, uint8_t *client_share,
                                      void *work)
{
    struct pqkem_tls_sizes sizes = pqkem_tls_sizes_of(group);
    struct parts share = split(group, group->set->public_key_bytes, sizes.client_share);
    struct pqkem_ctx ctx;

    *client = (struct pqkem_tls_client){.group = group};
    enum pqkem_tls_status status =
        from_kem(pqkem_init(&ctx, group->set, work, sizes.offer_work, draw, NULL));
    if (status == PQKEM_TLS_OK) {
        status = from_kem(make_kem_key(&ctx, client, client_share + share.kem));
    }
    if (status == PQKEM_TLS_OK && group->curve) {
        status =
            group->curve->generate(group->curve, &client->curve_key, client_share + share.curve);
    }
    if (status != PQKEM_TLS_OK) {
        pqkem_tls_abandon(client);
    }
    return status;
}

enum pqkem_tls_status pqkem_tls_answer(const struct pqkem_tls_group *group, uint8_t *server_share,
                                       uint8_t *secret, const uint8_t *client_share,
                                       size_t client_share_len, void *work)
{
    const struct pqkem_set *set = group->set;
    struct pqkem_tls_sizes sizes = pqkem_tls_sizes_of(group);
    struct parts theirs = split(group, set->public_key_bytes, sizes.client_share);
    struct parts ours = split(group, set->ciphertext_bytes, sizes.server_share);
    struct parts joint = split(group, set->shared_secret_bytes, sizes.secret);
    struct pqkem_tls_curve_key key = {0};
    struct pqkem_ctx ctx;
    enum pqkem_tls_status status = PQKEM_TLS_ERR_SHARE;

    if (client_share_len == sizes.client_share) {
        status = from_kem(pqkem_init(&ctx, set, work, sizes.answer_work, draw, NULL));
    }
    if (status == PQKEM_TLS_OK) {
        status = from_kem(pqkem_encaps(&ctx, server_share + ours.kem, set->ciphertext_bytes,
                                       secret + joint.kem, set->shared_secret_bytes,
                                       client_share + theirs.kem, set->public_key_bytes));
    }
    if (status == PQKEM_TLS_OK && group->curve) {
        status = group->curve->generate(group->curve, &key, server_share + ours.curve);
    }
    if (status == PQKEM_TLS_OK && group->curve) {
        status = group->curve->agree(group->curve, &key, secret + joint.curve,
                                     client_share + theirs.curve);
    }
    pqkem_tls_curve_destroy(&key);
    if (status != PQKEM_TLS_OK) {
        pqkem_wipe(secret, sizes.secret);
    }
    return status;
}

enum pqkem_tls_status pqkem_tls_finish(struct pqkem_tls_client *client, uint8_t *secret,
                                       const uint8_t *server_share, size_t server_share_len,
                                       void *work)
{
    const struct pqkem_tls_group *group = client->group;
    if (!group) {
        return PQKEM_TLS_ERR_FAILED;
    }
    const struct pqkem_set *set = group->set;
    struct pqkem_tls_sizes sizes = pqkem_tls_sizes_of(group);
    struct parts theirs = split(group, set->ciphertext_bytes, sizes.server_share);
    struct parts joint = split(group, set->shared_secret_bytes, sizes.secret);
    struct pqkem_ctx ctx;
    enum pqkem_tls_status status = PQKEM_TLS_ERR_SHARE;

    if (server_share_len == sizes.server_share) {
        status = from_kem(pqkem_init(&ctx, set, work, sizes.finish_work, NULL, NULL));
    }
    if (status == PQKEM_TLS_OK) {
        status = from_kem(pqkem_decaps(&ctx, secret + joint.kem, set->shared_secret_bytes,
                                       server_share + theirs.kem, set->ciphertext_bytes,
                                       &client->kem_key));
    }
    if (status == PQKEM_TLS_OK && group->curve) {
        status = group->curve->agree(group->curve, &client->curve_key, secret + joint.curve,
                                     server_share + theirs.curve);
    }
    pqkem_tls_abandon(client);
    if (status != PQKEM_TLS_OK) {
        pqkem_wipe(secret, sizes.secret);
    }
    return status;
}

void pqkem_tls_abandon(struct pqkem_tls_client *client)
{
    if (client->group) {
        pqkem_tls_curve_destroy(&client->curve_key);
        pqkem_wipe(client, pqkem_tls_sizes_of(client->group).client);
    }
}
