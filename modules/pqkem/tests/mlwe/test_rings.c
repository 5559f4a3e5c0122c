/* Each backend's Module-LWE kernels, against the portable ones and against the definitions. */
#include <string.h>

#include "seam/mlwe.h"
#include "test.h"

#define PART PQKEM_MLWE_PART
#define ROUNDS 60

static const struct modulus {
    int q;
    unsigned bits;
    const struct pqkem_mlwe_ring *portable;
    const struct pqkem_mlwe_ring *ring[PQKEM_SLOTS];
    const struct pqkem_mlwe_akcn *akcn[PQKEM_SLOTS];
} moduli[] = {
    {3329, 12, &pqkem_mlwe_q3329_portable, PQKEM_GROUP_MLWE_Q3329, PQKEM_GROUP_MLWE_AKCN_Q3329},
    {7681, 13, &pqkem_mlwe_q7681_portable, PQKEM_GROUP_MLWE_Q7681, PQKEM_GROUP_MLWE_AKCN_Q7681},
    {12289, 14, &pqkem_mlwe_q12289_portable, PQKEM_GROUP_MLWE_Q12289, {NULL}},
};

static int residue(int32_t x, int32_t modulus)
{
    return (int)((x % modulus + modulus) % modulus);
}

static int compressed(int x, int q, unsigned d)
{
    return (int)((((int32_t)residue(x, q) << d) + q / 2) / q & ((1 << d) - 1));
}

/* By turns: all `high`, all `low`, the two at random, the two in runs, and anything between. */
static void fill(int16_t *p, size_t count, int low, int high, unsigned round)
{
    for (size_t i = 0; i < count; i++) {
        const bool top[] = {true, false, test_random() >> 31, i >> round / 5 % 8 & 1};
        p[i] = (int16_t)(round % 5 == 4 ? test_random_in(low, high) : top[round % 5] ? high : low);
    }
}

enum origin { STANDARD, NOISE, COMPRESSED, ORIGINS };

static void fill_input(int16_t *p, const struct modulus *m, enum origin origin, unsigned round)
{
    /* Centred or not, 1023 and 1024 or 0 and 2047 are the extremes of 11-bit values. */
    const int ranges[][2] = {{0, (1 << m->bits) - 1}, {-12, 12}, {0, 2047}, {1023, 1024}};
    const int *range = ranges[origin + (origin == COMPRESSED && round % 2)];
    fill(p, 4 * PART, range[0], range[1], round);
}

static void to_operand(const struct pqkem_mlwe_ring *ring, int16_t *p, enum origin origin)
{
    if (origin == COMPRESSED) {
        ring->decompress(p, 11);
    }
    if (origin != STANDARD) {
        ring->ntt(p);
    } else if (ring->arrange != NULL) {
        ring->arrange(p);
    }
}

/* The three things that can be seen of a product and its operands, each below q. */
static void multiply(int16_t out[3][PART], const struct pqkem_mlwe_ring *ring, int q,
                     int16_t inputs[2][4 * PART], const enum origin origins[2], unsigned terms)
{
    static ALIGNED int16_t a[4 * PART];
    static ALIGNED int16_t b[8 * PART];
    memcpy(a, inputs[0], sizeof a);
    memcpy(b, inputs[1], sizeof a);
    for (size_t at = 0; at < (size_t)terms * PART; at += PART) {
        to_operand(ring, a + at, origins[0]);
        to_operand(ring, b + at, origins[1]);
    }
    ring->times_x(b + PART);
    ring->normalise(out[0], b + PART);
    if (ring->cache != NULL) {
        ring->cache(b, terms);
    }
    ring->dot(out[1], a, b, terms);
    ring->normalise_sum(out[1], a);
    ring->dot(a, a, b, terms);
    ring->inverse(a);
    for (size_t i = 0; i < PART; i++) {
        CHECK(a[i] >= -2 * q && a[i] <= 2 * q);
        out[2][i] = (int16_t)residue(a[i], q);
    }
}

static void test_products(const struct modulus *m, const struct pqkem_mlwe_ring *ring)
{
    static int16_t inputs[2][4 * PART];
    static ALIGNED int16_t got[3][PART];
    static ALIGNED int16_t expected[3][PART];
    for (unsigned round = 0; round < ROUNDS * ORIGINS * ORIGINS; round++) {
        const enum origin origins[2] = {round / ROUNDS % ORIGINS, round / ROUNDS / ORIGINS};
        if (m->q == 12289 && origins[0] == STANDARD && origins[1] == STANDARD) {
            continue; /* no set multiplies these, and their sums would pass 32 bits */
        }
        fill_input(inputs[0], m, origins[0], round);
        fill_input(inputs[1], m, origins[1], round + round / 30);
        multiply(got, ring, m->q, inputs, origins, 2 + round % 3);
        multiply(expected, m->portable, m->q, inputs, origins, 2 + round % 3);
        CHECK(memcmp(got, expected, sizeof got) == 0);
    }
}

