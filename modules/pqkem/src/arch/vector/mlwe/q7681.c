#include "arch/vector/mlwe/tables7681.h"

#include "arch/vector/mlwe/ring.h"

const struct pqkem_mlwe_ring pqkem_mlwe_q7681_vector = RING_KERNELS;
const struct pqkem_mlwe_akcn pqkem_mlwe_akcn_q7681_vector = {akcn_to_message};
