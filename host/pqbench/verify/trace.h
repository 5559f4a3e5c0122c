/* A recorded run, and the comparison of others with it. trace.py mirrors the structure. */
#ifndef VERIFY_TRACE_H
#define VERIFY_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WATCHED 3

struct event {
    uint32_t at;    /* an offset into the code */
    uint32_t value; /* of the registers watched there */
};

struct trace {
    uint64_t base; /* the code's address and size */
    uint64_t size;
    /* For each byte of code, the registers to watch if an instruction starts there: one more than
     * the tracer's number for each, then zeros. */
    const uint16_t (*sites)[WATCHED];
    struct event *events;
    uint64_t capacity;
    uint64_t recorded; /* 0 while recording */
    uint64_t count;
    uint64_t first_difference; /* one more than its index, or 0 */
    bool path_differs;
};

static inline void trace_note(struct trace *trace, uint64_t address, uint64_t value)
{
    const struct event event = {(uint32_t)(address - trace->base), (uint32_t)(value ^ value >> 32)};
    const uint64_t index = trace->count++;
    if (trace->recorded == 0) {
        if (index < trace->capacity) {
            trace->events[index] = event;
        }
    } else if (trace->first_difference == 0) {
        trace->path_differs = index >= trace->recorded || trace->events[index].at != event.at;
        if (trace->path_differs || trace->events[index].value != event.value) {
            trace->first_difference = index + 1;
        }
    }
}

static inline uint64_t trace_mix(uint64_t sum, uint64_t value)
{
    return (sum ^ value) * 0x9E3779B97F4A7C15U + 1;
}

#endif
