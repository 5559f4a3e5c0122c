/* Rejection sampling, 32 fields at a time, with the compress instruction, for the tables
 * included before this file. */
#ifndef PQKEM_ARCH_AVX512_MLWE_UNIFORM_H
#define PQKEM_ARCH_AVX512_MLWE_UNIFORM_H

#include "arch/avx512/codec/fields.h"

/* Appends those of the first `lanes` fields that are below q, as far as there is room. */
VEC_INLINE size_t keep(int16_t *out, size_t room, vec bytes, __mmask32 lanes)
{
    const vec fields = v16_low_bits(fields_spread(bytes, BITS), BITS);
    const __mmask32 good = _mm512_mask_cmplt_epi16_mask(lanes, fields, v16_set(Q));
    const size_t found = (size_t)__builtin_popcount(good);
    const size_t kept = found < room ? found : room;
    /* Merging into `fields` avoids a false dependency that the zeroing form has on Zen cores. */
    _mm512_mask_storeu_epi16(out, _bzhi_u32(~0U, (unsigned)kept),
                             _mm512_mask_compress_epi16(fields, good, fields));
    return kept;
}

/* Whole loads stay within the slack that is readable past the input. */
static size_t uniform(int16_t *out, size_t need, const uint8_t *in, size_t groups)
{
    size_t kept = 0;
    for (; groups >= 4; groups -= 4, in += (ptrdiff_t)4 * BITS) {
        kept += keep(out + kept, need - kept, vec_load(in), ~0U);
    }
    if (groups > 0) {
        const vec bytes = _mm512_maskz_loadu_epi8(first_bytes(groups * BITS), in);
        kept += keep(out + kept, need - kept, bytes, _bzhi_u32(~0U, 8 * (unsigned)groups));
    }
    return kept;
}

#endif
