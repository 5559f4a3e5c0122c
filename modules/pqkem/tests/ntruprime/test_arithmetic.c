/* Products against schoolbook multiplication, and inverses against their definition. */
/* Also built from: modules/pqkem/tests/ntruprime/weight.c */
#include "reference.h"

static ALIGNED int16_t a[NTRUP_POLY], b[NTRUP_WIDE], expected[NTRUP_POLY];
static ALIGNED struct pqkem_ntruprime_scratch scratch;

static void check_product(void)
{
    schoolbook(expected, a, b, NTRUP_Q);
    FOR_EACH_SLOT (slot) {
        struct pqkem_call *call = test_call(ANY_SET, slot);
        pqkem_ntruprime_transform(call, &scratch.kept, a);
        pqkem_ntruprime_transform(call, &scratch.spent, b);
        pqkem_ntruprime_multiply(call, &scratch, &scratch.kept, &scratch.spent, NTRUP_POLY);
        CHECK(memcmp(scratch.poly, expected, NTRUP_P * sizeof *a) == 0);
        pqkem_ntruprime_transform(call, &scratch.spent, b);
        pqkem_ntruprime_multiply(call, &scratch, &scratch.spent, &scratch.kept, 256);
        CHECK(memcmp(scratch.poly, expected, 256 * sizeof *a) == 0);
    }
}

static void test_products(void)
{
    for (unsigned i = 0; i < PATTERNS * PATTERNS; i++) {
        test_context("patterns %u and %u", i / PATTERNS, i % PATTERNS);
        fill(a, NTRUP_POLY, NTRUP_HALF_Q, i / PATTERNS);
        fill(b, NTRUP_POLY, i % 3 ? NTRUP_HALF_Q : 1, i % PATTERNS);
        check_product();
    }
    static const size_t edges[] = {0, 1, 79, 80, 81, 719, 720, 759, 760};
    for (size_t i = 0; i < COUNT(edges); i++) {
        test_context("times x^%u", (unsigned)edges[i]);
        memset(b, 0, sizeof b);
        b[edges[i]] = 1;
        check_product();
    }
}

/* Fields of 3 are among the inputs, as in a damaged key, and the padding is not clear. */
static void test_small_factors(void)
{
    static uint8_t packed[NTRUP_PACKED + 1];
    for (unsigned i = 0; i < 4 * PATTERNS; i++) {
        test_context("small pattern %u", i);
        const int times = i & 1 ? 3 : 1;
        fill(a, NTRUP_POLY, NTRUP_HALF_Q, i / 2 % PATTERNS);
        fill(b, NTRUP_POLY, 1, i / 4);
        memset(packed, 0, sizeof packed);
        for (size_t k = 0; k < NTRUP_POLY; k++) {
            const int coefficient = b[k] > 0 && i & 2 ? 2 : b[k];
            packed[1 + k / 4] |= (uint8_t)((coefficient + 1) << k % 4 * 2);
            b[k] = (int16_t)(coefficient * times);
        }
        schoolbook(expected, a, b, NTRUP_Q);
        FOR_EACH_SLOT (slot) {
            struct pqkem_call *call = test_call(ANY_SET, slot);
            pqkem_ntruprime_transform(call, &scratch.kept, a);
            pqkem_ntruprime_load_small(call, &scratch.spent, scratch.poly, packed + 1, times);
            pqkem_ntruprime_multiply(call, &scratch, &scratch.kept, &scratch.spent, NTRUP_POLY);
            CHECK(memcmp(scratch.poly, expected, NTRUP_P * sizeof *a) == 0);
        }
    }
}

