/* The KEM: the transform of FIPS 203, or that of Kyber's third round.
 *
 * With S the length of a seed:
 *   pk               t, rho[S]
 *   sk               s, pk, H(pk)[S], z[S]
 *   prepared public  the transposed matrix and t as operands, H(pk)[S]
 *   prepared secret  the factor, a prepared public key, z[S] */
#include <string.h>

#include "core/secret.h"
#include "mlwe/pke.h"

enum role { HASH_H, HASH_G, HASH_KDF };

/* A hash of a || b, with its job in the work area. It runs beside others until it is finished. */
static struct pqkem_job *start_hash(struct pqkem_call *call, enum role role, uint8_t *out,
                                    struct pqkem_span a, struct pqkem_span b, size_t withheld)
{
    static const uint16_t kinds[2][3] = {
        {PQKEM_SHA3_256, PQKEM_SHA3_512, PQKEM_SHAKE256},
        {PQKEM_SHA3_512, PQKEM_SHAKE256, PQKEM_SHAKE256},
    };
    const struct pqkem_mlwe_params *p = call->params;
    struct pqkem_job *job = pqkem_take(call, sizeof *job);
    *job = (struct pqkem_job){
        .kind = (enum pqkem_sponge_kind)kinds[p->parts - 1][role],
        .in = {a, b},
        .withheld = withheld,
        .out = out,
        .out_len = (size_t)p->seed_bytes << (role == HASH_G),
    };
    if (pqkem_mlwe_is_scheduled(call)) {
        pqkem_job_submit(call, job);
    }
    return job;
}

static void finish_hash(struct pqkem_call *call, struct pqkem_job *job)
{
    const struct pqkem_mlwe_params *p = call->params;
    p->hashes->digest(call, job);
}

/* Hashes one seed-sized string and `b_len` more bytes, now. */
static void hash(struct pqkem_call *call, enum role role, uint8_t *out, const uint8_t *a,
                 const uint8_t *b, size_t b_len)
{
    const struct pqkem_mlwe_params *p = call->params;
    struct pqkem_job *job = start_hash(call, role, out, (struct pqkem_span){a, p->seed_bytes},
                                       (struct pqkem_span){b, b_len}, 0);
    finish_hash(call, job);
    pqkem_release(call, job);
}

/* Starts H of one string. */
static struct pqkem_job *start_h(struct pqkem_call *call, uint8_t *out, const uint8_t *in,
                                 size_t len, size_t withheld)
{
    return start_hash(call, HASH_H, out, (struct pqkem_span){in, len}, (struct pqkem_span){0},
                      withheld);
}

static void open_jobs(struct pqkem_call *call)
{
    if (pqkem_mlwe_is_scheduled(call)) {
        pqkem_jobs_open(call);
    }
}

static size_t s_bytes(const struct pqkem_mlwe_params *p)
{
    return pqkem_mlwe_packed(p->terms, p->d_s);
}

static size_t t_bytes(const struct pqkem_mlwe_params *p)
{
    return pqkem_mlwe_packed(p->terms, p->d_t);
}

static size_t pk_bytes(const struct pqkem_mlwe_params *p)
{
    return t_bytes(p) + p->seed_bytes;
}

/* The coefficients of a prepared public key. */
static size_t rows_span(const struct pqkem_mlwe_params *p)
{
    return (p->rank + 1U) * pqkem_mlwe_span(p->terms);
}

static enum pqkem_status draw_seeds(struct pqkem_call *call, uint8_t *d_z)
{
    const struct pqkem_mlwe_params *p = call->params;
    const size_t len = p->seed_bytes;
    const enum pqkem_status status = pqkem_draw(call, d_z, p->fips203 ? 2 * len : len);
    return p->fips203 || status != PQKEM_OK ? status : pqkem_draw(call, d_z + len, len);
}

static void store_column(const struct pqkem_mlwe_params *p, int16_t *rows, unsigned column,
                         const int16_t *entries)
{
    const size_t span = pqkem_mlwe_span(p->parts);
    for (unsigned i = 0; i < p->rank; i++) {
        memcpy(rows + (i * p->rank + column) * span, entries + i * span, span * sizeof *rows);
    }
}

static enum pqkem_status keygen(struct pqkem_call *call, uint8_t *pk, uint8_t *sk, void *prepared)
{
    const struct pqkem_mlwe_params *p = call->params;
    const size_t seed = p->seed_bytes;
    prepared = PQKEM_IF_PREPARED(prepared);
    open_jobs(call);
    uint8_t *d = pqkem_take(call, 4 * seed);
    uint8_t *z = d + seed;
    uint8_t *rho = z + seed;
    const enum pqkem_status status = draw_seeds(call, d);
    if (status != PQKEM_OK) {
        return status;
    }
    hash(call, HASH_G, rho, d, &p->rank, p->fips203);
    pqkem_declassify(rho, seed, PQKEM_PUBLIC_KEY_PART);

