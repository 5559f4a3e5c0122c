#include "arch/vector/mlwe/tables3329.h"

#include "arch/vector/mlwe/ring.h"

const struct pqkem_mlwe_ring pqkem_mlwe_q3329_vector = RING_KERNELS;
const struct pqkem_mlwe_akcn pqkem_mlwe_akcn_q3329_vector = {akcn_to_message};