#ifdef PQKEM_ENABLE_SNTRUP761
/* Fields of 3 are among the inputs, as in a damaged key. */
static void test_ternary_products(void)
{
    static ALIGNED uint8_t packed[NTRUP_PACKED + 1];
    for (unsigned i = 0; i < PATTERNS * PATTERNS; i++) {
        test_context("ternary patterns %u and %u", i / PATTERNS, i % PATTERNS);
        fill(a, NTRUP_POLY, i & 1 ? NTRUP_HALF_Q - 1 : 1, i / PATTERNS);
        fill(b, NTRUP_POLY, 1, i % PATTERNS);
        schoolbook(expected, a, b, 3);
        FOR_EACH_SLOT (slot) {
            struct pqkem_call *call = test_call(&pqkem_sntrup761, slot);
            memset(packed, 0, sizeof packed);
            for (size_t k = 0; k < NTRUP_POLY; k++) {
                packed[1 + k / 4] |= (uint8_t)((b[k] < 0 && i % 3 ? 3 : b[k] + 1) << k % 4 * 2);
            }
            memcpy(scratch.poly, a, sizeof a);
            pqkem_ntruprime_load_ternary(call, &scratch.kept, scratch.poly + NTRUP_POLY,
                                         packed + 1);
            pqkem_ntruprime_multiply3(call, packed, &scratch, &scratch.kept);
            for (size_t k = 0; k < NTRUP_POLY; k++) {
                CHECK((packed[k / 4] >> k % 4 * 2 & 3) == (k < NTRUP_P ? expected[k] + 1 : 0));
            }
        }
    }
}

static bool multiplies_to_one(int modulus)
{
    schoolbook(expected, a, b, modulus);
    int others = 0;
    for (size_t i = 1; i < NTRUP_P; i++) {
        others |= expected[i];
    }
    return expected[0] == 1 && others == 0;
}

/* Returns whether `a` has an inverse modulo 3, on which the backends must agree. */
static bool check_inverses(void)
{
    unsigned slots = 0;
    unsigned invertible = 0;
    FOR_EACH_SLOT (slot) {
        struct pqkem_call *call = test_call(&pqkem_sntrup761, slot);
        pqkem_ntruprime_invert(call, memcpy(b, a, sizeof a));
        CHECK(multiplies_to_one(NTRUP_Q));
        for (size_t i = 0; i < NTRUP_P; i++) {
            CHECK(abs(b[i]) <= NTRUP_HALF_Q);
            b[i] = (int16_t)centred(a[i], 3);
        }
        slots++;
        if (pqkem_ntruprime_invert3(call, b)) {
            invertible++;
            NTRUP_KERNELS(call, maps)->affine(b, 1, -1);
            CHECK(multiplies_to_one(3));
        }
    }
    CHECK(invertible == 0 || invertible == slots);
    return invertible > 0;
}

static void test_inverses(void)
{
    for (unsigned i = 0; i < 2 * PATTERNS; i++) {
        test_context("inverse of pattern %u", i);
        fill(a, NTRUP_POLY, i < PATTERNS ? 1 : NTRUP_HALF_Q - 1, i % PATTERNS);
        CHECK(check_inverses());
    }
    /* Sparse and short inputs take delta far from zero. */
    static const size_t degrees[] = {0, 1, 94, 95, 96, 380, 759, 760};
    for (size_t i = 0; i < 2 * COUNT(degrees); i++) {
        test_context("inverse of degree %u", (unsigned)degrees[i / 2]);
        memset(a, 0, sizeof a);
        fill(a, i % 2 * degrees[i / 2], 1, PATTERNS);
        a[degrees[i / 2]] = -1;
        CHECK(check_inverses());
    }
    test_context("a multiple of 3, and a factor of x^761 - x - 1 modulo 3");
    fill(a, NTRUP_POLY, 3, 4);
    CHECK(!check_inverses());
    static const int16_t factor[] = {1, 1, 0,  1,  1,  1,  -1, 1, -1, 1,
                                     0, 1, -1, -1, -1, -1, 1,  0, -1, -1};
    memcpy(memset(a, 0, sizeof a), factor, sizeof factor);
    CHECK(!check_inverses());
}
#endif

int main(void)
{
    test_products();
    test_small_factors();
#ifdef PQKEM_ENABLE_SNTRUP761
    test_ternary_products();
    test_inverses();
    FOR_EACH_SLOT (slot) {
        check_weight(slot);
    }
#endif
    return test_result();
}
