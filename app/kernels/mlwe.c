/* Kernels of the Module-LWE family, each on one part of 256 coefficients unless it says so. */
#include "mlwe/mlwe.h"
#include "kernels.h"

static const struct pqkem_mlwe_ring *ring(const struct pqkem_call *call)
{
    const struct pqkem_mlwe_params *p = call->params;
    return PQKEM_PICK(call, p->ring);
}

static void ntt(struct pqkem_call *call, void *scratch)
{
    ring(call)->ntt(scratch);
}

static void inverse(struct pqkem_call *call, void *scratch)
{
    ring(call)->inverse(scratch);
}

const struct bench_kernel bench_kernels_mlwe[] = {
    {"ntt", NULL, ntt},
    {"intt", NULL, inverse},
    {NULL, NULL, NULL},
};
