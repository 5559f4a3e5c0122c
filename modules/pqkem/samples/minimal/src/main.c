/* One ML-KEM-768 key exchange, with both sides in one program. */
#include <string.h>

#include <zephyr/kernel.h>

#include <pqkem/zephyr.h>

static PQKEM_WORK(work, ML_KEM_768);
static uint8_t pk[PQKEM_ML_KEM_768_PUBLIC_KEY_BYTES];
static uint8_t sk[PQKEM_ML_KEM_768_SECRET_KEY_BYTES];
static uint8_t ct[PQKEM_ML_KEM_768_CIPHERTEXT_BYTES];
static uint8_t sent[PQKEM_ML_KEM_768_SHARED_SECRET_BYTES];
static uint8_t received[PQKEM_ML_KEM_768_SHARED_SECRET_BYTES];

int main(void)
{
    struct pqkem_ctx ctx;
    struct pqkem_secret_key key;
    enum pqkem_status status =
        pqkem_init(&ctx, &pqkem_ml_kem_768, work, sizeof work, pqkem_zephyr_random, NULL);

    /* The receiver makes a key pair and sends pk. */
    if (status == PQKEM_OK) {
        status = pqkem_keygen_checked(&ctx, &key, pk, sizeof pk, sk, sizeof sk);
    }
    /* The sender makes a secret and answers with ct. */
    if (status == PQKEM_OK) {
        status = pqkem_encaps(&ctx, ct, sizeof ct, sent, sizeof sent, pk, sizeof pk);
    }
    /* The receiver recovers the secret. */
    if (status == PQKEM_OK) {
        status = pqkem_decaps(&ctx, received, sizeof received, ct, sizeof ct, &key);
    }

    if (status != PQKEM_OK) {
        printk("pqkem: %s\n", pqkem_status_text(status));
    } else {
        printk("%s on %s: both sides have %s\n", ctx.set->name, pqkem_backend_name(ctx.backend),
               memcmp(sent, received, sizeof sent) == 0 ? "the same secret" : "different secrets");
    }
    pqkem_wipe(sk, sizeof sk);
    pqkem_wipe(sent, sizeof sent);
    pqkem_wipe(received, sizeof received);
    return 0;
}
