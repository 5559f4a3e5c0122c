#include "arch/portable/lwr/ntt.h"

static void forward_pass(int16_t *out, const int16_t *in, size_t blocks, size_t quarter,
                         const struct pqkem_lwr_prime *prime, uint32_t reducer)
{
    const int32_t q = prime->q;

    for (size_t block = blocks; block < 2 * blocks; block++) {
        const uint32_t outer = prime->twiddles[block];
        const uint32_t left = prime->twiddles[2 * block];
        const uint32_t right = prime->twiddles[2 * block + 1];
        const int16_t *end = in + quarter;
        do {
            int32_t x0 = reducer != 0 ? pqkem_lwr_times(in[0], reducer, q) : in[0];
            int32_t x1 = in[quarter];
            int32_t x2 = pqkem_lwr_times(in[2 * quarter], outer, q);
            int32_t x3 = pqkem_lwr_times(in[3 * quarter], outer, q);
            int32_t low = pqkem_lwr_times(x1 + x3, left, q);
            int32_t high = pqkem_lwr_times(x1 - x3, right, q);
            out[0] = (int16_t)(x0 + x2 + low);
            out[quarter] = (int16_t)(x0 + x2 - low);
            out[2 * quarter] = (int16_t)(x0 - x2 + high);
            out[3 * quarter] = (int16_t)(x0 - x2 - high);
            out++;
        } while (++in != end);
        in += 3 * quarter;
        out += 3 * quarter;
    }
}

void pqkem_lwr_forward(const struct pqkem_lwr_plan *plan, int16_t *poly)
{
    for (size_t p = 0; p < PQKEM_LWR_PRIMES; p++) {
        const struct pqkem_lwr_prime *prime = &plan->prime[p];
        const int16_t *in = pqkem_lwr_plain(poly, plan->n);
        int16_t *out = poly + p * plan->n;
        for (unsigned pass = 0; pass < plan->passes; pass++, in = out) {
            forward_pass(out, in, (size_t)1 << (2 * pass), plan->n >> (2 * pass + 2), prime,
                         (plan->reducing >> pass & 1) != 0 ? prime->one : 0);
        }
    }
}

/* The twiddles of a layer, read backwards, are the negated inverses. */
static void inverse_pass(int16_t *x, size_t blocks, size_t quarter,
                         const struct pqkem_lwr_prime *prime)
{
    const int32_t q = prime->q;
    const uint32_t one = prime->one;

    for (size_t mirror = 2 * blocks - 1; mirror >= blocks; mirror--) {
        const uint32_t outer = prime->twiddles[mirror];
        const uint32_t left = prime->twiddles[2 * mirror + 1];
        const uint32_t right = prime->twiddles[2 * mirror];
        const int16_t *end = x + quarter;
        do {
            int32_t low_sum = x[0] + x[quarter];
            int32_t low = pqkem_lwr_times(x[quarter] - x[0], left, q);
            int32_t high_sum = x[2 * quarter] + x[3 * quarter];
            int32_t high = pqkem_lwr_times(x[3 * quarter] - x[2 * quarter], right, q);
            x[0] = (int16_t)pqkem_lwr_times(low_sum + high_sum, one, q);
            x[quarter] = (int16_t)(low + high);
            x[2 * quarter] = (int16_t)pqkem_lwr_times(high_sum - low_sum, outer, q);
            x[3 * quarter] = (int16_t)pqkem_lwr_times(high - low, outer, q);
        } while (++x != end);
        x += 3 * quarter;
    }
}

void pqkem_lwr_inverse(const struct pqkem_lwr_plan *plan, int16_t *poly)
{
    const size_t n = plan->n;

    for (size_t p = 0; p < PQKEM_LWR_PRIMES; p++) {
        for (unsigned pass = plan->passes; pass-- > 0;) {
            inverse_pass(poly + p * n, (size_t)1 << (2 * pass), n >> (2 * pass + 2),
                         &plan->prime[p]);
        }
    }

    const struct pqkem_lwr_prime first = plan->prime[0];
    const struct pqkem_lwr_prime second = plan->prime[1];
    const uint32_t crt = plan->crt;
    for (size_t i = 0; i < n; i++) {
        int32_t low = pqkem_lwr_times(poly[i], first.unscale, first.q);
        int32_t high = pqkem_lwr_plantard(
            (uint32_t)poly[n + i] * second.unscale + (uint32_t)low * crt, second.q);
        poly[n + i] = (int16_t)(low + first.q * high);
    }
}

void pqkem_lwr_pointwise(const struct pqkem_lwr_plan *plan, int16_t *sum, const int16_t *addend,
                         const int16_t *poly, const int16_t *factor)
{
    for (size_t p = 0; p < PQKEM_LWR_PRIMES; p++) {
        const struct pqkem_lwr_prime prime = plan->prime[p];
        const int16_t *end = sum + plan->n;
        do {
            uint32_t x = (uint32_t)(*poly++ * *factor++) * prime.q_inverse;
            if (addend != NULL) {
                x += (uint32_t)*addend++ * prime.one;
            }
            *sum = (int16_t)pqkem_lwr_plantard(x, prime.q);
        } while (++sum != end);
    }
}
