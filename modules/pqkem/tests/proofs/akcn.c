#include "arch/portable/mlwe/akcn.c"
#include "proof.h"

void proof_to_message(void)
{
    uint8_t message[32];
    int16_t w[PQKEM_MLWE_PART];
    int16_t v[PQKEM_MLWE_PART];
    to_message(message, w, v, (unsigned)any_in(3, 5), (uint32_t)nondet_int());
}
