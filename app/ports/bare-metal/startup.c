/* The vector table, the way to main, and the fault handler. */
#include <string.h>

#include "stm32f4/chip.h"

#define CPACR CHIP_REGISTER(0xE000ED88U)
#define CPACR_FPU (15U << 20)

/* Words of the frame that an exception pushes. */
#define FRAME_LR 5
#define FRAME_PC 6

/* From stm32f407.ld. */
extern uint8_t bench_data_load[], bench_data_start[], bench_data_end[];
extern uint8_t bench_bss_start[], bench_bss_end[];
extern uint32_t bench_stack_limit[], bench_stack_top[];

int main(void);

void bench_reset(void)
{
#ifdef __ARM_FP
    CPACR |= CPACR_FPU;
    __asm__ volatile("dsb\nisb" : : : "memory");
#endif
    memcpy(bench_data_start, bench_data_load,
           (uintptr_t)bench_data_end - (uintptr_t)bench_data_start);
    memset(bench_bss_start, 0, (uintptr_t)bench_bss_end - (uintptr_t)bench_bss_start);
    main();
}

__attribute__((used)) static void report_fault(const uint32_t *frame)
{
    const bool pushed = (uintptr_t)frame >= (uintptr_t)bench_stack_limit &&
                        (uintptr_t)&frame[FRAME_PC] < (uintptr_t)bench_stack_top;
    bench_report_fault(pushed ? frame[FRAME_PC] : 0, pushed ? frame[FRAME_LR] : 0, CHIP_CFSR);
    for (;;) {
    }
}

/* The stack may be what failed, so the report runs on one of its own. */
__attribute__((naked)) static void fault(void)
{
    __asm__ volatile("mov r0, sp\n"
                     "movw r1, #:lower16:bench_fault_stack_top\n"
                     "movt r1, #:upper16:bench_fault_stack_top\n"
                     "mov sp, r1\n"
                     "b report_fault");
}

__attribute__((used, section(".vectors"))) static const struct {
    uint32_t *stack;
    void (*reset)(void);
    void (*faults[5])(void); /* NMI, hard, memory, bus and usage */
} vectors = {bench_stack_top, bench_reset, {fault, fault, fault, fault, fault}};
