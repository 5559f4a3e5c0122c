#include "arch/portable/ntruprime/lane.h"

#include "arch/portable/ntruprime/toeplitz.h"
#include "arch/portable/ntruprime/windows.h"

static void step(int16_t pairs[4][NTRUP_JUMP], size_t length, int f0, int g0, uint32_t swap)
{
    for (size_t pair = 0; pair < 4; pair += 2) {
        int16_t *a = pairs[pair];
        int16_t *b = pairs[pair + 1];
        int32_t carried = 0;
        for (size_t i = 0; i < (pair ? length : NTRUP_JUMP); i++) {
            const int32_t x = a[i];
            const int32_t y = b[i];
            a[i] = (int16_t)carried;
            b[i] = (int16_t)ntrup_montgomery(f0 * y - g0 * x);
            carried = x ^ ((x ^ y) & (int32_t)swap);
        }
    }
}

static void transition(int16_t *spectra, const int16_t *matrix)
{
    for (size_t index = 0; index < 18; index++) {
        const size_t block = index + (index >= 9);
        struct toeplitz a;
        struct toeplitz b;
        int16_t *window = spectra + block * NTRUP_BLOCK;
        toeplitz_from(&a, window, pqkem_ntruprime_weights[block]);
        toeplitz_from(&b, window + NTRUP_WINDOW_SPECTRUM, pqkem_ntruprime_weights[block]);
        for (size_t row = 0; row < 2; row++, window += NTRUP_WINDOW_SPECTRUM) {
            const int16_t *left = matrix + row * NTRUP_WINDOW_SPECTRUM + block * NTRUP_BLOCK;
            const int16_t *right = left + 2 * NTRUP_WINDOW_SPECTRUM;
            for (size_t k = 0; k < NTRUP_BLOCK; k++) {
                const int32_t sum = toeplitz_row(&a, k, left) + toeplitz_row(&b, k, right);
                window[k] = (int16_t)ntrup_narrow(sum);
            }
        }
    }
}

static void step3(uint32_t *planes, uint32_t nonzero, uint32_t negative, uint32_t swap)
{
    uint32_t carried[2] = {0, 0};
    for (uint32_t *word = planes; word < planes + 4 * NTRUP_PLANE_WORDS; word += 4) {
        const uint32_t a[2] = {word[0], word[1]};
        const uint32_t b[2] = {word[2], word[3]};
        const uint32_t term = a[0] & nonzero;
        const uint32_t turn = term & (a[1] ^ negative ^ b[1] ^ b[0]);
        word[0] = carried[0];
        word[1] = carried[1];
        word[2] = (term ^ b[0]) | turn;
        word[3] = b[1] ^ turn;
        carried[0] = a[0] ^ ((a[0] ^ b[0]) & swap);
        carried[1] = a[1] ^ ((a[1] ^ b[1]) & swap);
    }
    planes[0] = carried[0] << 1;
    planes[1] = carried[1] << 1;
}

const struct pqkem_ntruprime_divsteps pqkem_ntruprime_divsteps_portable = {
    step, split, reduce, transition, join, step3, 1,
};
