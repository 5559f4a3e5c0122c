/* Kernel benchmarks of NTRU Prime. The kernels run in constant time, so the data is mostly zeros.
 */
#include "kernels.h"

#include <string.h>

#include "ntruprime/poly.h"

struct scratch {
    struct pqkem_ntruprime_scratch product;
    int16_t zeros[NTRUP_POLY];
    int16_t poly[NTRUP_POLY];
    uint8_t bytes[NTRUP_FULL_BYTES];
};
_Static_assert(sizeof(struct scratch) <= BENCH_KERNEL_SCRATCH_BYTES, "the scratch is too small");

/* A whole product of two full-size polynomials, from coefficients to centred coefficients. */
static void polymul(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    pqkem_ntruprime_transform(call, &s->product.kept, s->zeros);
    pqkem_ntruprime_transform(call, &s->product.spent, s->zeros);
    pqkem_ntruprime_multiply(call, &s->product, &s->product.kept, &s->product.spent, NTRUP_POLY);
}

static void ntt(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    pqkem_ntruprime_transform(call, &s->product.kept, s->zeros);
}

static void basemul(struct pqkem_call *call, void *memory)
{
    struct pqkem_ntruprime_scratch *s = memory;
    NTRUP_KERNELS(call, ring)->products(s->spent.spectrum, s->spent.spectrum, s->kept.spectrum);
}

static void intt(struct pqkem_call *call, void *memory)
{
    struct pqkem_ntruprime_scratch *s = memory;
    const struct pqkem_ntruprime_ring *ring = NTRUP_KERNELS(call, ring);
    ring->rows_inverse(s->spent.spectrum, NTRUP_ROWS);
    ring->columns_inverse(s->poly, s->spent.spectrum);
    ring->fold(s->poly, NTRUP_POLY);
}

static void sort(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    pqkem_ntruprime_short(call, s->bytes, s->product.words);
}

static void encode(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    pqkem_ntruprime_encode_rounded(call, s->bytes, memset(s->poly, 0, sizeof s->poly));
}

static void decode(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    pqkem_ntruprime_decode(call, s->poly, s->bytes, &pqkem_ntruprime_rounded);
}

static bool inverts(struct pqkem_call *call, void *memory)
{
    (void)memory;
    return NTRUP_KERNELS(call, divsteps) != NULL;
}

static void invert(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    s->product.poly[0] = 1;
    pqkem_ntruprime_invert(call, s->product.poly);
}

/* The factor is read anew, since a multiplication spoils it. */
static void polymul3(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    int16_t *poly = memset(s->product.bytes, 0, sizeof s->poly);
    pqkem_ntruprime_load_ternary(call, &s->product.kept, poly + NTRUP_POLY, (uint8_t *)s->zeros);
    pqkem_ntruprime_multiply3(call, s->bytes, &s->product, &s->product.kept);
}

/* The same through the ring's multiplier, even where the backend has its own. */
static void polymul3_ring(struct pqkem_call *call, void *memory)
{
    const struct pqkem_ntruprime_params *own = call->params;
    struct pqkem_ntruprime_params params = *own;
    memset(params.ternary, 0, sizeof params.ternary);
    call->params = &params;
    polymul3(call, memory);
    call->params = own;
}

static void invert3(struct pqkem_call *call, void *memory)
{
    struct scratch *s = memory;
    (void)pqkem_ntruprime_invert3(call, memset(s->poly, 0, sizeof s->poly));
}

const struct bench_kernel bench_kernels_ntruprime[] = {
    {"polymul", NULL, polymul},
    {"ntt", NULL, ntt},
    {"basemul", NULL, basemul},
    {"intt", NULL, intt},
    {"sort", NULL, sort},
    {"radix-encode", NULL, encode},
    {"radix-decode", NULL, decode},
    {"invert-q", inverts, invert},
    {"invert-3", inverts, invert3},
    {"polymul-3", inverts, polymul3},
    {"polymul-3-ring", inverts, polymul3_ring},
    {NULL, NULL, NULL},
};
