/* Variants: rounded full */
#ifndef VARIANT
#define VARIANT rounded
#endif
#include "arch/portable/ntruprime/radix.c"
#include "ntruprime/tables.c"
#include "proof.h"

#define CODE PASTE(pqkem_ntruprime_, VARIANT, )

/* The pairs of a run are decoded alike, so one stands for each run. It takes any bytes, and any
 * entry below the modulus that merging the pair leaves. */
SLOW void proof_split(void)
{
    for (size_t i = 0; i < CODE.count; i++) {
        struct pqkem_ntruprime_run run = CODE.runs[i];
        int16_t values[2] = {(int16_t)any_in(0, (run.low * run.high - 1) >> 8 * run.bytes)};
        uint8_t bytes[2];
        run.first = 0;
        run.pairs = 1;
        split(values, bytes + sizeof bytes - run.bytes, &run);
        PROVE(values[0] >= 0 && values[0] < run.low);
        PROVE(run.high == 1 || (values[1] >= 0 && values[1] < run.high));
    }
}

/* Every run stays inside a polynomial and inside an encoding of the declared length. */
void memory_runs(void)
{
    int16_t values[NTRUP_POLY];
    uint8_t bytes[CODE.bytes];
    size_t at = 0;
    for (size_t i = 0; i < CODE.count; i++) {
        split(values, bytes + at, &CODE.runs[i]);
        merge(bytes + at, values, &CODE.runs[i]);
        at += (size_t)CODE.runs[i].pairs * CODE.runs[i].bytes;
    }
    PROVE(at == sizeof bytes);
}
