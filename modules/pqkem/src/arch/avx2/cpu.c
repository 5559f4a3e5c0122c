/* Run-time choice on x86-64. Built without vector flags. */
#include "seam/backend.h"

unsigned pqkem_cpu_features(void)
{
    __builtin_cpu_init();
    const unsigned avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    const unsigned avx512 =
        avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
    return 1 | avx2 << 1 | avx512 << 2;
}
