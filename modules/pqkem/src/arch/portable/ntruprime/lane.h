/* The lane operations of transforms.h, one coefficient at a time. */
#ifndef PQKEM_ARCH_PORTABLE_NTRUPRIME_LANE_H
#define PQKEM_ARCH_PORTABLE_NTRUPRIME_LANE_H

#include "ntruprime/scalar.h"

typedef int32_t lane;

#define LANE_WIDTH 1
#define LANE_ZERO 0
#define EACH_COLUMN
#define lane_load(p) ((lane)(p)[0])
#define lane_store(p, x) ((p)[0] = (int16_t)(x))
#define lane_add(a, b) ((a) + (b))
#define lane_sub(a, b) ((a) - (b))
#define lane_times4(x) ((x)*4)
#define lane_mul(x, w) ntrup_barrett(x, w, NTRUP_COMPANION(w))
#define lane_reduce(x) lane_mul(x, 1)
#define lane_trim(x) lane_reduce(x)
#define lane_centre(x) ntrup_centre(x)

#endif
