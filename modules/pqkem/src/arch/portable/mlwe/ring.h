/* The portable kernels of one ring. The including file defines Q, BITS and the TABLE(name) macro.
 *
 * Multiplication is Plantard's (2021), in the signed form of Huang et al. (2022), which needs only
 * the low halves of two products. A constant w is stored as -w 2^32 / q mod 2^32. Terms with stored
 * constants can be summed before one reduction, so two layers cost five products and three
 * reductions. */
#include "core/bytes.h"
#include "core/secret.h"
#include "generated/mlwe_tables.h"
#include "seam/mlwe.h"

#define N PQKEM_MLWE_PART

/* From x / q mod 2^32 to -x / 2^32 mod q. For |x| < 2^15 (2^16 - q - 2), |result| <= (q + 1) / 2.
 */
static inline int32_t reduce(uint32_t quotient)
{
    return (((int32_t)quotient >> 16) * Q + 32768 + Q / 2) >> 16;
}

static inline int32_t times(int32_t a, uint32_t w)
{
    return reduce((uint32_t)a * w);
}

static inline int32_t times_sum(int32_t a, uint32_t v, int32_t b, uint32_t w)
{
    return reduce((uint32_t)a * v + (uint32_t)b * w);
}

/* The same as `reduce`, with the quotient read as unsigned, so that 0 <= result < q. */
static inline int16_t reduce_fully(uint32_t quotient)
{
    return (int16_t)(((quotient + ((32768U / Q + 1) << 16)) >> 16) * Q >> 16);
}

enum reduction { NOTHING, FIRST_INPUT, FIRST_LAYER };

/* Two layers on blocks of 4 * step. Adds q to the bound. Reducing the first input makes the bound
 * 1.5 q instead, and reducing both results of the first layer makes it q. */
static inline const uint32_t *forward_pass(int16_t *p, const uint32_t *w, size_t step,
                                           enum reduction reduction)
{
    for (int16_t *block = p; block != p + N; block += 4 * step, w += 5) {
        for (int16_t *x = block; x != block + step; x++) {
            const int32_t a = reduction == FIRST_INPUT ? times(x[0], TABLE(ONE)) : x[0];
            const int32_t c = times(x[2 * step], w[0]);
            const int32_t s = reduction == FIRST_LAYER ? times(a + c, TABLE(ONE)) : a + c;
            const int32_t t = reduction == FIRST_LAYER ? times(a - c, TABLE(ONE)) : a - c;
            const int32_t u = times_sum(x[step], w[1], x[3 * step], w[2]);
            const int32_t v = times_sum(x[step], w[3], x[3 * step], w[4]);
            x[0] = (int16_t)(s + u);
            x[step] = (int16_t)(s - u);
            x[2 * step] = (int16_t)(t + v);
            x[3 * step] = (int16_t)(t - v);
        }
    }
    return w;
}

/* Bounds in units of q, from 0.5 and after each step:
 *   q = 3329: 1, 2, 3, 4;   q = 7681: 1, 2, 3, 1.5;   q = 12289: 1, 2, 1.5, 1. */
static void ntt(int16_t *p)
{
    const uint32_t *w = TABLE(forward);
    for (size_t i = 0; i < N / 2; i++) {
        const int32_t t = times(p[i + N / 2], w[0]);
        p[i + N / 2] = (int16_t)(p[i] - t);
        p[i] = (int16_t)(p[i] + t);
    }
    w = forward_pass(p, w + 1, 32, NOTHING);
    w = forward_pass(p, w, 8, BITS == 14 ? FIRST_INPUT : NOTHING);
    forward_pass(p, w, 2, BITS == 14 ? FIRST_LAYER : BITS == 13 ? FIRST_INPUT : NOTHING);
}

/* Undoes two layers, times 4. Three outputs in four are reduced. The other is the sum of the
 * inputs, times `factor` unless that is 0. */
static inline const uint32_t *inverse_pass(int16_t *p, const uint32_t *w, size_t step,
                                           uint32_t factor)
{
    for (int16_t *block = p; block != p + N; block += 4 * step, w += 5) {
        for (int16_t *x = block; x != block + step; x++) {
            const int32_t s = x[0] + x[step];
            const int32_t u = x[0] - x[step];
            const int32_t t = x[2 * step] + x[3 * step];
            const int32_t v = x[2 * step] - x[3 * step];
            x[0] = (int16_t)(factor != 0 ? times(s + t, factor) : s + t);
            x[step] = (int16_t)times_sum(u, w[1], v, w[2]);
            x[2 * step] = (int16_t)times(s - t, w[0]);
            x[3 * step] = (int16_t)times_sum(u, w[3], v, w[4]);
        }
    }
    return w;
}

/* Bounds in units of q, from 0.5: 2, then 8 for q = 3329 and else 0.5, then 0.5, 1. */
static void inverse(int16_t *p)
{
    const uint32_t *w = inverse_pass(p, TABLE(inverse), 2, 0);
    w = inverse_pass(p, w, 8, BITS == 12 ? 0 : TABLE(ONE));
    w = inverse_pass(p, w, 32, TABLE(SCALE));
    for (size_t i = 0; i < N / 2; i++) {
        const int32_t a = p[i];
        const int32_t b = p[i + N / 2];
        p[i] = (int16_t)(a + b);
        p[i + N / 2] = (int16_t)times(a - b, w[0]);
    }
}

