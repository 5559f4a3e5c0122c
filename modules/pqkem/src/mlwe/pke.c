#include "mlwe/pke.h"

#include <string.h>

#include "generated/groups.h"

#define PART PQKEM_MLWE_PART

static const struct pqkem_bytes *const bytes[PQKEM_SLOTS] = PQKEM_GROUP_BYTES;

/* The coefficients that one `dot` reads from a factor. */
static size_t dot_span(const struct pqkem_call *call)
{
    const struct pqkem_mlwe_params *p = call->params;
    return pqkem_mlwe_span(p->terms) << (PQKEM_PICK(call, p->ring)->cache != NULL);
}

size_t pqkem_mlwe_factor_span(const struct pqkem_call *call)
{
    const struct pqkem_mlwe_params *p = call->params;
    return (PQKEM_PICK(call, p->ring)->dot_512 != NULL ? 1 : p->parts) * dot_span(call);
}

void pqkem_mlwe_pke_open(struct pqkem_mlwe_pke *pke, struct pqkem_call *call)
{
    const struct pqkem_mlwe_params *p = call->params;
    const size_t lead = p->parts == 2 ? 2 * PART : 0;
    pke->call = call;
    pke->p = p;
    pke->ring = PQKEM_PICK(call, p->ring);
    pke->factor = pqkem_take(call, sizeof(int16_t) * pqkem_mlwe_factor_span(call));
    pke->product = pqkem_take(call, sizeof(int16_t) * (lead + pqkem_mlwe_span(p->terms)));
    pke->row = pke->product + lead;
}

static void each_part(void (*kernel)(int16_t *), int16_t *parts, unsigned count)
{
    for (unsigned i = 0; kernel != NULL && i < count; i++) {
        kernel(parts + pqkem_mlwe_span(i));
    }
}

void pqkem_mlwe_finish_factor(const struct pqkem_call *call, int16_t *factor)
{
    const struct pqkem_mlwe_params *p = call->params;
    const struct pqkem_mlwe_ring *ring = PQKEM_PICK(call, p->ring);
    const size_t span = dot_span(call);
    for (unsigned i = 0; p->parts == 2 && ring->times_x != NULL && i < p->terms; i++) {
        int16_t *part = factor + pqkem_mlwe_span(i);
        memcpy(factor + span + pqkem_mlwe_span(i ^ 1), part, PART * sizeof *part);
        if (i % 2 == 1) {
            ring->times_x(part);
        }
    }
    for (unsigned i = 0; ring->cache != NULL && i < p->parts; i++) {
        ring->cache(factor + i * span, p->terms);
    }
}

void pqkem_mlwe_multiply(const struct pqkem_mlwe_pke *pke, const int16_t *row,
                         const int16_t *factor)
{
    if (pke->p->parts == 2 && pke->ring->dot_512 != NULL) {
        pke->ring->dot_512(pke->product, row, factor);
        return;
    }
    for (unsigned i = 0; i < pke->p->parts; i++) {
        pke->ring->dot(pke->product + pqkem_mlwe_span(i), row, factor + i * dot_span(pke->call),
                       pke->p->terms);
    }
}

static int16_t *spare(const struct pqkem_mlwe_pke *pke)
{
    return pke->product + pqkem_mlwe_span(pke->p->parts);
}

/* Turns the product, plus the error in the spare polynomial, into d-bit values. */
static void compress_product(const struct pqkem_mlwe_pke *pke, unsigned d)
{
    for (size_t at = 0; at < pqkem_mlwe_span(pke->p->parts); at += PART) {
        pke->ring->inverse(pke->product + at);
        pke->ring->compress(pke->product + at, spare(pke) + at, d);
    }
}

/* Turns a vector of d-bit values into operands. */
static void transform_compressed(const struct pqkem_call *call, int16_t *vector, unsigned d)
{
    const struct pqkem_mlwe_params *p = call->params;
    const struct pqkem_mlwe_ring *ring = PQKEM_PICK(call, p->ring);
    for (size_t at = 0; at < pqkem_mlwe_span(p->terms); at += PART) {
        ring->decompress(vector + at, d);
        ring->ntt(vector + at);
    }
}

static void transform_noise(const struct pqkem_mlwe_pke *pke, int16_t *parts, unsigned count,
                            unsigned eta)
{
    const bool tiny = pqkem_is_wide(pke->call) && eta <= pke->ring->tiny;
    each_part(tiny ? pke->ring->ntt_tiny : pke->ring->ntt, parts, count);
}

void pqkem_mlwe_make_secret(struct pqkem_mlwe_pke *pke, int16_t *factor, uint8_t *packed)
{
    const struct pqkem_mlwe_params *p = pke->p;
    for (unsigned i = 0; i < p->rank; i++) {
        pqkem_mlwe_noise_get(pke->call, &pke->noise, i, factor + i * pqkem_mlwe_span(p->parts));
    }
    transform_noise(pke, factor, p->terms, p->eta_s);
    if (packed != NULL) {
        for (size_t at = 0; at < pqkem_mlwe_span(p->terms); at += PART) {
            pke->ring->normalise(pke->row + at, factor + at);
        }
        PQKEM_PICK(pke->call, p->pack_s)->pack(packed, pke->row, pqkem_mlwe_span(p->terms));
    }
    pqkem_mlwe_finish_factor(pke->call, factor);
}

