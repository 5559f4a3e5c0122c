/* Inversion by the divsteps of Bernstein and Yang, "Fast constant-time gcd computation and modular
 * inversion" (2019).
 *
 * After n steps their four polynomials are held as two, a = v + x^(n+1) f and b = r + x^(n+1) g. A
 * step then cancels coefficient n + 1 of b with that of a, and multiplies a by x. After 1520 steps
 * the last could only swap, so it becomes a choice between a and b. */
#include <string.h>

#include "core/secret.h"
#include "ntruprime/poly.h"
#include "ntruprime/scalar.h"

#define STEPS (2 * NTRUP_P - 2)
#define CHUNK (NTRUP_WINDOW - NTRUP_JUMP)

static uint32_t mask_positive(int32_t delta)
{
    return pqkem_opaque((uint32_t)(pqkem_opaque((uint32_t)-delta) >> 31) * UINT32_MAX);
}

/* Advances delta by one step, and returns the mask that says whether the step swaps. */
static uint32_t decide(int32_t *delta, uint32_t g0_nonzero)
{
    const uint32_t swap = mask_positive(*delta) & g0_nonzero;
    *delta = (*delta ^ (int32_t)swap) - (int32_t)swap + 1;
    return swap;
}

static int32_t choose(uint32_t mask, int32_t if_set, int32_t if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & (int32_t)mask);
}

/* ---- Modulo q. A factor common to a, or to b, cancels at the end, so none is tracked. ---- */

struct inversion {
    /* a and b, each after the zeros with which its lowest window starts. */
    _Alignas(PQKEM_ALIGN) int16_t polys[2][NTRUP_JUMP + NTRUP_WIDE];
    int16_t pairs[4][NTRUP_JUMP];
    int16_t matrix[4][NTRUP_WINDOW_SPECTRUM];
    int16_t spectra[2][NTRUP_WINDOW_SPECTRUM];
};

/* Runs the steps after the first `done` on the few coefficients that decide them. That leaves their
 * matrix where v and r would be, and it is transformed. */
static int32_t find_jump(struct pqkem_call *call, struct inversion *state, size_t done,
                         int32_t delta)
{
    const struct pqkem_ntruprime_divsteps *kernels = NTRUP_KERNELS(call, divsteps);
    int16_t(*pairs)[NTRUP_JUMP] = state->pairs;
    for (size_t i = 0; i < 2; i++) {
        memcpy(pairs[i], state->polys[i] + NTRUP_JUMP + done, sizeof pairs[i]);
        memset(pairs[2 + i], 0, sizeof pairs[i]);
    }
    pairs[0][0] = pairs[3][0] = 1;
    pairs[1][0] = 0;
    for (size_t pivot = 1; pivot < NTRUP_JUMP; pivot++) {
        const int g0 = pairs[1][pivot];
        const uint32_t swap = decide(&delta, pqkem_mask_nonzero((uint32_t)g0));
        kernels->step(pairs, pivot + 1, pairs[0][pivot], g0, swap);
    }
    int16_t *window = state->spectra[0];
    memset(window, 0, sizeof state->spectra[0]);
    for (size_t i = 0; i < 4; i++) {
        memcpy(window, pairs[i], sizeof pairs[i]);
        kernels->split(state->matrix[i], window);
    }
    NTRUP_KERNELS(call, ring)->rows((int16_t *)state->matrix, 8);
    if (kernels->reduce != NULL) {
        kernels->reduce((int16_t *)state->matrix, 8);
    }
    return delta;
}

/* Multiplies (a, b) by the matrix, by overlap-save and from the top down. Only the first 761
 * coefficients of v and r count, and f and g have at most 762. */
static void apply_jump(struct pqkem_call *call, struct inversion *state, size_t done)
{
    const struct pqkem_ntruprime_divsteps *kernels = NTRUP_KERNELS(call, divsteps);
    const struct pqkem_ntruprime_ring *ring = NTRUP_KERNELS(call, ring);
    int16_t *spectra = (int16_t *)state->spectra;
    for (size_t end = NTRUP_WIDE; end > 0; end -= CHUNK) {
        const size_t start = end - CHUNK;
        if (start >= NTRUP_P && (end <= done + 1 || start > done + NTRUP_P + 1)) {
            continue;
        }
        for (size_t i = 0; i < 2; i++) {
            kernels->split(state->spectra[i], state->polys[i] + start);
        }
        ring->rows(spectra, 4);
        kernels->transition(spectra, (int16_t *)state->matrix);
        ring->rows_inverse(spectra, 4);
        for (size_t i = 0; i < 2; i++) {
            kernels->join(state->polys[i] + NTRUP_JUMP + start, state->spectra[i]);
        }
    }
}

/* x^(q-2) */
static int32_t reciprocal(int32_t x)
{
    int32_t result = 1;
    for (unsigned exponent = NTRUP_Q - 2; exponent > 0; exponent >>= 1, x = ntrup_times(x, x)) {
        if (exponent & 1) {
            result = ntrup_times(result, x);
        }
    }
    return result;
}

