/* SHA-2's buffering and padding, with a stand-in for the kernel that checks its contract.
 * Variants: 6 7 */
#ifndef VARIANT
#define VARIANT 6
#endif
#include "hash/sha2.c"
#include "proof.h"

#define BLOCK (1 << VARIANT)

static size_t blocks_seen;

static void compress(void *state, const uint8_t *blocks, size_t count)
{
    (void)state;
    PROVE(count >= 1 && __CPROVER_r_ok(blocks, count * BLOCK));
    blocks_seen += count;
}

UNWIND(4) void proof_digest(void)
{
    const struct pqkem_sha2_kernels kernels = {.compress = compress};
    uint8_t block[BLOCK];
    uint8_t a[3 * BLOCK];
    uint8_t b[3 * BLOCK];
    const size_t a_len = (size_t)any_in(0, sizeof a);
    const size_t b_len = (size_t)any_in(0, sizeof b);
    struct message message = {&kernels, NULL, block, VARIANT, 0};
    digest(NULL, &message, a + sizeof a - a_len, a_len, b + sizeof b - b_len, b_len);
    PROVE(blocks_seen == (a_len + b_len + BLOCK / 8) / BLOCK + 1);
}
