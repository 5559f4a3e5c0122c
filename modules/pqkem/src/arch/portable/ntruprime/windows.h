/* The lane-wise kernels of group ntruprime_divsteps, over the same operations as transforms.h. */
#ifndef PQKEM_ARCH_PORTABLE_NTRUPRIME_WINDOWS_H
#define PQKEM_ARCH_PORTABLE_NTRUPRIME_WINDOWS_H

#define HALF_WINDOW (NTRUP_WINDOW / 2)

/* Odd blocks of the second row are negated, which makes it cyclic like the first. */
static void split(int16_t *spectrum, const int16_t *window)
{
    EACH_COLUMN
    for (size_t i = 0; i < HALF_WINDOW; i += LANE_WIDTH) {
        lane a = lane_load(window + i);
        lane b = lane_load(window + HALF_WINDOW + i);
        lane_store(spectrum + i, lane_add(a, b));
        lane_store(spectrum + NTRUP_ROW + i, i & NTRUP_BLOCK ? lane_sub(b, a) : lane_sub(a, b));
    }
}

static void reduce(int16_t *spectrum, size_t rows)
{
    for (size_t i = 0; i < rows * NTRUP_ROW; i += LANE_WIDTH) {
        lane_store(spectrum + i, lane_reduce(lane_load(spectrum + i)));
    }
}

static void join(int16_t *out, const int16_t *spectrum)
{
    EACH_COLUMN
    for (size_t i = 0; i < HALF_WINDOW; i += LANE_WIDTH) {
        lane a = lane_load(spectrum + i);
        lane b = lane_load(spectrum + NTRUP_ROW + i);
        if (i & NTRUP_BLOCK) {
            b = lane_sub(LANE_ZERO, b);
        }
        lane_store(out + HALF_WINDOW - NTRUP_JUMP + i, lane_reduce(lane_sub(a, b)));
        if (i >= NTRUP_JUMP) {
            lane_store(out + i - NTRUP_JUMP, lane_reduce(lane_add(a, b)));
        }
    }
}

#endif
