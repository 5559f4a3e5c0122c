/* The rounding kernels against their definitions, on every 16-bit value. */
#include "seam/lwr.h"
#include "test.h"

#define LENGTH 192

static ALIGNED int16_t values[LENGTH + 1];
static ALIGNED int16_t others[LENGTH];

/* An odd step visits every value, and gives neighbours unrelated carries. */
static unsigned input(unsigned index)
{
    return index * 40503U & 0xFFFF;
}

static void fill(unsigned start)
{
    for (unsigned i = 0; i <= LENGTH; i++) {
        values[i] = (int16_t)input(start + i);
    }
}

static void check_width(const struct pqkem_lwr_rounding *kernels, unsigned shift, unsigned start)
{
    unsigned offset = (unsigned)test_random_in(0, 0x7FFF);
    unsigned up = (unsigned)test_random_in(0, 14);
    unsigned sign = 1U << shift;
    unsigned wrong = 0;

    fill(start);
    kernels->round(values, LENGTH, offset, shift);
    for (unsigned i = 0; i < LENGTH; i++) {
        wrong |= ((unsigned)values[i] ^ (input(start + i) + offset) >> shift) & 0x7FFFU >> shift;
        others[i] = (int16_t)test_random_in(0, 0x7FFF >> up);
    }
    CHECK(wrong == 0 && values[LENGTH] == (int16_t)input(start + LENGTH));

    fill(start);
    kernels->round_difference(values, LENGTH, offset, shift, others, up);
    for (unsigned i = 0; i < LENGTH; i++) {
        unsigned sum = input(start + i) + offset - ((unsigned)others[i] << up);
        wrong |= ((unsigned)values[i] ^ sum >> shift) & 0x7FFFU >> shift;
    }
    CHECK(wrong == 0 && values[LENGTH] == (int16_t)input(start + LENGTH));

    fill(start);
    unsigned changed = 0;
    unsigned reported = kernels->sign_extend(values, LENGTH, shift + 1);
    for (unsigned i = 0; i < LENGTH; i++) {
        unsigned x = input(start + i);
        wrong |= values[i] != (int)(x & (sign - 1)) - (int)(x & sign);
        changed |= x ^ (uint16_t)values[i];
    }
    CHECK(reported == changed);
    CHECK(wrong == 0 && values[LENGTH] == (int16_t)input(start + LENGTH));
}

static void check_lone_change(const struct pqkem_lwr_rounding *kernels)
{
    for (unsigned at = 0; at < LENGTH; at++) {
        for (unsigned i = 0; i < LENGTH; i++) {
            values[i] = (int16_t)test_random_in(-8, 7);
        }
        values[at] = (int16_t)(values[at] ^ 16 << at % 11);
        CHECK(kernels->sign_extend(values, LENGTH, 4) == 16U << at % 11);
    }
}

int main(void)
{
    static const struct pqkem_lwr_rounding *const kernels[] = PQKEM_GROUP_LWR_ROUNDING;

    FOR_EACH_SLOT (slot) {
        test_context("slot %u", slot);
        check_lone_change(kernels[slot]);
        for (unsigned shift = 0; shift < 15; shift++) {
            test_context("slot %u, shift %u", slot, shift);
            for (unsigned start = 0; start < 0x10000; start += LENGTH) {
                check_width(kernels[slot], shift, start);
            }
        }
    }
    return test_result();
}
