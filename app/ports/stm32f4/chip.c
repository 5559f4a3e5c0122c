#include "chip.h"

#define CPUID CHIP_REGISTER(0xE000ED00U)
#define DEMCR CHIP_REGISTER(0xE000EDFCU)
#define DWT_CTRL CHIP_REGISTER(0xE0001000U)
#define DWT_CYCCNT CHIP_REGISTER(0xE0001004U)

#define DEMCR_TRCENA (1U << 24)
#define DWT_CYCCNTENA 1U
#define PLL_FROM_HSE (1U << 22)

#define CHECK_LOOPS 10000U

uint32_t bench_port_counter(void)
{
    return DWT_CYCCNT;
}

/* Times a loop of two instructions and three cycles a turn, across the counter's wrap. */
const char *bench_port_start_counter(void)
{
    DEMCR |= DEMCR_TRCENA;
    DWT_CTRL |= DWT_CYCCNTENA;
    const unsigned key = bench_port_mask();
    DWT_CYCCNT = 0U - CHECK_LOOPS;
    uint32_t left = CHECK_LOOPS;
    const uint32_t start = bench_port_counter();
    __asm__ volatile(".balign 8\n1: subs %0, #1\nbne 1b" : "+l"(left) : : "cc", "memory");
    const uint32_t count = bench_port_counter() - start;
    bench_port_unmask(key);

    const uint32_t tenths = (count + CHECK_LOOPS / 20) / (CHECK_LOOPS / 10);
    if (tenths >= 30 && tenths <= 90) { /* wait states add some if the flash's cache is off */
        return CPUID ? "cycles" : "modelled-cycles"; /* the cycle model has no CPUID */
    }
    return tenths == 20 ? "instructions" : "broken";
}

static uint32_t read_clock(uint32_t hse_hz)
{
    static const uint8_t ahb_shift[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 6, 7, 8, 9};
    const uint32_t cfgr = CHIP_RCC_CFGR;
    uint32_t hz = CHIP_CLOCK_SOURCE(cfgr) == CHIP_SOURCE_HSE ? hse_hz : CHIP_HSI_HZ;
    if (CHIP_CLOCK_SOURCE(cfgr) == CHIP_SOURCE_PLL) {
        const uint32_t pll = CHIP_RCC_PLLCFGR;
        const uint32_t m = pll & 63;
        const uint32_t n = (pll >> 6) & 511;
        const uint32_t p = 2 * (((pll >> 16) & 3) + 1);
        hz = m ? (pll & PLL_FROM_HSE ? hse_hz : CHIP_HSI_HZ) / m * n / p : 0;
    }
    return hz >> ahb_shift[(cfgr >> 4) & 15];
}

void bench_chip_describe(struct bench_platform *platform, uint32_t hse_hz)
{
#ifdef __ARM_FP
    platform->cpu = "Cortex-M4F";
#else
    platform->cpu = "Cortex-M4";
#endif
    platform->clock_hz = read_clock(hse_hz);
    platform->wait_states = CHIP_FLASH_ACR & 15;
}
