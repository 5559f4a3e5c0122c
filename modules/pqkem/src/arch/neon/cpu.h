/* The bits that pqkem_cpu_features adds on AArch64. */
#ifndef PQKEM_ARCH_NEON_CPU_H
#define PQKEM_ARCH_NEON_CPU_H

#define PQKEM_CPU_AES (1U << 8)
#define PQKEM_CPU_SHA256 (1U << 9)
#define PQKEM_CPU_SHA512 (1U << 10)
#define PQKEM_CPU_SHA3 (1U << 11)

/* A shifted operand sends an instruction to the core's one slow pipeline: Cortex-A57 and A72. */
#define PQKEM_CPU_SLOW_SHIFTS (1U << 12)
/* The SHA-3 instructions outrun scalar code by far: Apple's cores. */
#define PQKEM_CPU_FAST_SHA3 (1U << 13)
/* Vector code gains nothing beside scalar code: the little, in-order cores. */
#define PQKEM_CPU_IN_ORDER (1U << 14)

/* Those three only choose between kernels, so they are safe on any CPU. */
#define PQKEM_CPU_TUNING (PQKEM_CPU_SLOW_SHIFTS | PQKEM_CPU_FAST_SHA3 | PQKEM_CPU_IN_ORDER)

#endif
