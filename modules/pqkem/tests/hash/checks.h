/* What the tests of hashing share. */
#ifndef PQKEM_TESTS_HASH_CHECKS_H
#define PQKEM_TESTS_HASH_CHECKS_H

#include <string.h>

#include "../support/test.h"
#include "answers.h"

#ifdef PQKEM_HAS_NEON
#include "arch/neon/cpu.h"
#define ALWAYS_SAFE PQKEM_CPU_TUNING
#else
#define ALWAYS_SAFE 0U
#endif

static inline bool equals_hex(const uint8_t *bytes, const char *hex)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; hex[i] != '\0'; i++) {
        if (hex[i] != digits[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]) {
            return false;
        }
    }
    return true;
}

/* Runs a test in each slot, with each subset of the extensions that this CPU has. */
static inline void for_each_variant(void (*test)(struct pqkem_call *call))
{
    FOR_EACH_SLOT (slot) {
        const unsigned optional = slot > 0 ? (pqkem_cpu_features() & ~0xFFU) | ALWAYS_SAFE : 0;
        unsigned chosen = 0;
        do {
            struct pqkem_call call = *test_call(pqkem_set_at(0), slot);
            struct pqkem_ctx ctx = *call.ctx;
            ctx.cpu = (ctx.cpu & 0xFF) | chosen;
            call.ctx = &ctx;
            test_context("slot %u, cpu %#x", slot, ctx.cpu);
            test(&call);
            chosen = (chosen - optional) & optional;
        } while (chosen != 0);
    }
}

typedef void hash_fn(struct pqkem_call *call, uint8_t *out, size_t out_len, const uint8_t *a,
                     size_t a_len, const uint8_t *b, size_t b_len);

/* The chain of scripts/gen/hash/answers.py, with each message split and aligned at random. */
static inline bool chain_gives(struct pqkem_call *call, hash_fn *hash, size_t size, const char *hex)
{
    uint8_t message[CHAIN_LONGEST] = {0};
    for (size_t len = 0; len <= CHAIN_LONGEST; len++) {
        uint8_t moved[CHAIN_LONGEST + 16];
        uint8_t output[CHAIN_LONGEST + 17] = {0};
        uint8_t *in = memcpy(moved + test_random_in(0, 15), message, len);
        uint8_t *out = output + test_random_in(0, 15);
        const size_t split = (size_t)test_random_in(0, (int32_t)len);
        hash(call, out, size, in, split, in + split, len - split);
        if (out[size] != 0) {
            return false;
        }
        for (size_t i = 0; i < size; i++) {
            message[i] ^= out[i];
        }
    }
    return equals_hex(message, hex);
}

#endif
