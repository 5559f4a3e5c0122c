/* The kernels of struct pqkem_lwr_rounding, two values to a word. Bits that a shift carries from one
 * value into its neighbour land above those that the seam promises. */
#include "arch/m4/asm.inc"

#define WORDS r4, r5, r6, r7, r8, r9, r10, r11

/* void (int16_t *values, size_t count, unsigned offset, unsigned shift); 36 bytes of stack */
function pqkem_lwr_round_m4
    push.w {r4-r11, lr}
    pkhbt r2, r2, r2, lsl #16
1:  ldm.w r0, {WORDS}
    .irp word, WORDS
    uadd16 \word, \word, r2
    lsr.w \word, \word, r3
    .endr
    stm.w r0!, {WORDS}
    subs r1, #16
    bne 1b
    pop.w {r4-r11, pc}
end_function pqkem_lwr_round_m4

/* void (int16_t *values, const int16_t *others, size_t count, unsigned shift); 36 bytes of stack */
function pqkem_lwr_subtract_m4
    push.w {r4-r11, lr}
    mov.w r12, #-1
    lsl.w r3, r12, r3
    mov.w r12, #0x80008000 /* lends to each half, so that no borrow crosses between them */
1:  .rept 2
    ldm.w r0, {r4-r7}
    ldm.w r1!, {r8-r11}
    .irp word, r4, r5, r6, r7
    orr.w \word, \word, r12
    .endr
    mla r4, r8, r3, r4
    mla r5, r9, r3, r5
    mla r6, r10, r3, r6
    mla r7, r11, r3, r7
    stm.w r0!, {r4-r7}
    .endr
    subs r2, #16
    bne 1b
    pop.w {r4-r11, pc}
end_function pqkem_lwr_subtract_m4

/* uint32_t (int16_t *values, size_t count, unsigned bits); 36 bytes of stack */
function pqkem_lwr_sign_extend_m4
    push.w {r4-r11, lr}
    mov.w r12, #0x10001
    lsl.w r2, r12, r2
    sub.w r3, r2, r12 /* the fields */
    lsr.w r2, r2, #1  /* their sign bits */
    mov.w r12, #0     /* what changed */
1:  ldm.w r0, {WORDS}
    .irp word, WORDS
    and.w lr, \word, r3
    eor.w lr, lr, r2
    usub16 lr, lr, r2
    eor.w \word, \word, lr
    orr.w r12, r12, \word
    str.w lr, [r0], #4
    .endr
    subs r1, #16
    bne 1b
    orr.w r12, r12, r12, lsl #16
    lsr.w r0, r12, #16
    pop.w {r4-r11, pc}
end_function pqkem_lwr_sign_extend_m4
