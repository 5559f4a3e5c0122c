/* Each backend's arithmetic kernels against the portable ones, at the limits of their ranges. */
#include "reference.h"

#define SIZE (2 * NTRUP_SPECTRUM)

/* Inputs, and the same memory after a portable kernel and after its twin. */
static ALIGNED int16_t in[SIZE], other[SIZE], want[SIZE], got[SIZE];

static void given(int bound, int other_bound, unsigned pattern)
{
    fill(in, SIZE, bound, pattern % PATTERNS);
    fill(other, SIZE, other_bound, pattern / PATTERNS);
    memcpy(want, in, sizeof in);
    memcpy(got, in, sizeof in);
}

/* Entries that the portable kernel wrote must be congruent and bounded, and the others intact. */
static void expect(const char *kernel, size_t count, int bound)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        wrong += (got[i] - want[i]) % NTRUP_Q != 0 || (want[i] != in[i] && abs(got[i]) > bound);
    }
    test_context("%s: %u wrong", kernel, (unsigned)wrong);
    CHECK(wrong == 0);
}

static void test_ring(const struct pqkem_ntruprime_ring *twin, unsigned pattern)
{
    const struct pqkem_ntruprime_ring *portable = &pqkem_ntruprime_ring_portable;
    given(0, NTRUP_HALF_Q, pattern);
    memset(other + NTRUP_P, 0, (NTRUP_POLY - NTRUP_P) * sizeof *other);
    portable->columns(want, other);
    twin->columns(got, other);
    expect("columns", SIZE, NTRUP_COLUMN_BOUND);

    given(NTRUP_COLUMN_BOUND, 0, pattern);
    portable->rows(want, NTRUP_ROWS);
    twin->rows(got, NTRUP_ROWS);
    expect("rows", SIZE, NTRUP_SPECTRUM_BOUND);

    given(NTRUP_SPECTRUM_BOUND, NTRUP_SPECTRUM_BOUND, pattern);
    portable->products(want, want, other);
    twin->products(got, pattern & 1 ? got : other, pattern & 1 ? other : got);
    expect("products", SIZE, NTRUP_PRODUCT_BOUND);

    given(NTRUP_PRODUCT_BOUND, 0, pattern);
    portable->rows_inverse(want, NTRUP_ROWS);
    twin->rows_inverse(got, NTRUP_ROWS);
    expect("rows_inverse", SIZE, NTRUP_RETURN_BOUND);

    given(NTRUP_RETURN_BOUND, 0, pattern);
    portable->columns_inverse(want, want + NTRUP_SPECTRUM);
    twin->columns_inverse(got, got + NTRUP_SPECTRUM);
    expect("columns_inverse", 1440, NTRUP_WIDE_BOUND);
    expect("columns_inverse, top", 2 * NTRUP_P - 1, 2 * NTRUP_WIDE_BOUND);

    given(INT16_MAX / 3, 0, pattern);
    portable->fold(want, NTRUP_POLY);
    twin->fold(got, NTRUP_POLY);
    expect("fold", NTRUP_P, NTRUP_HALF_Q);
}

#ifdef PQKEM_ENABLE_SNTRUP761
static void test_divsteps(const struct pqkem_ntruprime_divsteps *twin, unsigned pattern)
{
    const struct pqkem_ntruprime_divsteps *portable = &pqkem_ntruprime_divsteps_portable;
    const size_t length = 2 + pattern * 3 % (NTRUP_JUMP - 1);
    const uint32_t swap = 0U - (pattern & 1);
    given(NTRUP_DIVSTEP_BOUND, NTRUP_DIVSTEP_BOUND, pattern);
    for (size_t row = 2; row < 4; row++) {
        memset(in + row * NTRUP_JUMP + length - 1, 0, (NTRUP_JUMP - length + 1) * sizeof *in);
    }
    portable->step(memcpy(want, in, sizeof in), length, other[0], other[17], swap);
    twin->step(memcpy(got, in, sizeof in), length, other[0], other[17], swap);
    expect("step", SIZE, NTRUP_DIVSTEP_BOUND);

    given(0, NTRUP_DIVSTEP_BOUND, pattern);
    portable->split(want, other);
    twin->split(got, other);
    expect("split", SIZE, NTRUP_COLUMN_BOUND);

    given(NTRUP_SPECTRUM_BOUND, NTRUP_DIVSTEP_BOUND, pattern);
    portable->transition(want, other);
    twin->transition(got, other);
    expect("transition", SIZE, NTRUP_PRODUCT_BOUND);

    given(NTRUP_SPECTRUM_BOUND, 0, pattern);
    portable->reduce(want, 8);
    twin->reduce(got, 8);
    expect("reduce", SIZE, NTRUP_DIVSTEP_BOUND);

    given(0, NTRUP_RETURN_BOUND, pattern);
    portable->join(want, other);
    twin->join(got, other);
    expect("join", SIZE, NTRUP_DIVSTEP_BOUND);
}
#endif

int main(void)
{
    FOR_EACH_SLOT (slot) {
        for (unsigned pattern = 0; pattern < PATTERNS * PATTERNS; pattern++) {
            const struct pqkem_call *call = test_call(ANY_SET, slot);
            test_ring(NTRUP_KERNELS(call, ring), pattern);
#ifdef PQKEM_ENABLE_SNTRUP761
            test_divsteps(NTRUP_KERNELS(call, divsteps), pattern);
#endif
        }
    }
    return test_result();
}
