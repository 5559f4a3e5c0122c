/* Sets that are no KEM at all, each with one planted fault that a checker must find. */
#include <string.h>

#include "core/call.h"

enum fault { NONE, BRANCH, INDEX, DIVISION, CONDITIONAL_LOAD, STACK, WORK, REGISTER };

static volatile uint32_t table[256];

static __attribute__((noinline)) void leave_deep(uint32_t secret)
{
    volatile uint32_t deep[PQKEM_STACK_BYTES / 4 + 64];
    deep[0] = secret;
    (void)deep[0];
}

static __attribute__((noinline)) void step(void)
{
    table[0] = 1;
}

static void use(struct pqkem_call *call, const uint8_t *bytes)
{
    const uint32_t secret = bytes[0];
    switch (*(const enum fault *)call->params) {
    case BRANCH:
        if (secret & 1) {
            step();
        }
        break;
    case INDEX:
        table[0] = table[secret];
        break;
    case DIVISION:
        table[0] = secret / (table[1] + 3329);
        break;
    case STACK:
        leave_deep(secret);
        break;
    case WORK: /* memory that was never taken is not wiped */
        call->next[0] = (uint8_t)secret;
        break;
#ifdef __arm__
    case CONDITIONAL_LOAD:
        __asm__ volatile("cmp %0, #0\n\tit ne\n\tldrne r0, [%1]"
                         :
                         : "r"(secret), "r"(table)
                         : "r0", "cc");
        break;
    case REGISTER: /* one that should have been restored */
        __asm__ volatile("vmov s20, %0" : : "r"(secret));
        break;
#endif
    default:
        break;
    }
}

static enum pqkem_status keygen(struct pqkem_call *call, uint8_t *pk, uint8_t *sk, void *prepared)
{
    pk[0] = 0;
    return pqkem_draw(call, sk != NULL ? sk : prepared, 1);
}

static enum pqkem_status encaps(struct pqkem_call *call, uint8_t *ct, uint8_t *ss,
                                const uint8_t *pk, const void *prepared)
{
    (void)pk;
    (void)prepared;
    ct[0] = 0;
    return pqkem_draw(call, ss, 1);
}

static void decaps(struct pqkem_call *call, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                   const void *prepared)
{
    ss[0] = ct[0];
    use(call, sk != NULL ? sk : prepared);
}

static void prepare(struct pqkem_call *call, void *prepared, const uint8_t *key)
{
    (void)call;
    memcpy(prepared, key, 1);
}

static const struct pqkem_family family = {
    "planted", keygen, encaps, decaps, NULL, NULL, prepare, prepare,
};

#define PLANTED(symbol, which)                                 \
    static const enum fault symbol##_fault = which;            \
    const struct pqkem_set symbol = {.name = #symbol,          \
                                     .public_key_bytes = 1,    \
                                     .secret_key_bytes = 1,    \
                                     .ciphertext_bytes = 1,    \
                                     .shared_secret_bytes = 1, \
                                     .work_bytes = 128,        \
                                     .family = &family,        \
                                     .params = &symbol##_fault}

PLANTED(pqkem_planted_nothing, NONE);
PLANTED(pqkem_planted_branch, BRANCH);
PLANTED(pqkem_planted_index, INDEX);
PLANTED(pqkem_planted_division, DIVISION);
PLANTED(pqkem_planted_conditional_load, CONDITIONAL_LOAD);
PLANTED(pqkem_planted_stack, STACK);
PLANTED(pqkem_planted_work, WORK);
PLANTED(pqkem_planted_register, REGISTER);
