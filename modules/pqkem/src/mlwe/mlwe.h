/* The Module-LWE family: ML-KEM, Kyber, Kyber-90s, OSKR, OKAI and Aigis. */
#ifndef PQKEM_MLWE_MLWE_H
#define PQKEM_MLWE_MLWE_H

#include "core/call.h"
#include "seam/codec.h"
#include "seam/mlwe.h"

/* Sizes count parts of 256 coefficients (seam/mlwe.h). */
struct pqkem_mlwe_params {
    const struct pqkem_mlwe_hashes *hashes;
    const struct pqkem_mlwe_ring *ring[PQKEM_SLOTS];
    const struct pqkem_mlwe_akcn *akcn[PQKEM_SLOTS]; /* NULL to decrypt with two roundings */
    const struct pqkem_binomial *noise_s[PQKEM_SLOTS];
    const struct pqkem_binomial *noise_k[PQKEM_SLOTS];
    const struct pqkem_binomial *noise_e[PQKEM_SLOTS];
    const struct pqkem_packer *pack_s[PQKEM_SLOTS];
    const struct pqkem_packer *pack_t[PQKEM_SLOTS];
    const struct pqkem_packer *pack_u[PQKEM_SLOTS];
    const struct pqkem_packer *pack_v[PQKEM_SLOTS];
    uint8_t rank;
    uint8_t parts; /* of a polynomial: n / 256 */
    uint8_t terms; /* parts of a vector */
    uint8_t seed_bytes;
    uint8_t eta_s, eta_k, eta_e;
    uint8_t d_s, d_t, d_u, d_v; /* packed widths. d_t = d_s means that t stays transformed */
    uint16_t d_s_reciprocal;    /* 2^16 / d_s, rounded up: the library has no division */
    bool fips203;               /* else the transform of Kyber's third round */
};

extern const struct pqkem_family pqkem_mlwe;
extern const struct pqkem_mlwe_hashes pqkem_mlwe_sha3;
extern const struct pqkem_mlwe_hashes pqkem_mlwe_90s;

/* The bytes of `parts` parts at `bits` bits a coefficient. */
static inline size_t pqkem_mlwe_packed(unsigned parts, unsigned bits)
{
    return (size_t)parts * bits * (PQKEM_MLWE_PART / 8);
}

/* The coefficients of `parts` parts. */
static inline size_t pqkem_mlwe_span(unsigned parts)
{
    return (size_t)parts * PQKEM_MLWE_PART;
}

#endif