static bool bit(const uint8_t *bytes, size_t i)
{
    return bytes[i / 8] >> i % 8 & 1;
}

/* Every value that `inverse` may give goes through compression and both decryption rules. */
static void test_rounding(const struct modulus *m, unsigned slot, unsigned d)
{
    const struct pqkem_mlwe_ring *ring = m->ring[slot];
    const int q = m->q;
    const int g = 1 << d;
    static ALIGNED int16_t w[PART], p[PART], e[PART], small[PART], v[PART];
    for (int first = -2 * q, round = 0; first <= 2 * q; first += PART, round++) {
        uint8_t rounded[32];
        uint8_t akcn[32];
        for (int i = 0; i < PART; i++) {
            p[i] = w[i] = (int16_t)(first + i < 2 * q ? first + i : 2 * q);
            v[i] = small[i] = (int16_t)((round * PART + i + round) % g);
        }
        fill(e, PART, -(q + 1) / 2 - 12, (q + 1) / 2 + 12, (unsigned)round);
        ring->compress(p, e, d);
        ring->decompress(v, d);
        ring->to_message(rounded, w, v);
        const bool has_akcn = m->akcn[slot] != NULL && d <= 5;
        if (has_akcn) {
            m->akcn[slot]->to_message(akcn, w, small, d);
        }
        bool right = true;
        for (size_t i = 0; i < PART; i++) {
            const int wide = (int)(((int32_t)small[i] * q + g / 2) >> d);
            const int32_t phase = residue((int32_t)small[i] * q - (int32_t)w[i] * g, g * q);
            right &= (p[i] & (g - 1)) == compressed(w[i] + e[i], q, d);
            right &= v[i] == wide || v[i] == wide - q;
            right &= bit(rounded, i) == compressed(wide - w[i], q, 1);
            right &= !has_akcn || bit(akcn, i) == (phase >= g * q / 4 && phase < 3 * g * q / 4);
        }
        CHECK(right);
    }
}

static void test_message_and_range(const struct modulus *m, const struct pqkem_mlwe_ring *ring)
{
    static ALIGNED int16_t p[PART], before[PART];
    uint8_t message[33];
    test_random_bytes(message, sizeof message);
    fill(before, PART, -12, 12, 4);
    memcpy(p, before, sizeof p);
    ring->add_message(p, message + 1);
    for (size_t i = 0; i < PART; i++) {
        CHECK(p[i] == before[i] + bit(message + 1, i) * (m->q + 1) / 2);
    }
    for (size_t i = 0; i < PART; i++) {
        fill(p, PART, 0, m->q - 1, (unsigned)i);
        CHECK(ring->in_range(p));
        p[i] = (int16_t)(i % 2 ? m->q : (1 << m->bits) - 1);
        CHECK(!ring->in_range(p));
    }
}

static void test_uniform(const struct modulus *m, const struct pqkem_mlwe_ring *ring)
{
    enum { GROUPS = 45, GUARD = 0x7A7A };
    static uint8_t in[1 + GROUPS * 14 + 32];
    static int16_t got[2 * PART + 64], expected[2 * PART];
    for (unsigned round = 0; round < 10 * ROUNDS; round++) {
        const size_t groups = round % (GROUPS + 1);
        const size_t need = (size_t)test_random_in(0, round % 2 ? 2 * PART : 40);
        /* Random bytes, then bytes that are all kept, then bytes that are all refused. */
        test_random_bytes(in, sizeof in);
        memset(in, round % 7 ? 0 : 0xFF, round % 7 < 2 ? sizeof in : 0);
        fill(got, COUNT(got), GUARD, GUARD, 0);
        const size_t kept = ring->uniform(got + 1, need, in + 1, groups);
        CHECK(kept == m->portable->uniform(expected, need, in + 1, groups));
        CHECK(memcmp(got + 1, expected, kept * sizeof *got) == 0);
        for (size_t i = 1 + need; i < COUNT(got); i++) {
            CHECK(got[i] == GUARD && got[0] == GUARD);
        }
    }
}

int main(void)
{
    for (const struct modulus *m = moduli; m < moduli + COUNT(moduli); m++) {
        FOR_EACH_SLOT (slot) {
            test_context("q = %d on %s", m->q, pqkem_backend_name(test_backend(slot)));
            if (m->ring[slot] != m->portable) {
                test_products(m, m->ring[slot]);
                test_uniform(m, m->ring[slot]);
            }
            test_message_and_range(m, m->ring[slot]);
            for (unsigned d = 3; d <= 11; d++) {
                test_rounding(m, slot, d);
            }
        }
    }
    return test_result();
}
