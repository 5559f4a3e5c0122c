/* The sponge's buffer handling, with stand-ins for the kernels that check their contracts.
 * Variants: PQKEM_SHA3_512 PQKEM_SHAKE128 PQKEM_SHAKE256 */
#ifndef VARIANT
#define VARIANT PQKEM_SHA3_512
#endif
#include "hash/sponge.c"
#include "proof.h"

#define RATE PQKEM_SPONGE_RATE(VARIANT)

static struct pqkem_sponge sponge;

static void check_lanes(const uint64_t *lanes, size_t count)
{
    PROVE(count >= 1 && lanes >= sponge.state &&
          (size_t)(lanes - sponge.state) + count <= RATE / 8);
}

static void permute(uint64_t *state, unsigned cpu)
{
    (void)cpu;
    PROVE(state == sponge.state);
}

static void absorb(uint64_t *lanes, const uint8_t *in, size_t count)
{
    check_lanes(lanes, count);
    PROVE(__CPROVER_r_ok(in, 8 * count));
}

static void extract(uint8_t *out, const uint64_t *lanes, size_t count)
{
    check_lanes(lanes, count);
    PROVE(__CPROVER_w_ok(out, 8 * count));
}

const struct pqkem_keccak pqkem_keccak_portable = {permute, absorb, extract};

/* Each harness starts from any position that the others may leave, so any sequence of calls is
 * safe. The piece ends where its array does. */
static size_t start(size_t last_position)
{
    sponge.keccak = &pqkem_keccak_portable;
    sponge.kind = VARIANT;
    sponge.position = (uint16_t)any_in(0, (int32_t)last_position);
    return (size_t)any_in(0, 2 * RATE);
}

SLOW UNWIND(18) void proof_absorb(void)
{
    uint8_t in[2 * RATE];
    const size_t len = start(RATE - 1);
    pqkem_sponge_absorb(&sponge, in + sizeof in - len, len);
    PROVE(sponge.position < RATE);
    pqkem_sponge_finish(&sponge);
    PROVE(sponge.position == RATE);
}

UNWIND(18) void proof_squeeze(void)
{
    uint8_t out[2 * RATE];
    const size_t len = start(RATE);
    pqkem_sponge_squeeze(&sponge, out + sizeof out - len, len);
    PROVE(sponge.position <= RATE);
}
