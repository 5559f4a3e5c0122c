/* The Arm hashing kernels keep the callee-saved registers, and x18. */
#include "arch/portable/hash/aes_parts.h"
#include "checks.h"

#if defined(PQKEM_HAS_M4) || defined(PQKEM_HAS_NEON)
size_t changed_registers(void (*kernel)(void), const uintptr_t arguments[5]);

static ALIGNED uint8_t first[2048];
static ALIGNED uint8_t second[2048];

/* Most kernels take two buffers and a count. */
#define CHANGED(kernel, a, b)                                                                  \
    __extension__({                                                                            \
        void kernel(void);                                                                     \
        changed_registers(kernel, (uintptr_t[5]){(uintptr_t)(a), (uintptr_t)(b), 10, 0, 252}); \
    })
#define KEEPS(kernel) (CHANGED(kernel, first, second) == 0)

void check_registers(void)
{
    test_random_bytes(first, sizeof first);
    test_random_bytes(second, sizeof second);
    CHECK(CHANGED(careless_kernel, first, second) == 2);
#ifdef PQKEM_HAS_M4
    const struct pqkem_aes_run run = {.keys = (const uint32_t *)first};
    CHECK(CHANGED(pqkem_aes_table_run_m4, &run, second) == 0);
    CHECK(KEEPS(pqkem_aes_sliced_stream_m4));
    CHECK(KEEPS(pqkem_keccak_permute_m4));
    CHECK(KEEPS(pqkem_keccak_absorb_m4));
    CHECK(KEEPS(pqkem_keccak_extract_m4));
    CHECK(KEEPS(pqkem_sha256_compress_m4));
    CHECK(KEEPS(pqkem_sha512_compress_m4));
#else
    const unsigned cpu = pqkem_cpu_features();
    for (unsigned wide = 0; wide < 2; wide++) {
        CHECK(CHANGED(pqkem_keccak_x1_lazy_neon, first, wide) == 0);
        CHECK(CHANGED(pqkem_keccak_x1_half_lazy_neon, first, wide) == 0);
    }
    CHECK(KEEPS(pqkem_keccak_x3_neon));
    CHECK(KEEPS(pqkem_keccak_x4_neon));
    CHECK(KEEPS(pqkem_sha512_hybrid_neon));
    CHECK(!(cpu & PQKEM_CPU_SHA3) || KEEPS(pqkem_keccak_x2_sha3_neon));
    CHECK(!(cpu & PQKEM_CPU_SHA3) || KEEPS(pqkem_keccak_x4_sha3_neon));
    CHECK(!(cpu & PQKEM_CPU_AES) || KEEPS(pqkem_aes_expand_neon));
    CHECK(!(cpu & PQKEM_CPU_AES) || KEEPS(pqkem_aes_stream_neon));
    CHECK(!(cpu & PQKEM_CPU_SHA256) || KEEPS(pqkem_sha256_instructions_neon));
    CHECK(!(cpu & PQKEM_CPU_SHA512) || KEEPS(pqkem_sha512_instructions_neon));
#endif
}
#endif
