/* Multiplication modulo 3: three levels of Karatsuba's method over the kernels of trits.S. */
#include "seam/ntruprime.h"

#define WORDS (NTRUP_POLY / 4)
#define LEAF_WORDS 24
#define BYTES(value) ((value)*0x01010101U)

void pqkem_m4_ntruprime_trits_multiply(uint32_t *out, const uint32_t *a, const uint32_t *b);
void pqkem_m4_ntruprime_trits_subtract(uint32_t *out, const uint32_t *a, const uint32_t *b,
                                       size_t words);
void pqkem_m4_ntruprime_trits_combine(uint32_t *out, const uint32_t *middle, size_t words);

/* `spare` has room for 2 * words words. */
static void karatsuba(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t words,
                      uint32_t *spare)
{
    if (words == LEAF_WORDS) {
        pqkem_m4_ntruprime_trits_multiply(out, a, b);
        return;
    }
    const size_t half = words / 2;
    pqkem_m4_ntruprime_trits_subtract(out, a, a + half, half);
    pqkem_m4_ntruprime_trits_subtract(out + half, b + half, b, half);
    karatsuba(spare, out, out + half, half, spare + words);
    karatsuba(out, a, b, half, spare + words);
    karatsuba(out + words, a + half, b + half, half, spare + words);
    pqkem_m4_ntruprime_trits_combine(out, spare, half);
}

/* Bytes up to 5, modulo 3. */
static inline uint32_t below_three(uint32_t x)
{
    const uint32_t over = (x + BYTES(5)) >> 3 & BYTES(1);
    return x - 3 * over;
}

static void multiply(uint8_t packed[NTRUP_PACKED], const int16_t *poly, const uint8_t *other,
                     uint32_t *scratch)
{
    uint32_t *a = scratch + NTRUP_PACKED / 4;
    uint32_t *b = a + WORDS;
    uint32_t *product = b + WORDS;
    const uint32_t *pairs = (const uint32_t *)poly;
    for (size_t i = 0; i < WORDS; i++) {
        /* The low two bits of -1 are 3, which must become 2. */
        const uint32_t bits = (pairs[2 * i] & 0x30003) | (pairs[2 * i + 1] & 0x30003) << 4;
        uint32_t x = (bits | bits >> 8) & 0x3333;
        x = (x | x << 12) & BYTES(3);
        a[i] = x ^ (x >> 1 & BYTES(1));
        x = other[i] | (uint32_t)other[i] << 12;
        b[i] = below_three(((x | x << 6) & BYTES(3)) + BYTES(2));
    }
    a[WORDS - 2] &= 0xFF;
    b[WORDS - 2] &= 0xFF;
    a[WORDS - 1] = b[WORDS - 1] = 0;
    karatsuba(product, a, b, WORDS, product + 2 * WORDS);

    /* x^761 = x + 1. Coefficient 760 does not fold onto the constant: twice more cancels it. */
    const uint32_t *high = product + (NTRUP_P - 1) / 4;
    product[0] += 2 * (high[0] & 0xFF);
    for (size_t i = 0; i < WORDS; i++) {
        uint32_t x = product[i] + high[i] + (high[i] >> 8 | high[i + 1] << 24) + BYTES(1);
        x -= 15 * (x >> 4 & BYTES(15)); /* at most 24 */
        x -= 3 * (x >> 2 & BYTES(7));   /* at most 8 */
        x -= 3 * (x >> 2 & BYTES(3));   /* at most 4 */
        packed[i] = (uint8_t)(below_three(x) * 0x01041040U >> 24);
    }
}

const struct pqkem_ntruprime_ternary pqkem_ntruprime_ternary_m4 = {multiply};
