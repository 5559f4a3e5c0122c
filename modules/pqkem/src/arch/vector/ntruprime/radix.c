/* Sixteen pairs at a time. The last sixteen overlap the others, and are read before any is written.
 * Runs shorter than that go to the portable code; longer ones start at pair 0 and emit bytes. */
#include "arch/vector/vec_modular.h"
#include "arch/vector/vec_shuffle.h"
#include "generated/groups.h"
#include "seam/ntruprime.h"

struct pairs {
    vec part[2];
};

VEC_INLINE struct pairs load_pairs(const int16_t *values)
{
    return (struct pairs){
        {vec_load_halves(values, values + 16), vec_load_halves(values + 8, values + 24)}};
}

VEC_INLINE void merge_block(uint8_t *out, int16_t *values, struct pairs x, vec weights, int bytes)
{
    const vec a = v32_shl(v32_dot(x.part[0], weights), 16 - 8 * bytes);
    const vec b = v32_shl(v32_dot(x.part[1], weights), 16 - 8 * bytes);
    const vec low = v16_unzip_even(a, b);
    vec_store(values, v16_unzip_odd(a, b));
    if (bytes == 2) {
        vec_store(out, low);
    } else {
        const vec byte = v16_shr(low, 8);
        vec_store_halves(out, out, v64_interleave(v16_narrow_saturated_u(byte, byte)));
    }
}

VEC_INLINE void merge_run(uint8_t *out, int16_t *values, size_t last, int32_t low, int bytes)
{
    const vec weights = v32_set(low << 16 | 1);
    const struct pairs tail = load_pairs(values + 2 * last);
    for (size_t i = 0; i < last; i += VEC_LANES) {
        merge_block(out + i * bytes, values + i, load_pairs(values + 2 * i), weights, bytes);
    }
    merge_block(out + last * bytes, values + last, tail, weights, bytes);
}

static void merge(uint8_t *out, int16_t *values, const struct pqkem_ntruprime_run *run)
{
    if (run->pairs < VEC_LANES) {
        pqkem_ntruprime_radix_portable.merge(out, values, run);
    } else if (run->bytes == 2) {
        merge_run(out, values, run->pairs - VEC_LANES, run->low, 2);
    } else {
        merge_run(out, values, run->pairs - VEC_LANES, run->low, 1);
    }
}

VEC_INLINE void split_block(int16_t *values, const uint8_t *in, vec upper,
                            const struct pqkem_ntruprime_run *run, int bytes)
{
    const vec low = v16_set((int16_t)run->low);
    const vec lower = bytes == 2 ? vec_load(in) : v16_load_bytes_u(in);
    const vec top = vec_or(v16_shl(upper, 8 * bytes - run->before), v16_shr(lower, run->before));
    const vec merged = bytes == 2 ? lower : vec_or(v16_shl(upper, 8), lower);
    vec quotient = v16_shr(v16_mulhi_u(top, v16_set((int16_t)run->reciprocal)), run->after);
    vec rest = v16_sub(merged, v16_mul(quotient, low));
    quotient = v16_sub(quotient, v16_greater(rest, v16_set((int16_t)(run->low - 1))));
    quotient = v16_lower(quotient, v16_set((int16_t)run->high));
    rest = v16_lower(rest, low);
    vec_store_halves(values, values + 16, v16_zip_low(rest, quotient));
    vec_store_halves(values + 8, values + 24, v16_zip_high(rest, quotient));
}

VEC_INLINE void split_run(int16_t *values, const uint8_t *in, struct pqkem_ntruprime_run run,
                          int bytes)
{
    const size_t last = run.pairs - VEC_LANES;
    const vec tail = vec_load(values + last);
    for (size_t i = run.pairs & -(size_t)VEC_LANES; i > 0;) {
        i -= VEC_LANES;
        split_block(values + 2 * i, in + i * bytes, vec_load(values + i), &run, bytes);
    }
    split_block(values + 2 * last, in + last * bytes, tail, &run, bytes);
}

static void split(int16_t *values, const uint8_t *in, const struct pqkem_ntruprime_run *run)
{
    if (run->pairs < VEC_LANES) {
        pqkem_ntruprime_radix_portable.split(values, in, run);
    } else if (run->bytes == 2) {
        split_run(values, in, *run, 2);
    } else {
        split_run(values, in, *run, 1);
    }
}

const struct pqkem_ntruprime_radix pqkem_ntruprime_radix_vector = {merge, split};