void pqkem_ntruprime_invert(struct pqkem_call *call, int16_t *poly)
{
    struct inversion *state = pqkem_take(call, sizeof *state);
    int16_t *a = state->polys[0] + NTRUP_JUMP;
    int16_t *b = state->polys[1] + NTRUP_JUMP;
    memset(state, 0, sizeof *state);
    a[1] = b[0] = 1;
    a[NTRUP_P] = a[NTRUP_P + 1] = -1;
    for (size_t i = 0; i < NTRUP_P; i++) {
        b[NTRUP_P - i] = poly[i];
    }
    int32_t delta = 1;
    for (size_t done = 0; done < STEPS;) {
        delta = find_jump(call, state, done, delta);
        done += NTRUP_JUMP - 1;
        apply_jump(call, state, done);
    }
    const uint32_t swap = mask_positive(delta);
    const int32_t scale = reciprocal(choose(swap, b[STEPS + 1], a[STEPS + 1]));
    for (size_t i = 0; i < NTRUP_P; i++) {
        poly[NTRUP_P - 1 - i] = (int16_t)ntrup_times(choose(swap, b[i], a[i]), scale);
    }
    pqkem_release(call, state);
}

/* ---- Modulo 3, bitsliced ---- */

enum plane { A_NONZERO, A_NEGATIVE, B_NONZERO, B_NEGATIVE, PLANES };

/* The place of one coefficient; see NTRUP_PLANE_WORDS. */
struct cursor {
    uint32_t *planes;
    size_t lanes, word;
    unsigned bit;
};

static void advance(struct cursor *at)
{
    at->word += PLANES * at->lanes;
    if (at->word >= PLANES * NTRUP_PLANE_WORDS) {
        at->word -= PLANES * NTRUP_PLANE_WORDS - 1;
        if (at->word == at->lanes) {
            at->word = 0;
            at->bit++;
        }
    }
}

static uint32_t get_mask(const struct cursor *at, enum plane plane)
{
    return pqkem_opaque(0U - (at->planes[at->word + plane * at->lanes] >> at->bit & 1));
}

static void put_trit(const struct cursor *at, enum plane first, int trit)
{
    at->planes[at->word + first * at->lanes] |= ((uint32_t)trit & 1) << at->bit;
    at->planes[at->word + (first + 1) * at->lanes] |= (uint32_t)trit >> 31 << at->bit;
}

static uint32_t get_chosen(const struct cursor *at, enum plane plane, uint32_t swap)
{
    return (uint32_t)choose(swap, (int32_t)get_mask(at, plane + B_NONZERO),
                            (int32_t)get_mask(at, plane));
}

uint32_t pqkem_ntruprime_invert3(struct pqkem_call *call, int16_t *poly)
{
    const struct pqkem_ntruprime_divsteps *kernels = NTRUP_KERNELS(call, divsteps);
    const size_t bytes = sizeof(uint32_t[PLANES][NTRUP_PLANE_WORDS]);
    const struct cursor start = {memset(pqkem_take(call, bytes), 0, bytes), kernels->lanes, 0, 0};

    struct cursor at = start;
    put_trit(&at, B_NONZERO, 1);
    advance(&at);
    struct cursor pivot = at;
    put_trit(&at, A_NONZERO, 1);
    for (size_t i = NTRUP_P; i-- > 1; advance(&at)) {
        put_trit(&at, B_NONZERO, poly[i]);
    }
    put_trit(&at, B_NONZERO, poly[0]);
    put_trit(&at, A_NONZERO, -1);
    advance(&at);
    put_trit(&at, A_NONZERO, -1);

    int32_t delta = 1;
    for (size_t done = 0; done < STEPS; done++, advance(&pivot)) {
        /* The multiple of a that cancels is -g0 / f0 = -g0 * f0. */
        const uint32_t nonzero = get_mask(&pivot, B_NONZERO);
        const uint32_t negative = ~(get_mask(&pivot, A_NEGATIVE) ^ get_mask(&pivot, B_NEGATIVE));
        kernels->step3(start.planes, nonzero, negative, decide(&delta, nonzero));
    }

    const uint32_t swap = decide(&delta, get_mask(&pivot, B_NONZERO));
    const uint32_t f0_negative = get_chosen(&pivot, A_NEGATIVE, swap);
    at = start;
    for (size_t i = NTRUP_P; i-- > 0; advance(&at)) {
        const uint32_t negative = get_chosen(&at, A_NEGATIVE, swap) ^ f0_negative;
        poly[i] = (int16_t)(1 + (get_chosen(&at, A_NONZERO, swap) & (negative | 1)));
    }
    pqkem_release(call, start.planes);
    return ~pqkem_mask_nonzero((uint32_t)delta);
}
