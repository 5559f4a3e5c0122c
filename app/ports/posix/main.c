/* The firmware core as a program, with standard input and output for its UART. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for getentropy */

#include <poll.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "port.h"

#define STACK_WORDS (32 * 1024)
#define MOST_ENTROPY_BYTES 256

static uint32_t *stack_limit;

int bench_port_read(bool wait)
{
    static unsigned char buffer[4096];
    static ssize_t filled;
    static ssize_t next;
    if (next == filled) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        if (fflush(stdout) != 0) {
            return BENCH_CLOSED;
        }
        if (!wait && poll(&input, 1, 0) == 0) {
            return BENCH_NO_BYTE;
        }
        const ssize_t got = read(STDIN_FILENO, buffer, sizeof buffer);
        if (got <= 0) {
            return BENCH_CLOSED;
        }
        filled = got;
        next = 0;
    }
    return buffer[next++];
}

void bench_port_write(char byte)
{
    putchar_unlocked(byte);
}

const char *bench_port_start_counter(void)
{
    return "ns";
}

uint32_t bench_port_counter(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000000000U + (uint32_t)now.tv_nsec;
}

unsigned bench_port_mask(void)
{
    return 0;
}

void bench_port_unmask(unsigned key)
{
    (void)key;
}

uint32_t *bench_port_stack_limit(void)
{
    return stack_limit;
}

int bench_port_entropy(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
    for (size_t at = 0; at < len; at += MOST_ENTROPY_BYTES) {
        const size_t left = len - at;
        if (getentropy(out + at, left < MOST_ENTROPY_BYTES ? left : MOST_ENTROPY_BYTES) != 0) {
            return -1;
        }
    }
    return 0;
}

int main(void)
{
    struct utsname system;
    const struct bench_platform platform = {
        .port = "posix",
        .board = "none",
        .cpu = uname(&system) == 0 ? system.machine : "unknown",
    };
    stack_limit = (uint32_t *)__builtin_frame_address(0) - STACK_WORDS;
    bench_serve(&platform);
    return 0;
}
