/* Products and inverses of the 128 blocks, each a residue modulo x^width - root.
 *
 * An inverse goes down through norms: f(x) * f(-x) is a block of half the width in x^2, and a cubic
 * block has its adjugate. What is left is one number per block, and one exponentiation inverts them
 * all. Every product divides by R, so the formulas hold as they would without it. */
#include "arch/portable/ctru/modular.h"

#include <stdbool.h>

enum { BLOCKS = PQKEM_CTRU_BLOCKS };

/* Coefficient i of a(x) * b(x), or with `conjugate` of a(-x) * b(x). */
CTRU_INLINE int16_t coefficient(const int32_t *a, const int16_t *b, size_t i, size_t width,
                                bool conjugate, uint32_t root, struct modulus m)
{
    int32_t low = 0;
    int32_t high = 0;
    CTRU_UNROLL
    for (size_t j = 0; j < width; j++) {
        const int32_t term = a[j] * b[j <= i ? i - j : width + i - j];
        *(j <= i ? &low : &high) += conjugate && j % 2 ? -term : term;
    }
    return i == width - 1 ? (int16_t)reduce(low, m) : wrap(low, high, root, m);
}

/* Multiplies `width` values that lie `stride` apart, each first times `sign`, by the block b. */
CTRU_INLINE void multiply_block(int16_t *a, size_t stride, int32_t sign, const int16_t *restrict b,
                                size_t width, uint32_t root, struct modulus m)
{
    int32_t copy[8];
    CTRU_UNROLL
    for (size_t j = 0; j < width; j++) {
        copy[j] = sign * a[j * stride];
    }
    CTRU_UNROLL
    for (size_t i = 0; i < width; i++) {
        a[i * stride] = coefficient(copy, b, i, width, false, root, m);
    }
}

CTRU_INLINE void multiply(int16_t *a, const int16_t *b, size_t width, struct modulus m)
{
    for (size_t k = 0; k < BLOCKS; k++, a += width, b += width) {
        multiply_block(a, 1, 1, b, width, block_root(k, m), m);
    }
}

void pqkem_ctru_multiply512(int16_t *a, const int16_t *b, const struct modulus *m)
{
    multiply(a, b, 4, *m);
}

void pqkem_ctru_multiply768(int16_t *a, const int16_t *b, const struct modulus *m)
{
    multiply(a, b, 6, *m);
}

void pqkem_ctru_multiply1024(int16_t *a, const int16_t *b, const struct modulus *m)
{
    multiply(a, b, 8, *m);
}

uint32_t pqkem_ctru_invert_scalars(int16_t *x, int16_t *scratch, size_t count)
{
    int32_t product = x[0];
    for (size_t k = 1; k < count; k++) {
        scratch[k] = (int16_t)product;
        product = reduce(product * x[k], MAIN);
    }
    int32_t inverse = product;
    for (int bit = 10; bit >= 0; bit--) {
        inverse = reduce(inverse * inverse, MAIN);
        if ((PQKEM_CTRU_Q - 2) >> bit & 1) {
            inverse = reduce(inverse * product, MAIN);
        }
    }
    inverse = times(inverse, pqkem_ctru_key_scale, PQKEM_CTRU_Q);
    for (size_t k = count - 1; k > 0; k--) {
        const int32_t value = x[k];
        x[k] = (int16_t)reduce(inverse * scratch[k], MAIN);
        inverse = reduce(inverse * value, MAIN);
    }
    x[0] = (int16_t)inverse;
    return (uint32_t)product;
}

static uint32_t invert1(int16_t *f, int16_t *scratch)
{
    return pqkem_ctru_invert_scalars(f, scratch, BLOCKS);
}

static uint32_t invert3(int16_t *f, int16_t *scratch)
{
    for (size_t k = 0; k < BLOCKS; k++) {
        const uint32_t root = block_root(k, MAIN);
        int16_t *block = f + 3 * k;
        const int32_t a = block[0];
        const int32_t b = block[1];
        const int32_t c = block[2];
        block[0] = wrap(a * a, -b * c, root, MAIN);
        block[1] = wrap(-a * b, c * c, root, MAIN);
        block[2] = (int16_t)reduce(b * b - a * c, MAIN);
        scratch[k] = wrap(a * block[0], b * block[2] + c * block[1], root, MAIN);
    }
    const uint32_t invertible = invert1(scratch, scratch + BLOCKS);
    for (size_t k = 0; k < BLOCKS; k++, f += 3) {
        const uint32_t inverse = (uint32_t)scratch[k] * MAIN.inverse;
        CTRU_UNROLL
        for (size_t j = 0; j < 3; j++) {
            f[j] = (int16_t)times(f[j], inverse, PQKEM_CTRU_Q);
        }
    }
    return invertible;
}

/* 1 / f(x) is f(-x) / norm(x^2). */
CTRU_INLINE uint32_t invert_even(int16_t *f, int16_t *norms, size_t width,
                                 uint32_t (*invert_half)(int16_t *, int16_t *))
{
    const size_t half = width / 2;
    for (size_t k = 0; k < BLOCKS; k++) {
        const int16_t *restrict block = f + k * width;
        int32_t copy[8];
        CTRU_UNROLL
        for (size_t j = 0; j < width; j++) {
            copy[j] = block[j];
        }
        CTRU_UNROLL
        for (size_t i = 0; i < half; i++) {
            norms[k * half + i] =
                coefficient(copy, block, 2 * i, width, true, block_root(k, MAIN), MAIN);
        }
    }
    const uint32_t invertible = invert_half(norms, norms + BLOCKS * half);
    for (size_t k = 0; k < BLOCKS; k++, f += width, norms += half) {
        multiply_block(f, 2, 1, norms, half, block_root(k, MAIN), MAIN);
        multiply_block(f + 1, 2, -1, norms, half, block_root(k, MAIN), MAIN);
    }
    return invertible;
}

static uint32_t invert2(int16_t *f, int16_t *scratch)
{
    return invert_even(f, scratch, 2, invert1);
}

uint32_t pqkem_ctru_invert512(int16_t *f, int16_t *scratch)
{
    return invert_even(f, scratch, 4, invert2);
}

uint32_t pqkem_ctru_invert768(int16_t *f, int16_t *scratch)
{
    return invert_even(f, scratch, 6, invert3);
}

uint32_t pqkem_ctru_invert1024(int16_t *f, int16_t *scratch)
{
    return invert_even(f, scratch, 8, pqkem_ctru_invert512);
}
