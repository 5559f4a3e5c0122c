/* Rejection sampling: a table look-up moves the lanes that are below q to the front. */
#ifndef PQKEM_ARCH_VECTOR_MLWE_UNIFORM_H
#define PQKEM_ARCH_VECTOR_MLWE_UNIFORM_H

#include "arch/vector/codec/fields.h"

/* For each mask of eight lanes, the v8_lookup indices that gather them. */
extern const uint16_t pqkem_gather_lanes[256 * 8];

/* For each half of a comparison's result: where its indices start in the table, in bytes, and how
 * many bytes its lanes make. */
struct tally {
    size_t row[2];
    size_t bytes[2];
};

#ifdef __aarch64__
VEC_INLINE struct tally tally(vec good)
{
    /* Each lane adds its bit to the low byte of a sum, and its size to the high byte. */
    const int16x8_t weights = {0x201, 0x202, 0x204, 0x208, 0x210, 0x220, 0x240, 0x280};
    int16x8_t sums = vpaddq_s16(good.low & weights, good.high & weights);
    int16x4_t folded = vpadd_s16(vget_low_s16(sums), vget_high_s16(sums));
    const uint32_t both = vget_lane_u32((uint32x2_t)vpadd_s16(folded, folded), 0);
    return (struct tally){{(size_t)(both & 0xFF) << 4, both >> 12 & 0xFF0},
                          {both >> 8 & 0xFF, both >> 24}};
}
#else
VEC_INLINE struct tally tally(vec good)
{
    const unsigned mask = (unsigned)_mm256_movemask_epi8(_mm256_packs_epi16(good, good));
    return (struct tally){
        {mask >> 4 & 0xFF0, mask >> 20 & 0xFF0},
        {(size_t)__builtin_popcount(mask & 0xFFFF), (size_t)__builtin_popcount(mask >> 16)}};
}
#endif

/* Appends the fields of `groups` groups that are below q, and returns the new end. It may write as
 * much as an even number of groups holds. */
VEC_INLINE uint8_t *gather(uint8_t *out, const uint8_t *in, size_t groups, int q, int bits)
{
    const uint8_t *table = (const uint8_t *)pqkem_gather_lanes;
    size_t surplus = 0;
    for (const uint8_t *end = in + groups * (size_t)bits; in < end; in += (ptrdiff_t)2 * bits) {
        const vec fields = fields_load(in, 0, bits);
        const struct tally good = tally(v16_greater(v16_set((int16_t)q), fields));
        const vec indices = vec_load_halves(table + good.row[0], table + good.row[1]);
        vec_store_halves(out, out + good.bytes[0], v8_lookup(fields, indices));
        out += good.bytes[0] + good.bytes[1];
        surplus = good.bytes[1];
    }
    return groups % 2 == 1 ? out - surplus : out;
}

/* The kernel `uniform`. Near the end of a part it samples into a buffer and copies what is needed,
 * which takes fewer unpredictable branches than stopping in time. */
VEC_INLINE size_t sample_uniform(int16_t *out, size_t need, const uint8_t *in, size_t groups, int q,
                                 int bits)
{
    enum { BATCH = 16 };
    int16_t buffer[8 * BATCH];
    size_t kept = 0;
    while (groups > 0 && kept < need) {
        const size_t batch = groups < BATCH ? groups : BATCH;
        const size_t room = need - kept;
        int16_t *to = room >= 8 * (batch + batch % 2) ? out + kept : buffer;
        size_t count = (size_t)(gather((uint8_t *)to, in, batch, q, bits) - (uint8_t *)to) / 2;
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
