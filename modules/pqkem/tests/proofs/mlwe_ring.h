/* The source of the ring whose modulus is VARIANT. */
#if VARIANT == 12289
#include "arch/portable/mlwe/ring_q12289.c"
#elif VARIANT == 7681
#include "arch/portable/mlwe/ring_q7681.c"
#else
#include "arch/portable/mlwe/ring_q3329.c"
#endif
#include "arch/portable/mlwe/tables.c"
#include "proof.h"
