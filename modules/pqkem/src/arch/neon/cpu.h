/* The bits that pqkem_cpu_features adds on AArch64. */
#ifndef PQKEM_ARCH_NEON_CPU_H
#define PQKEM_ARCH_NEON_CPU_H

#define PQKEM_CPU_AES (1U << 8)
#define PQKEM_CPU_SHA256 (1U << 9)
#define PQKEM_CPU_SHA512 (1U << 10)
#define PQKEM_CPU_SHA3 (1U << 11)

/* Bits that choose between kernels that any CPU runs. */
#define PQKEM_CPU_TUNING 0U

#endif
