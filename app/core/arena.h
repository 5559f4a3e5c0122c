/* The memory of one command, and the inputs that `load` put there for it. */
#ifndef BENCH_ARENA_H
#define BENCH_ARENA_H

#include "input.h"

extern const struct bench_error bench_error_memory;

struct bench_bytes {
    const uint8_t *bytes; /* never NULL */
    size_t len;
};

/* Appends hex to the input of that name. All pieces of one input come in a row. */
const struct bench_error *bench_arena_load(const char *name, const char *hex);

/* The input of that name, which is empty if nothing was loaded. */
struct bench_bytes bench_input(const char *name);

/* Takes zeroed memory, aligned to 64, until the command ends. NULL if there is too little. */
void *bench_take(size_t bytes);

/* The most that bench_take could still give. */
size_t bench_arena_left(void);

/* Wipes and frees everything, inputs included. */
void bench_arena_reset(void);

#endif
