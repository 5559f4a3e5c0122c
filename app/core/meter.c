#include "meter.h"

#include "port.h"

#define PAINT 0xA5C3E187U
#define CALIBRATION_RUNS 4

static uint32_t overhead;

/* The caller's stack pointer. */
__attribute__((noinline)) static uint32_t *stack_pointer(void)
{
    __asm__ volatile("");
    return __builtin_dwarf_cfa();
}

/* One copy of this code serves every call, so that its cost is the one that was calibrated. */
__attribute__((noinline, no_sanitize("address"))) struct bench_cost
bench_meter(void (*function)(void *arg), void *arg)
{
    __asm__("" : "+r"(function));
    const unsigned key = bench_port_mask();
    volatile uint32_t *const limit = bench_port_stack_limit();
    volatile uint32_t *const top = stack_pointer();
    for (volatile uint32_t *word = top; word > limit;) {
        *--word = PAINT;
    }

    const uint32_t start = bench_port_counter();
    function(arg);
    const uint32_t count = bench_port_counter() - start;

    const volatile uint32_t *deepest = limit;
    while (deepest < top && *deepest == PAINT) {
        deepest++;
    }
    bench_port_unmask(key);
    return (struct bench_cost){
        .count = count > overhead ? count - overhead : 0,
        .stack_bytes = (uint32_t)((size_t)(top - deepest) * sizeof *top),
    };
}

static void nothing(void *arg)
{
    (void)arg;
}

void bench_meter_calibrate(void)
{
    uint32_t least = UINT32_MAX;
    overhead = 0;
    for (int run = 0; run < CALIBRATION_RUNS; run++) {
        const uint32_t count = bench_meter(nothing, NULL).count;
        least = count < least ? count : least;
    }
    overhead = least;
}