/* The table holds the root of each even block times -2^32, which one reduction takes away again.
 * The next block's root is its negative. */
static inline int32_t root(size_t at)
{
    const int32_t value = TABLE(roots)[at / 4];
    return at % 4 == 0 ? value : -value;
}

static void times_x(int16_t *p)
{
    for (size_t i = 0; i < N; i += 2) {
        const int32_t high = p[i + 1];
        p[i + 1] = p[i];
        p[i] = (int16_t)times(high * root(i), TABLE(Q_INVERSE));
    }
}

/* Products are scaled by -2^-32. At most eight terms are summed, of operands within the bound of
 * `ntt` or below 2^BITS, and never both above q for 14 bits. That is in the range of `reduce`. */
static void dot(int16_t *out, const int16_t *a, const int16_t *b, unsigned terms)
{
    for (size_t i = 0; i < N; i += 2) {
        int32_t low = 0;
        int32_t middle = 0;
        int32_t high = 0;
        for (size_t j = i; j < (size_t)terms * N; j += N) {
            low += a[j] * b[j];
            middle += a[j] * b[j + 1] + a[j + 1] * b[j];
            high += a[j + 1] * b[j + 1];
        }
        low += times(high, TABLE(Q_INVERSE)) * root(i);
        out[i] = (int16_t)times(low, TABLE(Q_INVERSE));
        out[i + 1] = (int16_t)times(middle, TABLE(Q_INVERSE));
    }
}

static void normalise(int16_t *out, const int16_t *in)
{
    for (size_t i = 0; i < N; i++) {
        out[i] = reduce_fully((uint32_t)in[i] * TABLE(ONE));
    }
}

static void normalise_sum(int16_t *p, const int16_t *e)
{
    for (size_t i = 0; i < N; i++) {
        p[i] = reduce_fully((uint32_t)p[i] * TABLE(UNSCALE) + (uint32_t)e[i] * TABLE(ONE));
    }
}

static bool in_range(const int16_t *p)
{
    int32_t slack = 0;
    for (size_t i = 0; i < N; i++) {
        slack |= Q - 1 - p[i];
    }
    return slack >= 0;
}

static size_t uniform(int16_t *out, size_t need, const uint8_t *in, size_t groups)
{
    size_t kept = 0;
    for (; groups > 0; groups--, in += BITS) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            if (kept == need) {
                return kept;
            }
            const uint32_t value =
                pqkem_load32(in + i * BITS / 8) >> i * BITS % 8 & ((1 << BITS) - 1);
            out[kept] = (int16_t)value;
            kept += value < Q;
        }
    }
    return kept;
}

/* x 2^d / q to the nearest integer, for any 16-bit x. The estimate is the result or one less. */
static inline int32_t rescale(int32_t x, unsigned d)
{
    const int32_t ratio = (int32_t)(((0x80000000U / Q >> (14 - d)) + 1) / 2); /* 2^(16 + d) / q */
    const int32_t estimate = x * ratio >> 16;
    return estimate - ((Q / 2 - (x * (1 << d) - estimate * Q)) >> 31);
}

static void compress(int16_t *p, const int16_t *e, unsigned d)
{
    for (size_t i = 0; i < N; i++) {
        p[i] = (int16_t)rescale(p[i] + e[i], d);
    }
}

/* Centred: the upper half of the values counts as negative, which takes q off the result. */
static void decompress(int16_t *p, unsigned d)
{
    for (size_t i = 0; i < N; i++) {
        p[i] = (int16_t)(((int16_t)(p[i] << (16 - d)) * Q + 32768) >> 16);
    }
}

static void add_message(int16_t *e, const uint8_t message[32])
{
    for (size_t i = 0; i < N; i += 32) {
        uint32_t bits = pqkem_load32(message + i / 8);
        for (size_t j = i; j < i + 32; j++, bits >>= 1) {
            e[j] = (int16_t)(e[j] +
                             (int32_t)(pqkem_opaque(0U - pqkem_opaque(bits & 1)) & (Q + 1) / 2));
        }
    }
}

static void to_message(uint8_t message[32], const int16_t *w, const int16_t *v)
{
    for (size_t i = 0; i < N; i += 32) {
        uint32_t bits = 0;
        for (size_t j = i; j < i + 32; j++) {
            bits = bits >> 1 | (uint32_t)rescale(v[j] - w[j], 1) << 31;
        }
        pqkem_store32(message + i / 8, bits);
    }
}

#define RING_KERNELS                                                                            \
    {                                                                                           \
        .ntt = ntt, .inverse = inverse, .times_x = times_x, .dot = dot, .normalise = normalise, \
        .normalise_sum = normalise_sum, .in_range = in_range, .uniform = uniform,               \
        .compress = compress, .decompress = decompress, .add_message = add_message,             \
        .to_message = to_message,                                                               \
    }
