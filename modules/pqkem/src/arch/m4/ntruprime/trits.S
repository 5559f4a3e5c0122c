/* Polynomials modulo 3 with a byte for each coefficient, so that one long multiplication makes 16
 * products. No byte ever carries into the next. */
#include "arch/m4/ntruprime/modular.inc"

/* 16 is 1 modulo 3, so a byte may become the sum of its halves: at most 30. */
.macro shrink x, t
    and.w \t, \x, #0xF0F0F0F0
    eor.w \x, \x, \t
    add.w \x, \x, \t, lsr #4
.endm

/* Shrinks six words. */
.macro shrink_words to, to_offset, from_offset
    load sp, \from_offset, r1, r2, r3, r4, r5, r6
    .irp x, r1, r2, r3, r4, r5, r6
    shrink \x, r7
    .endr
    store \to, \to_offset, r1, r2, r3, r4, r5, r6
.endm

/* The frame: 30 words of sums, of which the lowest six are complete after each strip. */
#define SUMS 0
#define OUT 120
#define STRIP 124
#define OTHER 128
#define LEFT 132

/* Adds one word of b times the strip in r1 to r6. The sums move down by six words. */
.macro trit_column j, s0, s1, s2, s3, s4, s5
    ldr.w lr, [r0, #4 * (\j)]
    umlal \s0, \s1, r1, lr
    umlal \s1, \s2, r2, lr
    umlal \s2, \s3, r3, lr
    umlal \s3, \s4, r4, lr
    umlal \s4, \s5, r5, lr
    str.w \s0, [sp, #SUMS + 4 * (\j)]
    .if \j < 18
    ldr.w \s0, [sp, #SUMS + 4 * (\j + 12)]
    .else
    mov.w \s0, #0
    .endif
    umlal \s5, \s0, r6, lr
.endm

/* A strip of six words of a adds at most 96 to a sum. */
function pqkem_m4_ntruprime_trits_multiply
    mov.w r3, #4
    push.w {r0-r11, lr}
    sub.w sp, sp, #120
    mov.w r3, #0
    .irp at, 24, 48, 72, 96
    store sp, (SUMS + \at), r3, r3, r3, r3, r3, r3
    .endr
1:  ldr.w lr, [sp, #STRIP]
    ldr.w r0, [sp, #OTHER]
    load sp, (SUMS + 24), r7, r8, r9, r10, r11, r12
    ldm lr!, {r1-r6}
    str.w lr, [sp, #STRIP]
    .irp j, 0, 6, 12, 18
    trit_column (\j + 0), r7, r8, r9, r10, r11, r12
    trit_column (\j + 1), r8, r9, r10, r11, r12, r7
    trit_column (\j + 2), r9, r10, r11, r12, r7, r8
    trit_column (\j + 3), r10, r11, r12, r7, r8, r9
    trit_column (\j + 4), r11, r12, r7, r8, r9, r10
    trit_column (\j + 5), r12, r7, r8, r9, r10, r11
    .endr
    store sp, (SUMS + 96), r7, r8, r9, r10, r11, r12
    ldr.w r0, [sp, #OUT]
    ldr.w r8, [sp, #LEFT]
    shrink_words r0, 0, SUMS
    add.w r0, r0, #24
    sub.w r8, r8, #1
    str.w r0, [sp, #OUT]
    str.w r8, [sp, #LEFT]
    tst.w r8, #1
    bne.w 1b
    cmp.w r8, #0
    beq.w 2f
    .irp at, 24, 48, 72, 96       /* halfway: from 192 to 30 */
    shrink_words sp, (SUMS + \at), (SUMS + \at)
    .endr
    b.w 1b
2:  .irp at, 0, 24, 48, 72
    shrink_words r0, \at, (SUMS + 24 + \at)
    .endr
    add.w sp, sp, #136
    pop.w {r4-r11, pc}
end_function pqkem_m4_ntruprime_trits_multiply

.macro trit_difference x, y
    usub8 \x, \x, \y
    sel \y, r12, lr
    uadd8 \x, \x, \y
.endm

function pqkem_m4_ntruprime_trits_subtract
    push.w {r4-r11, lr}
    mov.w r12, #0
    mov.w lr, #0x03030303
1:  .irp at, 0, 16, 32
    load r1, \at, r4, r5, r6, r7
    load r2, \at, r8, r9, r10, r11
    trit_difference r4, r8
    trit_difference r5, r9
    trit_difference r6, r10
    trit_difference r7, r11
    store r0, \at, r4, r5, r6, r7
    .endr
    add.w r1, r1, #48
    add.w r2, r2, #48
    add.w r0, r0, #48
    subs.w r3, r3, #12
    bne.w 1b
    pop.w {r4-r11, pc}
end_function pqkem_m4_ntruprime_trits_subtract

function pqkem_m4_ntruprime_trits_combine
    push.w {r4-r11, lr}
    add.w r3, r0, r2, lsl #2
    add.w r4, r3, r2, lsl #2
    add.w r5, r4, r2, lsl #2
    add.w r6, r1, r2, lsl #2
1:  .irp at, 0, 4, 8, 12
    ldr.w r7, [r0, #\at]
    ldr.w r8, [r3, #\at]
    ldr.w r9, [r4, #\at]
    ldr.w r10, [r5, #\at]
    ldr.w r11, [r1, #\at]
    ldr.w r12, [r6, #\at]
    add.w r8, r8, r9
    add.w r7, r7, r8
    add.w r7, r7, r11
    add.w r10, r10, r8
    add.w r10, r10, r12
    shrink r7, r8
    shrink r10, r8
    str.w r7, [r3, #\at]
    str.w r10, [r4, #\at]
    .endr
    .irp pointer, r0, r3, r4, r5, r1, r6
    add.w \pointer, \pointer, #16
    .endr
    subs.w r2, r2, #4
    bne.w 1b
    pop.w {r4-r11, pc}
end_function pqkem_m4_ntruprime_trits_combine
