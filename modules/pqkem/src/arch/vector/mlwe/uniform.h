/* Rejection sampling: a table look-up moves the lanes that are below q to the front. */
#ifndef PQKEM_ARCH_VECTOR_MLWE_UNIFORM_H
#define PQKEM_ARCH_VECTOR_MLWE_UNIFORM_H

#include "arch/vector/codec/fields.h"

/* For each mask of eight lanes, the v8_lookup indices that gather them. */
extern const uint16_t pqkem_gather_lanes[256 * 8];

/* For each half of a comparison's result: a bit for each lane that is set, and their number. */
struct tally {
    size_t mask[2];
    size_t count[2];
};

#ifdef __aarch64__
VEC_INLINE struct tally tally(vec good)
{
    /* Each lane adds its bit to the low byte of a sum, and one to the high byte. */
    const int16x8_t weights = {0x101, 0x102, 0x104, 0x108, 0x110, 0x120, 0x140, 0x180};
    const int16x8_t sums = vpaddq_s16(good.low & weights, good.high & weights);
    const int16x4_t folded = vget_low_s16(vpaddq_s16(sums, sums));
    const uint32_t both = vget_lane_u32((uint32x2_t)vpadd_s16(folded, folded), 0);
    return (struct tally){{both & 0xFF, both >> 16 & 0xFF}, {both >> 8 & 0xFF, both >> 24}};
}
#else
VEC_INLINE struct tally tally(vec good)
{
    const size_t both = (unsigned)_mm256_movemask_epi8(_mm256_packs_epi16(good, vec_zero()));
    const size_t low = both & 0xFF;
    const size_t high = both >> 16;
    return (struct tally){{low, high}, {(size_t)_mm_popcnt_u64(low), (size_t)_mm_popcnt_u64(high)}};
}
#endif

/* Appends the fields of two groups that are below q, or of the first alone, and returns the new
 * end. It may write 16 entries. */
VEC_INLINE int16_t *gather_pair(int16_t *out, const uint8_t *in, bool both, vec q, int bits)
{
    const vec fields = fields_load(in, 0, bits);
    const struct tally good = tally(v16_greater(q, fields));
    const vec indices = vec_load_halves(pqkem_gather_lanes + 8 * good.mask[0],
                                        pqkem_gather_lanes + 8 * good.mask[1]);
    int16_t *middle = out + good.count[0];
    __asm__("" : "+r"(middle)); /* or compilers form this sum twice */
    vec_store_halves(out, middle, v8_lookup(fields, indices));
    return both ? middle + good.count[1] : middle;
}

/* The same for any number of groups. As many pairs as a SHAKE128 block holds are unrolled. */
VEC_INLINE size_t gather(int16_t *out, const uint8_t *in, size_t groups, int q, int bits)
{
    const vec bound = v16_constant((int16_t)q);
    const size_t unrolled = 168 / 2 / (size_t)bits;
    int16_t *end = out;
    if (groups >= 2 * unrolled) {
        VEC_UNROLL
        for (size_t i = 0; i < unrolled; i++, in += (ptrdiff_t)2 * bits) {
            end = gather_pair(end, in, true, bound, bits);
        }
        groups -= 2 * unrolled;
    }
    for (; groups >= 2; groups -= 2, in += (ptrdiff_t)2 * bits) {
        end = gather_pair(end, in, true, bound, bits);
    }
    return (size_t)((groups > 0 ? gather_pair(end, in, false, bound, bits) : end) - out);
}

/* The kernel `uniform`. Near the end of a part it samples into a buffer and copies what is needed,
 * which takes fewer unpredictable branches than stopping in time. */
VEC_INLINE size_t sample_uniform(int16_t *out, size_t need, const uint8_t *in, size_t groups, int q,
                                 int bits)
{
    enum { BATCH = 14 };
    int16_t buffer[8 * BATCH];
    size_t kept = 0;
    while (groups > 0 && kept < need) {
        const size_t batch = groups < BATCH ? groups : BATCH;
        const size_t room = need - kept;
        int16_t *to = room >= 8 * (batch + batch % 2) ? out + kept : buffer;
        size_t count = gather(to, in, batch, q, bits);
        if (to == buffer) {
            count = count < room ? count : room;
            memcpy(out + kept, buffer, 2 * count);
        }
        kept += count;
        groups -= batch;
        in += batch * (size_t)bits;
    }
    return kept;
}

#endif
