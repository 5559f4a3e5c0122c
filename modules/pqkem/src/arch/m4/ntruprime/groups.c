#include "arch/portable/ntruprime/message.h"
#include "arch/portable/ntruprime/tags.h"

void pqkem_m4_ntruprime_columns(int16_t *spectrum, const int16_t *poly);
void pqkem_m4_ntruprime_rows(int16_t *spectrum, size_t rows);
void pqkem_m4_ntruprime_products(int16_t *out, const int16_t *a, const int16_t *b);
void pqkem_m4_ntruprime_rows_inverse(int16_t *spectrum, size_t rows);
void pqkem_m4_ntruprime_columns_inverse(int16_t *wide, int16_t *spectrum);
void pqkem_m4_ntruprime_fold(int16_t *wide, size_t count);

const struct pqkem_ntruprime_ring pqkem_ntruprime_ring_m4 = {
    pqkem_m4_ntruprime_columns,         pqkem_m4_ntruprime_rows,
    pqkem_m4_ntruprime_products,        pqkem_m4_ntruprime_rows_inverse,
    pqkem_m4_ntruprime_columns_inverse, pqkem_m4_ntruprime_fold,
};

void pqkem_m4_ntruprime_step(int16_t pairs[4][NTRUP_JUMP], size_t length, int f0, int g0,
                             uint32_t swap);
void pqkem_m4_ntruprime_split(int16_t *spectrum, const int16_t *window);
void pqkem_m4_ntruprime_transition(int16_t *spectra, const int16_t *matrix);
void pqkem_m4_ntruprime_join(int16_t *out, const int16_t *spectrum);
void pqkem_m4_ntruprime_step3(uint32_t *planes, uint32_t nonzero, uint32_t negative, uint32_t swap);

const struct pqkem_ntruprime_divsteps pqkem_ntruprime_divsteps_m4 = {
    .step = pqkem_m4_ntruprime_step,
    .split = pqkem_m4_ntruprime_split,
    .transition = pqkem_m4_ntruprime_transition,
    .join = pqkem_m4_ntruprime_join,
    .step3 = pqkem_m4_ntruprime_step3,
    .lanes = 1,
};

void pqkem_m4_ntruprime_affine(int16_t *poly, int times, int plus);
void pqkem_m4_ntruprime_third(int16_t *poly);
void pqkem_m4_ntruprime_mod3(int16_t *poly, int plus);

const struct pqkem_ntruprime_maps pqkem_ntruprime_maps_m4 = {
    pqkem_m4_ntruprime_affine,
    pqkem_m4_ntruprime_third,
    pqkem_m4_ntruprime_mod3,
};

void pqkem_m4_ntruprime_from_words(void *words);

const struct pqkem_ntruprime_lpr pqkem_ntruprime_lpr_m4 = {
    pqkem_m4_ntruprime_from_words,
    pqkem_ntruprime_embed,
    pqkem_ntruprime_extract,
};

void pqkem_m4_ntruprime_merge(uint8_t *out, int16_t *values, const struct pqkem_ntruprime_run *run);
void pqkem_m4_ntruprime_unmerge(int16_t *values, const uint8_t *in,
                                const struct pqkem_ntruprime_run *run);
_Static_assert(offsetof(struct pqkem_ntruprime_run, after) == 16, "maps.S reads this struct");

const struct pqkem_ntruprime_radix pqkem_ntruprime_radix_m4 = {
    pqkem_m4_ntruprime_merge,
    pqkem_m4_ntruprime_unmerge,
};

void pqkem_m4_ntruprime_tag(uint32_t *words, size_t runs, uint32_t clear, uint32_t set);
void pqkem_m4_ntruprime_sort(uint8_t packed[NTRUP_PACKED], uint32_t *words);

static void short_from_words(uint8_t packed[NTRUP_PACKED], uint32_t *words, size_t weight)
{
    tag_by_runs(words, weight, pqkem_m4_ntruprime_tag);
    pqkem_m4_ntruprime_sort(packed, words);
}

const struct pqkem_ntruprime_sort pqkem_ntruprime_sort_m4 = {short_from_words};
