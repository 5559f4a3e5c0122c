/* The firmware core as a Zephyr application, on the console's UART of an STM32F4. */
#include <zephyr/device.h>
#include <zephyr/drivers/entropy.h>
#include <zephyr/drivers/uart.h>
#include <zephyr/fatal.h>
#include <zephyr/kernel.h>

#include "stm32f4/chip.h"

/* The kernel moves the MPU's stack guard up by this much once a thread uses the FPU. */
#define GUARD_BYTES 128

static const struct device *const uart = DEVICE_DT_GET(DT_CHOSEN(zephyr_console));
static const struct device *const rng = DEVICE_DT_GET(DT_CHOSEN(zephyr_entropy));

int bench_port_read(bool wait)
{
    unsigned char byte;
    while (uart_poll_in(uart, &byte) != 0) {
        if (!wait) {
            return BENCH_NO_BYTE;
        }
    }
    return byte;
}

void bench_port_write(char byte)
{
    uart_poll_out(uart, (unsigned char)byte);
}

unsigned bench_port_mask(void)
{
    return irq_lock();
}

void bench_port_unmask(unsigned key)
{
    irq_unlock(key);
}

uint32_t *bench_port_stack_limit(void)
{
    return UINT_TO_POINTER(k_current_get()->stack_info.start + GUARD_BYTES);
}

int bench_port_entropy(void *unused, uint8_t *out, size_t len)
{
    ARG_UNUSED(unused);
    if (len > UINT16_MAX || !device_is_ready(rng)) {
        return -1;
    }
    /* This form polls, so it works while a measurement has interrupts masked. */
    return entropy_get_entropy_isr(rng, out, (uint16_t)len, ENTROPY_BUSYWAIT) == (int)len ? 0 : -1;
}

void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *frame)
{
    bench_report_fault(frame ? frame->basic.pc : 0, frame ? frame->basic.lr : 0, reason);
    k_fatal_halt(reason);
}

int main(void)
{
    struct uart_config config;
    if (uart_config_get(uart, &config) == 0) {
        config.baudrate = CONFIG_BENCH_BAUD;
        if (uart_configure(uart, &config) != 0) {
            k_panic();
        }
    }
    struct bench_platform platform = {.port = "zephyr", .board = CONFIG_BOARD, .echo = true};
    bench_chip_describe(&platform, DT_PROP(DT_NODELABEL(clk_hse), clock_frequency));
    bench_serve(&platform);
    return 0;
}
