/* The public-key encryption that the KEM wraps. */
#ifndef PQKEM_LWR_PKE_H
#define PQKEM_LWR_PKE_H

#include "lwr/algebra.h"

/* A public key, as its bytes or as a transformed matrix followed by the transformed vector. */
struct pqkem_lwr_public {
    const uint8_t *bytes;
    const uint8_t *transformed;
    struct pqkem_job *matrix_job;
};

/* Encryption writes to `out`, or else compares with `expected`. */
struct pqkem_lwr_sink {
    uint8_t *out;
    const uint8_t *expected;
    uint32_t differs;
    struct pqkem_job *reader; /* optional: a job from which the unwritten bytes are withheld */
};

static inline size_t pqkem_lwr_vector_bytes(const struct pqkem_lwr *lwr)
{
    return lwr->rank * lwr->params->rounded.poly_bytes;
}

static inline size_t pqkem_lwr_transformed_key_bytes(const struct pqkem_lwr *lwr)
{
    return (lwr->rank + 1) * lwr->rank * pqkem_lwr_poly_bytes(lwr);
}

/* Views a key's bytes, and starts on its matrix if the backend can do that in the background. */
struct pqkem_lwr_public pqkem_lwr_view_key(const struct pqkem_lwr *lwr, const uint8_t *pk);

/* Fills pqkem_lwr_transformed_key_bytes from a view of a key's bytes. */
void pqkem_lwr_transform_key(const struct pqkem_lwr *lwr, uint8_t *transformed,
                             const struct pqkem_lwr_public *key);

/* Writes the public key for the draws d and r. The secret goes to `stored`; or, if that is NULL, to
 * `factors`, and the key to `transformed` as well. */
void pqkem_lwr_make_keys(const struct pqkem_lwr *lwr, uint8_t *pk, uint8_t *stored,
                         uint8_t *factors, uint8_t *transformed, const uint8_t *d,
                         const uint8_t *r);

void pqkem_lwr_encrypt(const struct pqkem_lwr *lwr, struct pqkem_lwr_sink *ct,
                       const struct pqkem_lwr_public *key, const uint8_t *message,
                       const uint8_t *coins);

void pqkem_lwr_decrypt(const struct pqkem_lwr *lwr, uint8_t *message, const uint8_t *ct,
                       const struct pqkem_lwr_factors *secret);

#endif
