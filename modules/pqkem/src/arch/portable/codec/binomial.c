/* The centred binomial distribution: all the bit counts of a word are summed side by side. */
#include "seam/codec.h"

#define INLINE static inline __attribute__((always_inline))

/* The `bits` bits from bit `start` on, with whatever follows them in their last byte. */
INLINE uint32_t load(const uint8_t *in, unsigned start, unsigned bits)
{
    uint32_t word = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < (start % 8 + bits + 7) / 8; i++) {
        word |= (uint32_t)in[start / 8 + i] << 8 * i;
    }
    return word >> start % 8;
}

/* Makes `values` values from each word, so 2 * eta * values is at most 32, or 24 if it is not a
 * multiple of 8. Two words are a whole number of bytes. */
INLINE void sample(int16_t *out, const uint8_t *in, size_t count, unsigned eta, unsigned values)
{
    const unsigned bits = 2 * eta * values;
    const unsigned words = bits % 8 == 0 ? 1 : 2;
    const uint32_t field = (1U << eta) - 1;
    const uint32_t lowest = (0xFFFFFFFFU >> (32 - bits)) / field; /* bit 0 of each field */
    for (const int16_t *end = out + count; out != end; in += words * bits / 8) {
#pragma GCC unroll 2
        for (unsigned w = 0; w < words; w++) {
            const uint32_t word = load(in, w * bits, bits);
            uint32_t sums = 0;
#pragma GCC unroll 12
            for (unsigned i = 0; i < eta; i++) {
                sums += word >> i & lowest;
            }
#pragma GCC unroll 16
            for (unsigned i = 0; i < values; i++) {
                *out++ = (int16_t)((int)(sums >> 2 * i * eta & field) -
                                   (int)(sums >> (2 * i + 1) * eta & field));
            }
        }
    }
}

#define ETA(eta, values)                                                   \
    static void sample##eta(int16_t *out, const uint8_t *in, size_t count) \
    {                                                                      \
        sample(out, in, count, eta, values);                               \
    }

ETA(1, 8)
ETA(2, 8)
ETA(3, 4)
ETA(4, 4)
ETA(5, 2)
ETA(8, 2)
ETA(12, 1)

const struct pqkem_binomial pqkem_cbd1_portable = {sample1};
const struct pqkem_binomial pqkem_cbd2_portable = {sample2};
const struct pqkem_binomial pqkem_cbd3_portable = {sample3};
const struct pqkem_binomial pqkem_cbd4_portable = {sample4};
const struct pqkem_binomial pqkem_cbd5_portable = {sample5};
const struct pqkem_binomial pqkem_cbd8_portable = {sample8};
const struct pqkem_binomial pqkem_cbd12_portable = {sample12};
