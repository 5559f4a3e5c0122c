/* When sntrup761 decrypts to the wrong weight, it goes on with 286 ones followed by zeros. A sound
 * key then always rejects, so no known answer shows it; a damaged key does. */
#include "core/bytes.h"
#include "reference.h"

#ifdef PQKEM_ENABLE_SNTRUP761
static uint8_t pk[PQKEM_SNTRUP761_PUBLIC_KEY_BYTES], sk[PQKEM_SNTRUP761_SECRET_KEY_BYTES];
static uint8_t random_bytes[PQKEM_SNTRUP761_KEYGEN_RANDOM_BYTES];

/* Sends 286 equal coefficients followed by zeros, and says whether they arrive. */
static bool arrives(const struct pqkem_ctx *ctx, int coefficient)
{
    uint8_t ct[PQKEM_SNTRUP761_CIPHERTEXT_BYTES];
    uint8_t sent[32];
    uint8_t got[32];
    struct pqkem_secret_key key;
    for (size_t i = 0; i < NTRUP_P; i++) {
        pqkem_store32(random_bytes + 4 * i, i < 286 ? (uint32_t)coefficient + 1 : 4);
    }
    CHECK(pqkem_encaps_deterministic(ctx, ct, sizeof ct, sent, sizeof sent, pk, sizeof pk,
                                     random_bytes, NTRUP_WORDS_BYTES) == PQKEM_OK);
    CHECK(pqkem_import_secret_key(ctx, &key, sk, sizeof sk) == PQKEM_OK);
    CHECK(pqkem_decaps(ctx, got, sizeof got, ct, sizeof ct, &key) == PQKEM_OK);
    return memcmp(sent, got, sizeof got) == 0;
}

void check_weight(unsigned slot)
{
    const struct pqkem_ctx *ctx = test_call(&pqkem_sntrup761, slot)->ctx;
    test_context("the wrong weight");
    test_random_bytes(random_bytes, sizeof random_bytes);
    CHECK(pqkem_keygen_deterministic(ctx, pk, sizeof pk, sk, sizeof sk, random_bytes,
                                     sizeof random_bytes) == PQKEM_OK);
    CHECK(arrives(ctx, 1) && arrives(ctx, -1));
    memset(sk, 0x55, NTRUP_SMALL_BYTES); /* f = 0 */
    CHECK(arrives(ctx, 1) && !arrives(ctx, -1));
}
#endif
