/* Measures one call. */
#ifndef BENCH_METER_H
#define BENCH_METER_H

#include <stdint.h>

struct bench_cost {
    uint32_t count; /* in the unit of the port's counter */
    uint32_t stack_bytes;
};

/* Finds the meter's own cost, which later counts leave out. */
void bench_meter_calibrate(void);

/* Runs function(arg) with interrupts masked. It must take fewer than 2^32 counts. */
struct bench_cost bench_meter(void (*function)(void *arg), void *arg);

#endif