    struct pqkem_mlwe_pke pke;
    pqkem_mlwe_pke_open(&pke, call);
    int16_t *factor = prepared != NULL ? prepared : pke.factor;
    int16_t *rows = prepared != NULL ? factor + pqkem_mlwe_factor_span(call) : NULL;
    uint8_t *t = pk != NULL ? pk : sk + s_bytes(p);
    uint8_t *tail = rows != NULL ? (uint8_t *)(rows + rows_span(p))
                    : sk != NULL ? sk + s_bytes(p) + pk_bytes(p)
                                 : NULL;
    struct pqkem_job *h = tail != NULL ? start_h(call, tail, t, pk_bytes(p), pk_bytes(p)) : NULL;
    pqkem_mlwe_noise_open(call, &pke.noise, rho + seed, true);
    pqkem_mlwe_matrix_open(call, &pke.matrix, rho, &pke.noise);
    pqkem_mlwe_make_secret(&pke, factor, sk);
    for (unsigned i = 0; i < p->rank; i++) {
        const size_t len = pqkem_mlwe_packed(p->parts, p->d_t);
        const int16_t *row = pqkem_mlwe_matrix_row(call, &pke.matrix, i, pke.row);
        if (rows != NULL) {
            store_column(p, rows, i, row);
        }
        pqkem_mlwe_make_public(&pke, t + i * len, row, factor, i);
        if (h != NULL) {
            h->withheld -= len;
        }
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the core passes pk or sk */
    memcpy(t + t_bytes(p), rho, seed);

    if (h != NULL) {
        h->withheld = 0;
        finish_hash(call, h);
        memcpy(tail + seed, z, seed);
    }
    if (rows != NULL) {
        pqkem_mlwe_load_public(call, rows + p->rank * pqkem_mlwe_span(p->terms), t, false);
    } else if (sk != NULL && pk != NULL) {
        memcpy(sk + s_bytes(p), pk, pk_bytes(p));
    }
    return PQKEM_OK;
}

static enum pqkem_status encaps(struct pqkem_call *call, uint8_t *ct, uint8_t *ss,
                                const uint8_t *pk, const void *prepared)
{
    const struct pqkem_mlwe_params *p = call->params;
    const size_t seed = p->seed_bytes;
    const size_t ct_len = call->ctx->set->ciphertext_bytes;
    struct pqkem_mlwe_encryption task = {.pk = pk, .rows = PQKEM_IF_PREPARED(prepared), .ct = ct};
    open_jobs(call);
    uint8_t *message = pqkem_take(call, 4 * seed);
    uint8_t *digest = message + seed;
    uint8_t *key = digest + seed; /* then the coins */
    const enum pqkem_status status = pqkem_draw(call, message, seed);
    if (status != PQKEM_OK) {
        return status;
    }

    struct pqkem_mlwe_pke pke;
    pqkem_mlwe_pke_open(&pke, call);
    struct pqkem_job *h = task.rows == NULL ? start_h(call, digest, pk, pk_bytes(p), 0) : NULL;
    struct pqkem_job *m = p->fips203 ? NULL : start_h(call, message, message, seed, 0);
    if (h != NULL) {
        pqkem_mlwe_matrix_open(call, &pke.matrix, pk + t_bytes(p), NULL);
        finish_hash(call, h);
    }
    if (m != NULL) {
        finish_hash(call, m);
    }
    hash(call, HASH_G, key, message,
         h != NULL ? digest : (const uint8_t *)(task.rows + rows_span(p)), seed);
    if (!p->fips203 && pqkem_mlwe_is_scheduled(call)) {
        task.reader = start_h(call, digest, ct, ct_len, ct_len);
    }
    if (pqkem_mlwe_encrypt(&pke, &task, message, key + seed) != 0) {
        return PQKEM_ERR_PUBLIC_KEY;
    }
    if (p->fips203) {
        memcpy(ss, key, seed);
    } else {
        finish_hash(call, task.reader != NULL ? task.reader : start_h(call, digest, ct, ct_len, 0));
        hash(call, HASH_KDF, ss, key, digest, seed);
    }
    return PQKEM_OK;
}

static void decaps(struct pqkem_call *call, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                   const void *prepared)
{
    const struct pqkem_mlwe_params *p = call->params;
    const size_t seed = p->seed_bytes;
    const struct pqkem_span ciphertext = {ct, call->ctx->set->ciphertext_bytes};
    open_jobs(call);
    uint8_t *message = pqkem_take(call, 4 * seed);
    uint8_t *digest = message + seed; /* the rejection key under FIPS 203, else H(ct) */
    uint8_t *key = digest + seed;     /* then the coins */
    struct pqkem_mlwe_pke pke;
    pqkem_mlwe_pke_open(&pke, call);

    struct pqkem_mlwe_encryption task = {.expected = ct};
    const int16_t *factor = PQKEM_IF_PREPARED(prepared);
    const uint8_t *tail = NULL;
    if (factor != NULL) {
        task.rows = factor + pqkem_mlwe_factor_span(call);
        tail = (const uint8_t *)(task.rows + rows_span(p));
    } else {
        task.pk = sk + s_bytes(p);
        tail = task.pk + pk_bytes(p);
    }
    const struct pqkem_span z = {tail + seed, seed};
    struct pqkem_job *job = p->fips203 ? start_hash(call, HASH_KDF, digest, z, ciphertext, 0)
                                       : start_h(call, digest, ct, ciphertext.len, 0);
    if (factor == NULL) {
        pqkem_declassify(task.pk, pk_bytes(p), PQKEM_PUBLIC_KEY_PART);
        pqkem_mlwe_matrix_open(call, &pke.matrix, task.pk + t_bytes(p), NULL);
        pqkem_mlwe_load_secret(call, pke.factor, sk);
        factor = pke.factor;
    }

    pqkem_mlwe_decrypt(&pke, message, ct, factor);
    hash(call, HASH_G, key, message, tail, seed);
    const uint32_t wrong = pqkem_mlwe_encrypt(&pke, &task, message, key + seed);
    finish_hash(call, job);
    pqkem_copy_if(key, p->fips203 ? digest : z.bytes, seed, wrong);
    if (p->fips203) {
        memcpy(ss, key, seed);
    } else {
        hash(call, HASH_KDF, ss, key, digest, seed);
    }
}

static bool public_key_is_valid(struct pqkem_call *call, const uint8_t *pk)
{
    const struct pqkem_mlwe_params *p = call->params;
    if (!p->fips203) {
        return true;
    }
    int16_t *t = pqkem_take(call, sizeof *t * pqkem_mlwe_span(p->terms));
    const bool valid = pqkem_mlwe_load_public(call, t, pk, true);
    pqkem_release(call, t);
    return valid;
}

static bool secret_key_is_valid(struct pqkem_call *call, const uint8_t *sk)
{
    const struct pqkem_mlwe_params *p = call->params;
    if (!p->fips203) {
        return true;
    }
    const uint8_t *pk = sk + s_bytes(p);
    pqkem_declassify(pk, pk_bytes(p) + p->seed_bytes, PQKEM_PUBLIC_KEY_PART);
    uint8_t *digest = pqkem_take(call, p->seed_bytes);
    pqkem_hash(call, PQKEM_SHA3_256, digest, p->seed_bytes, pk, pk_bytes(p), NULL, 0);
    const bool valid = memcmp(digest, pk + pk_bytes(p), p->seed_bytes) == 0;
    pqkem_release(call, digest);
    return valid;
}

static void expand_public(struct pqkem_call *call, int16_t *rows, const uint8_t *pk)
{
    const struct pqkem_mlwe_params *p = call->params;
    const size_t span = pqkem_mlwe_span(p->terms);
    struct pqkem_mlwe_matrix matrix;
    pqkem_mlwe_matrix_open(call, &matrix, pk + t_bytes(p), NULL);
    for (unsigned i = 0; i < p->rank; i++, rows += span) {
        const int16_t *row = pqkem_mlwe_matrix_row(call, &matrix, i, rows);
        if (row != rows) {
            memcpy(rows, row, span * sizeof *rows);
        }
    }
    pqkem_mlwe_load_public(call, rows, pk, false);
}

static void prepare_public(struct pqkem_call *call, void *prepared, const uint8_t *pk)
{
    const struct pqkem_mlwe_params *p = call->params;
    int16_t *rows = prepared;
    open_jobs(call);
    struct pqkem_job *h = start_h(call, (uint8_t *)(rows + rows_span(p)), pk, pk_bytes(p), 0);
    expand_public(call, rows, pk);
    finish_hash(call, h);
}

static void prepare_secret(struct pqkem_call *call, void *prepared, const uint8_t *sk)
{
    const struct pqkem_mlwe_params *p = call->params;
    const uint8_t *pk = sk + s_bytes(p);
    int16_t *rows = (int16_t *)prepared + pqkem_mlwe_factor_span(call);
    open_jobs(call);
    pqkem_declassify(pk, pk_bytes(p), PQKEM_PUBLIC_KEY_PART);
    expand_public(call, rows, pk);
    pqkem_mlwe_load_secret(call, prepared, sk);
    memcpy(rows + rows_span(p), pk + pk_bytes(p), 2 * (size_t)p->seed_bytes);
}

const struct pqkem_family pqkem_mlwe = {
    .name = "mlwe",
    .keygen = keygen,
    .encaps = encaps,
    .decaps = decaps,
    .public_key_is_valid = public_key_is_valid,
    .secret_key_is_valid = secret_key_is_valid,
    .prepare_public = PQKEM_IF_PREPARED(prepare_public),
    .prepare_secret = PQKEM_IF_PREPARED(prepare_secret),
};
