/* With z = x^384, the ring has (2z - 1)^2 = -3. Writing 2 (a + bz) as (2a + b) + b (2z - 1) makes
 * its first layer an ordinary butterfly. Eight layers leave 256 factors of degree 3. */
#include "arch/portable/lwr/plan768.h"

#define HALF (N / 2)
#define THIRD 0xAAABU /* 1 / 3 modulo 2^16 */

static void transform(void *poly)
{
    int16_t *plain = pqkem_lwr_plain(poly, N);

    for (size_t i = 0; i < HALF; i++) {
        plain[i] = (int16_t)(2 * plain[i] + plain[HALF + i]);
    }
    pqkem_lwr_forward(&plan, poly);
}

/* The first twiddle is not its own negated inverse, so the transform returns 2a + b and 3b. */
static void inverse(void *sum)
{
    int16_t *plain = pqkem_lwr_plain(sum, N);

    pqkem_lwr_inverse(&plan, sum);
    for (size_t i = 0; i < HALF; i++) {
        plain[HALF + i] = (int16_t)((uint32_t)plain[HALF + i] * THIRD);
        plain[i] = (int16_t)((plain[i] - plain[HALF + i]) >> 1);
    }
}

/* Inputs are below 2^14 in magnitude, so three products stay in Plantard's range. */
static void multiply(void *sum, const void *poly, const void *factor)
{
    int16_t *out = sum;
    const int16_t *a = poly;
    const int16_t *s = factor;

    for (size_t p = 0; p < PQKEM_LWR_PRIMES; p++) {
        const int32_t q = plan.prime[p].q;
        const uint32_t q_inverse = plan.prime[p].q_inverse;
        const uint32_t *twiddles = plan.prime[p].twiddles + N / 6;
        for (size_t i = 0; i < N / 3; i++, out += 3, a += 3, s += 3) {
            uint32_t root = i & 1 ? 0U - twiddles[i / 2] : twiddles[i / 2];
            int32_t a0 = a[0];
            int32_t a1 = a[1];
            int32_t a2 = a[2];
            int32_t s0 = s[0];
            int32_t s1 = s[1];
            int32_t s2 = s[2];
            int32_t wrapped1 = pqkem_lwr_times(s1, root, q);
            int32_t wrapped2 = pqkem_lwr_times(s2, root, q);
            out[0] =
                (int16_t)pqkem_lwr_times(a0 * s0 + a1 * wrapped2 + a2 * wrapped1, q_inverse, q);
            out[1] = (int16_t)pqkem_lwr_times(a0 * s1 + a1 * s0 + a2 * wrapped2, q_inverse, q);
            out[2] = (int16_t)pqkem_lwr_times(a0 * s2 + a1 * s1 + a2 * s0, q_inverse, q);
        }
    }
}

const struct pqkem_lwr_ring pqkem_lwr768_portable = {
    .factor_bytes = 4 * N,
    .transform = transform,
    .transform_secret = transform,
    .inverse = inverse,
    .multiply = multiply,
};
