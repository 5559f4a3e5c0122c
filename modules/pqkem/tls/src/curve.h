/* The elliptic-curve half of a hybrid group. */
#ifndef PQKEM_TLS_CURVE_H
#define PQKEM_TLS_CURVE_H

#include <psa/crypto.h>

#include <pqkem/tls.h>

#include "x25519/x25519.h"

/* All zero when it holds no key. */
struct pqkem_tls_curve_key {
    psa_key_id_t id;
    uint8_t scalar[PQKEM_X25519_BYTES]; /* in place of `id`, for our own X25519 */
};

struct pqkem_tls_curve {
    uint8_t point_bytes;
    uint8_t secret_bytes;
    bool leads; /* its part of each share and of the secret comes before the KEM's */
    psa_ecc_family_t family;
    uint16_t bits;
    enum pqkem_tls_status (*generate)(const struct pqkem_tls_curve *curve,
                                      struct pqkem_tls_curve_key *key, uint8_t *point);
    /* Refuses an invalid point, and an X25519 secret that is all zero. */
    enum pqkem_tls_status (*agree)(const struct pqkem_tls_curve *curve,
                                   const struct pqkem_tls_curve_key *key, uint8_t *secret,
                                   const uint8_t *point);
};

extern const struct pqkem_tls_curve pqkem_tls_x25519;
extern const struct pqkem_tls_curve pqkem_tls_secp256r1;
extern const struct pqkem_tls_curve pqkem_tls_secp384r1;

void pqkem_tls_curve_destroy(struct pqkem_tls_curve_key *key);

#endif
