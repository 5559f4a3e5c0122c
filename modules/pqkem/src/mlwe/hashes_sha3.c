#include "mlwe/sources.h"

const struct pqkem_mlwe_hashes pqkem_mlwe_sha3 = {.digest = pqkem_job_wait};
