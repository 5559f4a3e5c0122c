/* A part has one coefficient here, which stands for all in the loops that treat them alike.
 * Variants: 3329 7681 12289 */
#include "seam/mlwe.h"
#undef PQKEM_MLWE_PART
#define PQKEM_MLWE_PART 1
#include "mlwe_ring.h"

void proof_reductions(void)
{
    const uint32_t quotient = (uint32_t)nondet_int();
    PROVE(within(reduce(quotient), (Q + 1) / 2));
    PROVE(reduce_fully(quotient) >= 0 && reduce_fully(quotient) < Q);
}

/* One butterfly of each kind, with any inputs and any twiddles. */
void proof_butterflies(void)
{
    int16_t p[4][4];
    uint32_t w[5];
    forward_layer(p[0], 2, w);
    inverse_layer(p[1], 2, w);
    forward_pass(p[2], 4, w, 1, (enum reduction)any_in(NOTHING, FIRST_LAYER));
    inverse_pass(p[3], 4, w, 1, (uint32_t)nondet_int());
}

void proof_block_product(void)
{
    int16_t a[2];
    int16_t b[2];
    struct sums s;
    accumulate(&s, a[0] + a[1], a[0] - a[1], b[0] + b[1], b[0] - b[1]);
    fold(s.low, s.high, root(2 * (size_t)any_in(0, 127)));
}

void proof_rounding(void)
{
    const unsigned d = (unsigned)any_in(3, 11);
    int16_t w = (int16_t)any_in(-2 * Q, 2 * Q);
    int16_t v = (int16_t)any_in(0, (1 << d) - 1);
    int16_t e;
    fill_within(&e, 1, (Q + 1) / 2 + 12);
    decompress(&v, d);
    PROVE(within(v, (Q + 1) / 2));
    (void)rescale(v - w, 1, Q / 2);
    compress(&w, &e, d);
}
