#include "cheap_random.h"

#include <string.h>

#define GOLDEN_RATIO 0x9E3779B9U /* 2^32 / phi */

/* Marsaglia's xorshift32, with a product to hide that it is linear. */
static uint32_t next_word(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state * GOLDEN_RATIO;
}

static void generate(uint32_t *state, uint8_t *out, size_t len)
{
    uint32_t word;
    for (; len >= sizeof word; out += sizeof word, len -= sizeof word) {
        word = next_word(state);
        memcpy(out, &word, sizeof word);
    }
    word = next_word(state);
    memcpy(out, &word, len);
}

void bench_cheap_random_fill(struct bench_cheap_random *random, uint32_t seed)
{
    random->state = (2 * seed + 1) * GOLDEN_RATIO; /* odd, so never zero */
    random->drawn = 0;
    generate(&random->state, random->pool, random->pool_len);
}

int bench_cheap_random(void *arg, uint8_t *out, size_t len)
{
    struct bench_cheap_random *random = arg;
    if (len <= random->pool_len - random->drawn) {
        memcpy(out, random->pool + random->drawn, len);
        random->drawn += len;
    } else {
        generate(&random->state, out, len);
    }
    return 0;
}
