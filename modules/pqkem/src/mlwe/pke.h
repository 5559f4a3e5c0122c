/* The public-key encryption under the KEM (FIPS 203 section 5, K-PKE). */
#ifndef PQKEM_MLWE_PKE_H
#define PQKEM_MLWE_PKE_H

#include "mlwe/sources.h"

/* One call's working state.
 *
 * The factor is the secret vector, transformed and laid out for `dot`. With n = 512, write
 * a = a0 + X a1, where a0 and a1 are parts in x = X^2. Then ab = (a0 b0 + a1 x b1) + X (a0 b1 +
 * a1 b0), so unless the backend has `dot_512` the factor holds the parts (b0, x b1) of each element
 * and then the parts (b1, b0). */
struct pqkem_mlwe_pke {
    struct pqkem_call *call;
    const struct pqkem_mlwe_params *p;
    const struct pqkem_mlwe_ring *ring;
    int16_t *factor;
    int16_t *product; /* two polynomials: a product, then room for noise or packed bytes */
    int16_t *row;     /* a vector. It overlaps the above, except for the product if n = 512 */
    struct pqkem_mlwe_matrix matrix;
    struct pqkem_mlwe_noise noise;
};

/* Takes the vectors from the work area. */
void pqkem_mlwe_pke_open(struct pqkem_mlwe_pke *pke, struct pqkem_call *call);

/* The coefficients of a factor. */
size_t pqkem_mlwe_factor_span(const struct pqkem_call *call);

/* Completes a factor that starts with the transformed vector. */
void pqkem_mlwe_finish_factor(const struct pqkem_call *call, int16_t *factor);

/* Sets pke->product to the inner product of a vector of operands and a factor. */
void pqkem_mlwe_multiply(const struct pqkem_mlwe_pke *pke, const int16_t *row,
                         const int16_t *factor);

/* Samples the secret into `factor`, and packs it into `packed` unless that is NULL. */
void pqkem_mlwe_make_secret(struct pqkem_mlwe_pke *pke, int16_t *factor, uint8_t *packed);

/* Reads a packed secret. */
void pqkem_mlwe_load_secret(struct pqkem_call *call, int16_t *factor, const uint8_t *packed);

/* Writes element `index` of the public vector t, from that row of the matrix. */
void pqkem_mlwe_make_public(struct pqkem_mlwe_pke *pke, uint8_t *packed, const int16_t *row,
                            const int16_t *factor, unsigned index);

/* Reads the public vector as operands. If `check` is set, returns whether its values are below q.
 */
bool pqkem_mlwe_load_public(struct pqkem_call *call, int16_t *t, const uint8_t *pk, bool check);

/* What an encryption works from and what becomes of its ciphertext. */
struct pqkem_mlwe_encryption {
    const uint8_t *pk;   /* with pke->matrix open on its seed; or else */
    const int16_t *rows; /* the transposed matrix, then t */
    uint8_t *ct;         /* where it goes, after a check of `pk` under FIPS 203; or else */
    const uint8_t *expected;
    struct pqkem_job *reader; /* optional, if scheduled: a job to which `ct` is released by rows */
};

/* Returns zero unless `pk` failed its check or the ciphertext differs from `expected`. */
uint32_t pqkem_mlwe_encrypt(struct pqkem_mlwe_pke *pke, const struct pqkem_mlwe_encryption *task,
                            const uint8_t *message, const uint8_t *coins);

void pqkem_mlwe_decrypt(struct pqkem_mlwe_pke *pke, uint8_t *message, const uint8_t *ct,
                        const int16_t *factor);

#endif
