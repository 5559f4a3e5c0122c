#define VEC_BYTES 64
#define NARROW_RING pqkem_mlwe_q12289_vector
#include "arch/avx512/mlwe/tables12289.h"

#include "arch/vector/mlwe/ring.h"

const struct pqkem_mlwe_ring pqkem_mlwe_q12289_avx512 = RING_KERNELS;
