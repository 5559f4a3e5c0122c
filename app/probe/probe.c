#include "probe.h"

#include <string.h>

#include "core/secret.h"
#include "leftovers.h"

#ifdef PQKEM_HAS_M4
#include "x25519/x25519.h"
#endif

#ifdef PROBE_VALGRIND
#include <valgrind/memcheck.h>
#define MARK_SECRET(memory, len) VALGRIND_MAKE_MEM_UNDEFINED(memory, len)
#define MARK_PUBLIC(memory, len) VALGRIND_MAKE_MEM_DEFINED(memory, len)
#else
#define MARK_SECRET(memory, len) ((void)0)
#define MARK_PUBLIC(memory, len) ((void)0)
#endif

#define KEY_BYTES 4096

static struct pqkem_ctx ctx;
static enum probe_operation chosen;
static uint32_t work[32 * 1024];
static uint8_t storage[64 * 1024];
static uint32_t leftovers[PROBE_PLACES];

static struct {
    uint8_t pk[KEY_BYTES], sk[KEY_BYTES], ct[KEY_BYTES];
} fixed, now;
static uint8_t shared_secret[64];
static struct pqkem_secret_key key;
static struct pqkem_public_key peer;

/* Bytes that are handed out in order, and again from the start after each load. */
struct tape {
    uint8_t bytes[16 * 1024];
    size_t at;
};
static struct tape random_bytes, declared;
static bool recording;

static uint8_t *advance(struct tape *tape, size_t len)
{
    if (len > sizeof tape->bytes - tape->at) {
        __builtin_trap();
    }
    tape->at += len;
    return tape->bytes + tape->at - len;
}

static int draw(void *arg, uint8_t *out, size_t len)
{
    (void)arg;
    memcpy(out, advance(&random_bytes, len), len);
    return 0;
}

void __wrap_pqkem_declassify(void *memory, size_t len, enum pqkem_public_reason reason)
{
    (void)reason;
    MARK_PUBLIC(memory, len);
    if (recording) {
        memcpy(advance(&declared, len), memory, len);
    } else {
        memcpy(memory, advance(&declared, len), len);
    }
}

static void fill(uint8_t *out, size_t len, unsigned variant)
{
    uint32_t state = variant * 0x9E3779B9U + (uint32_t)len;
    for (size_t i = 0; i < len; i++) {
        state = state * 1664525U + 1013904223U;
        out[i] = variant == 2 ? 0 : variant == 3 ? 0xFF : (uint8_t)(state >> 24);
    }
}

#define PK(keys) (keys).pk, ctx.set->public_key_bytes
#define SK(keys) (keys).sk, ctx.set->secret_key_bytes
#define CT(keys) (keys).ct, ctx.set->ciphertext_bytes
#define SS shared_secret, ctx.set->shared_secret_bytes
#define STORAGE storage, sizeof storage

bool probe_open(const struct pqkem_set *set, enum pqkem_backend backend, unsigned extensions)
{
    if (pqkem_init(&ctx, set, work, set->work_bytes, draw, NULL) != PQKEM_OK ||
        pqkem_use_backend(&ctx, backend) != PQKEM_OK) {
        return false;
    }
    ctx.cpu = (ctx.cpu & 0xFF) | (extensions & ~0xFFU);
    fill(random_bytes.bytes, sizeof random_bytes.bytes, 0);
    random_bytes.at = declared.at = 0;
    recording = true;
    chosen = PROBE_OPERATIONS + 2;
    return pqkem_keygen(&ctx, PK(fixed), SK(fixed)) == PQKEM_OK &&
           pqkem_encaps(&ctx, CT(fixed), SS, PK(fixed)) == PQKEM_OK;
}

void probe_load(enum probe_operation operation, unsigned variant)
{
    random_bytes.at = declared.at = 0;
    recording = true;
    if (operation == PROBE_ENCAPS_PREPARED &&
        pqkem_prepare_public_key(&ctx, &peer, STORAGE, PK(fixed)) != PQKEM_OK) {
        __builtin_trap();
    }
    declared.at = 0;
    recording = operation != chosen;
    chosen = operation;
    fill(random_bytes.bytes, sizeof random_bytes.bytes, variant);
    fill(now.sk, KEY_BYTES, variant);
    if (variant == 0) {
        memcpy(now.sk, fixed.sk, KEY_BYTES);
    }
    MARK_SECRET(random_bytes.bytes, sizeof random_bytes.bytes);
    MARK_SECRET(now.sk, KEY_BYTES);
}

static __attribute__((noinline)) int operate(void)
{
    switch (chosen) {
    case PROBE_KEYGEN:
        return pqkem_keygen(&ctx, PK(now), SK(now));
    case PROBE_KEYGEN_PREPARED:
        return pqkem_keygen_prepared(&ctx, &key, STORAGE, PK(now));
    case PROBE_ENCAPS:
        return pqkem_encaps(&ctx, CT(now), SS, PK(fixed));
    case PROBE_ENCAPS_PREPARED:
        return pqkem_encaps_prepared(&ctx, CT(now), SS, &peer);
    case PROBE_DECAPS:
        return pqkem_import_secret_key(&ctx, &key, SK(now)) ||
               pqkem_decaps(&ctx, SS, CT(fixed), &key);
    case PROBE_DECAPS_PREPARED:
        return pqkem_prepare_secret_key(&ctx, &key, STORAGE, SK(now)) ||
               pqkem_decaps(&ctx, SS, CT(fixed), &key);
#ifdef PQKEM_HAS_M4
    case PROBE_X25519:
        pqkem_x25519_m4(shared_secret, random_bytes.bytes, random_bytes.bytes + 32);
        return PQKEM_OK;
    case PROBE_X25519_BASE:
        pqkem_x25519_base_m4(shared_secret, random_bytes.bytes);
        return PQKEM_OK;
#endif
    default:
        return PQKEM_ERR_UNSUPPORTED;
    }
}

int probe_run(void (*around)(bool running))
{
    static void (*volatile hook)(bool);
    static volatile int status;
    hook = around;
    sweep_stack();
    clear_registers();
    if (hook != NULL) {
        hook(true);
    }
    status = operate();
    if (hook != NULL) {
        hook(false);
    }
#ifndef PROBE_VALGRIND /* which forbids reading below the stack pointer */
    save_registers();
    leftovers[PROBE_STACK] = sweep_stack();
    leftovers[PROBE_REGISTERS] = digest(registers, sizeof registers);
    leftovers[PROBE_WORK] = digest(work, ctx.work_len);
#endif
    return status;
}

uint32_t probe_leftovers(unsigned place)
{
    return leftovers[place];
}
