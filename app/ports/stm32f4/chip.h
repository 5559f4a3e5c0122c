/* What the Zephyr and bare-metal ports share: an STM32F4's counter and clock. */
#ifndef BENCH_STM32F4_CHIP_H
#define BENCH_STM32F4_CHIP_H

#include "port.h"

/* Addresses and bits are those of ST's RM0090 and the Armv7-M manual. */
#define CHIP_REGISTER(address) (*(volatile uint32_t *)(address)) /* NOLINT */

#define CHIP_RCC_CR CHIP_REGISTER(0x40023800U)
#define CHIP_RCC_PLLCFGR CHIP_REGISTER(0x40023804U)
#define CHIP_RCC_CFGR CHIP_REGISTER(0x40023808U)
#define CHIP_FLASH_ACR CHIP_REGISTER(0x40023C00U)
#define CHIP_CFSR CHIP_REGISTER(0xE000ED28U)

#define CHIP_HSI_HZ 16000000U
#define CHIP_CLOCK_SOURCE(cfgr) (((cfgr) >> 2) & 3)
#define CHIP_SOURCE_HSE 1U
#define CHIP_SOURCE_PLL 2U

/* Fills in the platform's CPU, and its clock and wait states from the chip's registers. `hse_hz` is
 * the board's external clock. */
void bench_chip_describe(struct bench_platform *platform, uint32_t hse_hz);

#endif
