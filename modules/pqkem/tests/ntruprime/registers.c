/* The Cortex-M4 kernels keep the callee-saved registers. The other backends are compiled C. */
#include "reference.h"

#ifdef PQKEM_HAS_M4
#include "arch/m4/ntruprime/kernels.h"

size_t changed_registers(void (*kernel)(void), const uintptr_t arguments[5]);
void careless_kernel(void);

static ALIGNED uint8_t buffers[3][2 * NTRUP_SPECTRUM];

#define CHANGED(kernel, ...) \
    changed_registers((void (*)(void))(kernel), (uintptr_t[5]){__VA_ARGS__})
#define KEEPS(kernel, ...) CHECK(CHANGED(pqkem_m4_ntruprime_##kernel, __VA_ARGS__) == 0)

void check_registers(void)
{
    const uintptr_t a = (uintptr_t)buffers[0];
    const uintptr_t b = (uintptr_t)buffers[1];
    const uintptr_t c = (uintptr_t)buffers[2];
    test_random_bytes(buffers, sizeof buffers);
    CHECK(CHANGED(careless_kernel, 0) == 2);
    KEEPS(columns, a, b);
    KEEPS(rows, a, NTRUP_ROWS);
    KEEPS(products, a, b, c);
    KEEPS(rows_inverse, a, NTRUP_ROWS);
    KEEPS(columns_inverse, a, b);
    KEEPS(fold, a, NTRUP_POLY);
    KEEPS(hop, a + 4, b, 100, 0);
    KEEPS(hop, a + 420, b, 100, 1);
    KEEPS(split, a, b);
    KEEPS(transition, a, b);
    KEEPS(join, a, b, c);
    KEEPS(step3, a, 0, 0, 0, 5);
    KEEPS(affine, a, 1, 1);
    KEEPS(third, a);
    KEEPS(mod3, a, 1);
    KEEPS(from_words, a);
    for (size_t i = 0; i < pqkem_ntruprime_full.count; i++) {
        KEEPS(merge, a, b, (uintptr_t)&pqkem_ntruprime_full.runs[i]);
        KEEPS(unmerge, a, b, (uintptr_t)&pqkem_ntruprime_full.runs[i]);
    }
    KEEPS(tag, a, 2, 1, 0);
    KEEPS(sort, a, b);
    KEEPS(trits_multiply, a, b, c);
    KEEPS(trits_subtract, a, b, c, 24);
    KEEPS(trits_combine, a, b, 24);
}
#endif
