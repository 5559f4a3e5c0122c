/* Run-time choice on AArch64 Linux, where NEON is always present. */
#include "arch/neon/cpu.h"

#include <stdint.h>
#include <sys/auxv.h>

#include "seam/backend.h"

/* Bit numbers of AT_HWCAP, some of which older C libraries do not name. */
enum { HAS_AES = 3, HAS_SHA256 = 6, HAS_ID_REGISTERS = 11, HAS_SHA3 = 17, HAS_SHA512 = 21 };

/* For the core that runs this. Linux answers the read of MIDR_EL1 on the program's behalf. */
static unsigned tuning(void)
{
    uint64_t id;
    __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
    const uint64_t maker = id >> 24 & 0xFF;
    const uint64_t part = id >> 4 & 0xFFF;
    if (maker == 'A' && (part == 0xD07 || part == 0xD08)) {
        return PQKEM_CPU_SLOW_SHIFTS;
    }
    return maker == 'a' ? PQKEM_CPU_FAST_SHA3 : 0;
}

unsigned pqkem_cpu_features(void)
{
    const unsigned long has = getauxval(AT_HWCAP);
    return 3 | (has >> HAS_AES & 1 ? PQKEM_CPU_AES : 0) |
           (has >> HAS_SHA256 & 1 ? PQKEM_CPU_SHA256 : 0) |
           (has >> HAS_SHA512 & 1 ? PQKEM_CPU_SHA512 : 0) |
           (has >> HAS_SHA3 & 1 ? PQKEM_CPU_SHA3 : 0) |
           (has >> HAS_ID_REGISTERS & 1 ? tuning() : 0);
}