void pqkem_mlwe_load_secret(struct pqkem_call *call, int16_t *factor, const uint8_t *packed)
{
    const struct pqkem_mlwe_params *p = call->params;
    PQKEM_PICK(call, p->pack_s)->unpack(factor, packed, pqkem_mlwe_span(p->terms));
    each_part(PQKEM_PICK(call, p->ring)->arrange, factor, p->terms);
    pqkem_mlwe_finish_factor(call, factor);
}

void pqkem_mlwe_make_public(struct pqkem_mlwe_pke *pke, uint8_t *packed, const int16_t *row,
                            const int16_t *factor, unsigned index)
{
    const struct pqkem_mlwe_params *p = pke->p;
    pqkem_mlwe_multiply(pke, row, factor);
    pqkem_mlwe_noise_get(pke->call, &pke->noise, p->rank + index, spare(pke));
    if (p->d_t == p->d_s) {
        transform_noise(pke, spare(pke), p->parts, p->eta_k);
        for (size_t at = 0; at < pqkem_mlwe_span(p->parts); at += PART) {
            pke->ring->normalise_sum(pke->product + at, spare(pke) + at);
        }
    } else {
        compress_product(pke, p->d_t);
    }
    PQKEM_PICK(pke->call, p->pack_t)->pack(packed, pke->product, pqkem_mlwe_span(p->parts));
}

bool pqkem_mlwe_load_public(struct pqkem_call *call, int16_t *t, const uint8_t *pk, bool check)
{
    const struct pqkem_mlwe_params *p = call->params;
    const struct pqkem_mlwe_ring *ring = PQKEM_PICK(call, p->ring);
    bool valid = true;
    PQKEM_PICK(call, p->pack_t)->unpack(t, pk, pqkem_mlwe_span(p->terms));
    if (p->d_t != p->d_s) {
        transform_compressed(call, t, p->d_t);
        return valid;
    }
    for (unsigned i = 0; check && i < p->terms; i++) {
        valid = valid && ring->in_range(t + pqkem_mlwe_span(i));
    }
    each_part(ring->arrange, t, p->terms);
    return valid;
}

uint32_t pqkem_mlwe_encrypt(struct pqkem_mlwe_pke *pke, const struct pqkem_mlwe_encryption *task,
                            const uint8_t *message, const uint8_t *coins)
{
    struct pqkem_call *call = pke->call;
    const struct pqkem_mlwe_params *p = pke->p;
    uint32_t wrong = 0;
    size_t written = 0;
    pqkem_mlwe_noise_open(call, &pke->noise, coins, false);
    pqkem_mlwe_make_secret(pke, pke->factor, NULL);

    /* Rows 0 to rank - 1 give u, and t as the last row gives v. */
    for (unsigned i = 0; i <= p->rank; i++) {
        const bool last = i == p->rank;
        const int16_t *row = pke->row;
        if (task->rows != NULL) {
            row = task->rows + i * pqkem_mlwe_span(p->terms);
        } else if (last) {
            wrong |= !pqkem_mlwe_load_public(call, pke->row, task->pk, task->ct && p->fips203);
        } else {
            row = pqkem_mlwe_matrix_row(call, &pke->matrix, i, pke->row);
        }
        pqkem_mlwe_multiply(pke, row, pke->factor);
        pqkem_mlwe_noise_get(call, &pke->noise, p->rank + i, spare(pke));
        for (unsigned part = 0; last && part < p->parts; part++) {
            pke->ring->add_message(spare(pke) + pqkem_mlwe_span(part),
                                   message + pqkem_mlwe_packed(part, 1));
        }
        const unsigned d = last ? p->d_v : p->d_u;
        const size_t len = pqkem_mlwe_packed(p->parts, d);
        uint8_t *out = task->ct != NULL ? task->ct + written : (uint8_t *)spare(pke);
        compress_product(pke, d);
        PQKEM_PICK(call, last ? p->pack_v : p->pack_u)
            ->pack(out, pke->product, pqkem_mlwe_span(p->parts));
        if (task->ct == NULL) {
            wrong |= PQKEM_PICK(call, bytes)->differ(out, task->expected + written, len);
        }
        written += len;
        if (pqkem_is_wide(call) && task->reader != NULL) {
            task->reader->withheld -= len;
        }
    }
    return wrong;
}

void pqkem_mlwe_decrypt(struct pqkem_mlwe_pke *pke, uint8_t *message, const uint8_t *ct,
                        const int16_t *factor)
{
    const struct pqkem_call *call = pke->call;
    const struct pqkem_mlwe_params *p = pke->p;
    const struct pqkem_mlwe_akcn *akcn = PQKEM_PICK(call, p->akcn);
    PQKEM_PICK(call, p->pack_u)->unpack(pke->row, ct, pqkem_mlwe_span(p->terms));
    transform_compressed(call, pke->row, p->d_u);
    pqkem_mlwe_multiply(pke, pke->row, factor);
    PQKEM_PICK(call, p->pack_v)
        ->unpack(spare(pke), ct + pqkem_mlwe_packed(p->terms, p->d_u), pqkem_mlwe_span(p->parts));
    for (size_t at = 0; at < pqkem_mlwe_span(p->parts); at += PART) {
        int16_t *w = pke->product + at;
        int16_t *v = spare(pke) + at;
        pke->ring->inverse(w);
        if (akcn != NULL) {
            akcn->to_message(message + at / 8, w, v, p->d_v);
        } else {
            pke->ring->decompress(v, p->d_v);
            pke->ring->to_message(message + at / 8, w, v);
        }
    }
}
