/* Each run of the mixed-radix codes, on every quotient with the remainders at which an estimate of
 * it can turn. With EVERY_REMAINDER, on every value that any bytes can bring to it. */
#include "reference.h"

#ifdef EVERY_REMAINDER
#define EDGE UINT16_MAX
#else
#define EDGE 1
#endif

static ALIGNED int16_t values[NTRUP_POLY + 32];
static uint16_t rests[NTRUP_POLY / 2];
static uint16_t quotients[NTRUP_POLY / 2];
static uint8_t bytes[NTRUP_POLY];
static uint8_t merged_bytes[NTRUP_POLY];

/* Splits the values rest + quotient * low, and merges the digits again. Counts the faults. */
static size_t check_pairs(const struct pqkem_ntruprime_radix *radix,
                          const struct pqkem_ntruprime_run *run)
{
    size_t wrong = 0;
    for (size_t i = 0; i < run->pairs; i++) {
        uint32_t x = rests[i] + (uint32_t)quotients[i] * run->low;
        for (size_t k = 0; k < run->bytes; k++, x >>= 8) {
            bytes[i * run->bytes + k] = (uint8_t)x;
        }
        values[run->first + i] = (int16_t)x;
    }
    radix->split(values, bytes, run);
    for (size_t i = 0; i < run->pairs; i++) {
        int16_t *pair = values + 2 * (run->first + i);
        const int high = quotients[i] < run->high ? quotients[i] : quotients[i] % run->high;
        wrong += pair[0] != rests[i] || (run->high > 1 && pair[1] != high);
        pair[1] = (int16_t)high;
        quotients[i] = (uint16_t)high;
    }
    radix->merge(merged_bytes, values, run);
    for (size_t i = 0; i < run->pairs; i++) {
        uint32_t x = (uint16_t)values[run->first + i];
        for (size_t k = run->bytes; k-- > 0;) {
            x = x << 8 | merged_bytes[i * run->bytes + k];
        }
        wrong += x != rests[i] + (uint32_t)quotients[i] * run->low;
    }
    return wrong;
}

static void check_run(const struct pqkem_ntruprime_radix *radix,
                      const struct pqkem_ntruprime_run *run)
{
    const uint32_t unit = 1U << 8 * run->bytes;
    const uint32_t limit = ((uint32_t)run->low * run->high + unit - 1) / unit * unit;
    size_t filled = 0;
    size_t wrong = 0;
    memset(rests, 0, sizeof rests);
    memset(quotients, 0, sizeof quotients);
    for (uint32_t quotient = 0; quotient * run->low < limit; quotient++) {
        for (uint32_t rest = 0; rest < run->low && quotient * run->low + rest < limit; rest++) {
            rests[filled] = (uint16_t)rest;
            quotients[filled] = (uint16_t)quotient;
            if (++filled == run->pairs) {
                wrong += check_pairs(radix, run);
                filled = 0;
            }
            if (rest == EDGE) {
                rest = run->low - EDGE - 2U;
            }
        }
    }
    CHECK(wrong + check_pairs(radix, run) == 0);
}

int main(void)
{
    const struct pqkem_ntruprime_code *codes[] = {&pqkem_ntruprime_full, &pqkem_ntruprime_rounded};
    FOR_EACH_SLOT (slot) {
        const struct pqkem_call *call = test_call(ANY_SET, slot);
        for (size_t code = 0; code < COUNT(codes); code++) {
            for (unsigned i = 0; i < codes[code]->count; i++) {
                test_context("slot %u, code %u, run %u", slot, (unsigned)code, i);
                check_run(NTRUP_KERNELS(call, radix), codes[code]->runs + i);
            }
        }
    }
    return test_result();
}
