/* Where the matrix and the noise come from. A wide backend hashes all of each ahead of its use;
 * any other makes one row or one polynomial at a time. Callers cannot tell which. */
#ifndef PQKEM_MLWE_SOURCES_H
#define PQKEM_MLWE_SOURCES_H

#include "hash/aes.h"
#include "hash/jobs.h"
#include "mlwe/mlwe.h"

/* The symmetric primitives. Every hash is described as the sponge job that it is under SHA-3, and
 * the 90s variant runs its own primitive on the job's input instead. */
struct pqkem_mlwe_hashes {
    void (*digest)(struct pqkem_call *call, struct pqkem_job *job);
    /* The rest is NULL for SHA-3, whose jobs can be scheduled. */
    struct pqkem_aes *(*public_key)(struct pqkem_call *call, const uint8_t key[32]);
    struct pqkem_aes *(*secret_key)(struct pqkem_call *call, const uint8_t key[32]);
    void (*stream)(struct pqkem_call *call, struct pqkem_aes *aes, struct pqkem_job *job);
};

static inline bool pqkem_mlwe_is_scheduled(const struct pqkem_call *call)
{
    const struct pqkem_mlwe_params *p = call->params;
    return pqkem_is_wide(call) && p->hashes->stream == NULL;
}

/* Completes a job that expands a seed. `aes` is the seed as a key, or NULL under SHA-3. */
static inline void pqkem_mlwe_run_stream(struct pqkem_call *call, struct pqkem_aes *aes,
                                         struct pqkem_job *job)
{
    const struct pqkem_mlwe_params *p = call->params;
    if (aes != NULL) {
        p->hashes->stream(call, aes, job);
    } else {
        pqkem_job_wait(call, job);
    }
}

/* The rejection sampling of one entry. `job.out` and `job.out_len` are what is left to fill. */
struct pqkem_mlwe_sampler {
    struct pqkem_job job;
    const struct pqkem_mlwe_ring *ring;
    uint8_t index[2];
    uint8_t bits;
    uint8_t carried;
    uint16_t reciprocal;
    uint8_t carry[PQKEM_SINK_MARGIN]; /* it ends with the `carried` bytes of an unfinished group */
};

/* Samples from the next `len` bytes of the entry's stream: at least 16, with the margins of a
 * sink's block. True once the entry is full. */
bool pqkem_mlwe_sample(struct pqkem_mlwe_sampler *sampler, uint8_t *bytes, size_t len);

struct pqkem_mlwe_matrix {
    const uint8_t *seed;
    bool transposed;
    struct pqkem_aes *aes;
    struct pqkem_mlwe_sampler *samplers; /* scheduled only, as is the next */
    int16_t *entries;
};

struct pqkem_mlwe_noise;

/* Keygen passes its open noise, and gets the matrix as it is. Each row's error is then hashed right
 * after the row, so that H(pk) can start early. Encryption passes NULL, and gets the transpose. */
void pqkem_mlwe_matrix_open(struct pqkem_call *call, struct pqkem_mlwe_matrix *matrix,
                            const uint8_t *seed, struct pqkem_mlwe_noise *key_noise);

/* A row as operands: at `spare`, which has room for one, or elsewhere. Ask for each once. */
const int16_t *pqkem_mlwe_matrix_row(struct pqkem_call *call, struct pqkem_mlwe_matrix *matrix,
                                     unsigned row, int16_t *spare);

/* Polynomials 0 to rank - 1 are the secret, and the rest are errors. */
struct pqkem_mlwe_noise {
    const uint8_t *seed;
    bool for_key;
    struct pqkem_aes *aes;
    struct pqkem_mlwe_noise_job *jobs; /* scheduled only */
};

void pqkem_mlwe_noise_open(struct pqkem_call *call, struct pqkem_mlwe_noise *noise,
                           const uint8_t *seed, bool for_key);

/* Scheduled only. pqkem_mlwe_noise_open does this, except for a key's errors. */
void pqkem_mlwe_noise_submit(struct pqkem_call *call, struct pqkem_mlwe_noise *noise,
                             unsigned index);

void pqkem_mlwe_noise_get(struct pqkem_call *call, struct pqkem_mlwe_noise *noise, unsigned index,
                          int16_t *out);

#endif
