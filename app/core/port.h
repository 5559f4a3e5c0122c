/* All that the firmware core asks of the system under it. */
#ifndef BENCH_PORT_H
#define BENCH_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <pqkem/config.h>

/* The core's only large memory. On an STM32F407 it leaves room for the stack in the 112 KB that
 * are fast. */
#ifndef BENCH_ARENA_BYTES
#define BENCH_ARENA_BYTES (sizeof(void *) > 4 ? 1024 * 1024 : 88 * 1024)
#endif

#define BENCH_NO_BYTE (-1)
#define BENCH_CLOSED (-2)

struct bench_platform {
    const char *port;
    const char *board;
    const char *cpu;
    uint32_t clock_hz; /* 0 if unknown, and then the wait states are unknown too */
    uint32_t wait_states;
    bool echo; /* whether a person's terminal needs what they type sent back */
};

/* Answers commands until the input closes. The port calls this once it is ready. */
void bench_serve(const struct bench_platform *description);

/* Reports a CPU fault. Safe to call from its handler. */
void bench_report_fault(uint32_t pc, uint32_t lr, uint32_t status);

/* The next byte of input, BENCH_CLOSED, or BENCH_NO_BYTE if none is there and `wait` is false. */
int bench_port_read(bool wait);
void bench_port_write(char byte);

/* Starts and checks the counter, and says what it counts: cycles, modelled-cycles, instructions or
 * ns; or else broken. A debugger that detaches may stop it, so each `identify` asks again. */
const char *bench_port_start_counter(void);

/* The counter, which may wrap. Read it exactly twice for each interval: the cycle model profiles
 * what lies between. */
uint32_t bench_port_counter(void);

/* Masks interrupts, and returns what bench_port_unmask needs to undo that. */
unsigned bench_port_mask(void);
void bench_port_unmask(unsigned key);

/* The lowest word that the core's stack may reach. */
uint32_t *bench_port_stack_limit(void);

/* A true random source, in the form of a pqkem_random_fn. */
int bench_port_entropy(void *unused, uint8_t *out, size_t len);

#endif
