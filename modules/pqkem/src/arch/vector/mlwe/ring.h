/* Every kernel of seam/mlwe.h, for the tables included before this file. Operands and products are
 * in the standard order; the tables give their ranges. */
#ifndef PQKEM_ARCH_VECTOR_MLWE_RING_H
#define PQKEM_ARCH_VECTOR_MLWE_RING_H

#include "arch/vector/mlwe/rounding.h"
#include "arch/vector/mlwe/transform.h"

#ifdef __aarch64__
#include "arch/neon/mlwe/product.h"
#else
#include "arch/avx2/mlwe/product.h"
#endif

#if VEC_BYTES == 64
#include "arch/avx512/mlwe/uniform.h"
#include "generated/groups.h"

/* These run once in an operation, so the 256-bit code serves. */
static void add_message(int16_t *e, const uint8_t message[32])
{
    NARROW_RING.add_message(e, message);
}

static void to_message(uint8_t message[32], const int16_t *w, const int16_t *v)
{
    NARROW_RING.to_message(message, w, v);
}
#else
#include "arch/vector/mlwe/message.h"
#include "arch/vector/mlwe/uniform.h"
#endif

#define RING_KERNELS                                                                              \
    {                                                                                             \
        .ntt = ntt, .ntt_tiny = ntt_tiny, .tiny = TINY, .inverse = inverse, .times_x = times_x,   \
        .cache = cache, .dot = dot, .normalise = normalise, .normalise_sum = normalise_sum,       \
        .in_range = in_range, .uniform = uniform, .compress = compress, .decompress = decompress, \
        .add_message = add_message, .to_message = to_message,                                     \
    }

#endif
