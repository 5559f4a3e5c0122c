/* Rejection sampling, 32 fields at a time, with the compress instruction. */
#ifndef PQKEM_ARCH_AVX512_MLWE_UNIFORM_H
#define PQKEM_ARCH_AVX512_MLWE_UNIFORM_H

#include "arch/avx512/codec/fields.h"

/* Appends those of the first `lanes` fields that are below q, as far as there is room. */
VEC_INLINE size_t keep(int16_t *out, size_t room, vec bytes, __mmask32 lanes, int q, int bits)
{
    const vec fields = v16_low_bits(fields_spread(bytes, bits), bits);
    const __mmask32 good = _mm512_mask_cmplt_epi16_mask(lanes, fields, v16_set((int16_t)q));
    const size_t found = (size_t)__builtin_popcount(good);
    const size_t kept = found < room ? found : room;
    /* Merging into `fields` avoids a false dependency that the zeroing form has on Zen cores. */
    _mm512_mask_storeu_epi16(out, _bzhi_u32(~0U, (unsigned)kept),
                             _mm512_mask_compress_epi16(fields, good, fields));
    return kept;
}

/* The kernel `uniform`. Whole loads stay within the 32 bytes that are readable past the input. */
VEC_INLINE size_t sample_uniform(int16_t *out, size_t need, const uint8_t *in, size_t groups, int q,
                                 int bits)
{
    size_t kept = 0;
    for (; groups >= 4; groups -= 4, in += (ptrdiff_t)4 * bits) {
        kept += keep(out + kept, need - kept, vec_load(in), ~0U, q, bits);
    }
    if (groups > 0) {
        const vec bytes = _mm512_maskz_loadu_epi8(first_bytes(groups * (size_t)bits), in);
        kept += keep(out + kept, need - kept, bytes, _bzhi_u32(~0U, 8 * (unsigned)groups), q, bits);
    }
    return kept;
}

#endif
