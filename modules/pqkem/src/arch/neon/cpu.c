/* Run-time choice on AArch64, where NEON is always present. */
#include "seam/backend.h"

unsigned pqkem_cpu_features(void)
{
    return 3;
}
