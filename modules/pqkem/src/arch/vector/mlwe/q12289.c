#include "arch/vector/mlwe/tables12289.h"

#include "arch/vector/mlwe/ring.h"

const struct pqkem_mlwe_ring pqkem_mlwe_q12289_vector = RING_KERNELS;
