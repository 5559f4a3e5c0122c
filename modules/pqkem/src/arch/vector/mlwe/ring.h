/* Every kernel of seam/mlwe.h, for the tables included before this file. Operands and products are
 * in the standard order; the tables give their ranges. */
#ifndef PQKEM_ARCH_VECTOR_MLWE_RING_H
#define PQKEM_ARCH_VECTOR_MLWE_RING_H

#include "arch/vector/mlwe/message.h"
#include "arch/vector/mlwe/product.h"
#include "arch/vector/mlwe/rounding.h"
#include "arch/vector/mlwe/transform.h"
#include "arch/vector/mlwe/uniform.h"

static size_t uniform(int16_t *out, size_t need, const uint8_t *in, size_t groups)
{
    return sample_uniform(out, need, in, groups, Q, BITS);
}

#define RING_KERNELS                                                                    \
    {                                                                                   \
        .ntt = ntt, .inverse = inverse, .times_x = times_x, .cache = cache, .dot = dot, \
        .normalise = normalise, .normalise_sum = normalise_sum, .in_range = in_range,   \
        .uniform = uniform, .compress = compress, .decompress = decompress,             \
        .add_message = add_message, .to_message = to_message,                           \
    }

#endif
