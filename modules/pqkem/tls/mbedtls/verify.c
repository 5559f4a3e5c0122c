/* With PQKEM_TLS_FAST_P256 the linker sends psa_verify_hash here. This takes over just the form of
 * call with which Mbed TLS checks a P-256 signature, and passes every other one on. */
#include <psa/crypto.h>

#include "p256/p256.h"

psa_status_t __real_psa_verify_hash(psa_key_id_t key, psa_algorithm_t alg, const uint8_t *hash,
                                    size_t hash_len, const uint8_t *signature, size_t len);

static bool is_p256_verifier(psa_key_id_t key)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    const bool is =
        psa_get_key_attributes(key, &attributes) == PSA_SUCCESS &&
        psa_get_key_type(&attributes) == PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1) &&
        psa_get_key_bits(&attributes) == 256 &&
        psa_get_key_lifetime(&attributes) == PSA_KEY_LIFETIME_VOLATILE &&
        psa_get_key_algorithm(&attributes) == PSA_ALG_ECDSA_ANY &&
        (psa_get_key_usage_flags(&attributes) & PSA_KEY_USAGE_VERIFY_HASH);

    psa_reset_key_attributes(&attributes);
    return is;
}

psa_status_t __wrap_psa_verify_hash(psa_key_id_t key, psa_algorithm_t alg, const uint8_t *hash,
                                    size_t hash_len, const uint8_t *signature, size_t len)
{
    uint8_t point[1 + 2 * PQKEM_P256_BYTES];
    size_t point_len;

    if (alg != PSA_ALG_ECDSA_ANY || len != 2 * (size_t)PQKEM_P256_BYTES || !is_p256_verifier(key) ||
        psa_export_public_key(key, point, sizeof point, &point_len) != PSA_SUCCESS ||
        point_len != sizeof point) {
        return __real_psa_verify_hash(key, alg, hash, hash_len, signature, len);
    }
    return pqkem_p256_verify(point + 1, hash, hash_len, signature) ? PSA_SUCCESS
                                                                   : PSA_ERROR_INVALID_SIGNATURE;
}
