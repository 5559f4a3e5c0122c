/* A repeatable random source that costs next to nothing. It is for benchmarks alone: anyone can
 * compute the keys that it gives. */
#ifndef BENCH_CHEAP_RANDOM_H
#define BENCH_CHEAP_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct bench_cheap_random {
    uint8_t *pool;
    size_t pool_len;
    size_t drawn;
    uint32_t state;
};

/* Fills the pool ahead of a timed call, so that a draw is only a copy. */
void bench_cheap_random_fill(struct bench_cheap_random *random, uint32_t seed);

/* A pqkem_random_fn. Past the end of the pool it computes more bytes. */
int bench_cheap_random(void *arg, uint8_t *out, size_t len);

#endif
