/* Variants: 3329 7681 12289 */
#include "mlwe_ring.h"

void memory_transforms(void)
{
    int16_t p[N];
    ntt(p);
    inverse(p);
}

SLOW void memory_products(void)
{
    int16_t out[2 * N];
    int16_t a[4 * N];
    int16_t b[4 * N];
    for (unsigned terms = 2; terms <= 4; terms++) {
        dot(out + N, a + (4 - terms) * N, b + (4 - terms) * N, terms);
    }
    dot_512(out, a, b);
}

void memory_rounding(void)
{
    int16_t p[N];
    int16_t e[N];
    uint8_t message[32];
    compress(p, e, 11);
    to_message(message, p, e);
    for (size_t i = 0; i < N; i++) {
        e[i] &= (1 << 11) - 1;
    }
    decompress(e, 11);
}

SLOW void proof_coefficient_maps(void)
{
    int16_t p[N];
    int16_t e[N];
    int16_t any[N];
    uint8_t message[32];
    normalise(p, e);
    normalise_sum(p, e);
    (void)in_range(any);
    add_message(any, message);
}

SLOW void proof_uniform(void)
{
    int16_t out[17];
    uint8_t bytes[2 * BITS + PQKEM_MLWE_SLACK];
    const size_t need = (size_t)any_in(0, COUNT(out));
    int16_t *start = out + COUNT(out) - need;
    const size_t kept = uniform(start, need, bytes, 2);
    const size_t i = (size_t)any_in(0, COUNT(out));
    PROVE(kept <= need);
    PROVE(i >= kept || (start[i] >= 0 && start[i] < Q));
}
