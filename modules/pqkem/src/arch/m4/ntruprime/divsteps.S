/* Group ntruprime_divsteps of seam/ntruprime.h, but for the transition. */
#include "arch/m4/ntruprime/modular.inc"

#define BLOCK 32
#define ROW 320

/* Steps the pair at r0, up to r1. */
.macro step_pair
    mov.w r11, #0
1:  .irp at, 0, 12
    load r0, \at, r4, r5, r6
    load r0, (192 + \at), r7, r8, r9
    step_word r4, r7, \at
    step_word r5, r8, (\at + 4)
    step_word r6, r9, (\at + 8)
    .endr
    add.w r0, r0, #24
    cmp.w r0, r1
    blo.w 1b
.endm

/* r11 carries the chosen coefficient from the word before. */
.macro step_word x, y, at
    times2 r10, \y, r2, \x, r3, lr, r12
    str.w r10, [r0, #192 + \at]
    sel \x, \y, \x
    orr.w \y, r11, \x, lsl #16
    lsr.w r11, \x, #16
    str.w \y, [r0, #\at]
.endm

/* void step(int16_t pairs[4][96], size_t length, int f0, int g0, uint32_t swap). A product with
 * 1 / q modulo 2^32 makes f0 and g0 into factors, at the cost of -2^-32. */
function pqkem_m4_ntruprime_step
    push.w {r1, r4-r11, lr}
    ldr.w r4, [sp, #40]
    constant r5, Q_INVERSE
    constant lr, PLANTARD
    uadd8 r4, r4, r4              /* sets all GE flags, or none */
    rsb.w r3, r3, #0
    mul r2, r2, r5
    mul r3, r3, r5
    add.w r1, r0, #192
    step_pair
    ldr.w r1, [sp]
    add.w r0, r0, #192
    add.w r1, r0, r1, lsl #1
    step_pair
    pop.w {r1, r4-r11, pc}
end_function pqkem_m4_ntruprime_step

.macro split_word x, y, at, odd
    sadd16 r3, \x, \y
    .if \odd
    ssub16 \x, \y, \x
    .else
    ssub16 \x, \x, \y
    .endif
    str.w r3, [r0, #\at]
    str.w \x, [r0, #ROW + \at]
.endm

.macro split_block odd
    .irp at, 0, 16
    load r1, \at, r4, r5, r6, r7
    load r1, (9 * BLOCK + \at), r8, r9, r10, r11
    split_word r4, r8, \at, \odd
    split_word r5, r9, (\at + 4), \odd
    split_word r6, r10, (\at + 8), \odd
    split_word r7, r11, (\at + 12), \odd
    .endr
    add.w r1, r1, #BLOCK
    add.w r0, r0, #BLOCK
.endm

/* void split(int16_t *spectrum, const int16_t *window) */
function pqkem_m4_ntruprime_split
    push.w {r4-r11, lr}
    add.w r2, r1, #9 * BLOCK
1:  split_block 0
    cmp.w r1, r2
    beq.w 2f
    split_block 1
    b.w 1b
2:  pop.w {r4-r11, pc}
end_function pqkem_m4_ntruprime_split

.macro join_block operation
    .irp at, 0, 16
    load r1, \at, r4, r5, r6, r7
    load r1, (ROW + \at), r8, r9, r10, r11
    \operation r4, r4, r8
    \operation r5, r5, r9
    \operation r6, r6, r10
    \operation r7, r7, r11
    .irp x, r4, r5, r6, r7
    times \x, \x, r3, lr, r8
    .endr
    store r0, \at, r4, r5, r6, r7
    .endr
    add.w r1, r1, #BLOCK
    add.w r0, r0, #BLOCK
.endm

/* void join(int16_t *out, const int16_t *spectrum). The output is blocks 6 to 8 and then 0 to 8,
 * as sums and differences in turn. */
function pqkem_m4_ntruprime_join
    push.w {r4-r11, lr}
    constant r3, ONE
    constant lr, PLANTARD
    add.w r2, r0, #12 * BLOCK
    add.w r12, r1, #9 * BLOCK
    add.w r1, r1, #6 * BLOCK
1:  join_block sadd16
    cmp.w r1, r12
    bne.w 2f
    sub.w r1, r1, #9 * BLOCK
2:  join_block ssub16
    cmp.w r0, r2
    bne.w 1b
    pop.w {r4-r11, pc}
end_function pqkem_m4_ntruprime_join

/* void step3(uint32_t *planes, uint32_t nonzero, uint32_t negative, uint32_t swap) */
function pqkem_m4_ntruprime_step3
    push.w {r4-r8, lr}
    uadd8 r3, r3, r3              /* sets all GE flags, or none */
    add.w r3, r0, #48 * 16
1:  .set .Lslot, 0
    .rept 12
    load r0, .Lslot, r4, r5, r6, r7
    store r0, .Lslot, r12, lr
    sel r12, r6, r4
    sel lr, r7, r5
    and.w r4, r4, r1
    eor.w r5, r5, r2
    eor.w r5, r5, r7
    eor.w r5, r5, r6
    and.w r5, r5, r4
    eor.w r6, r6, r4
    orr.w r6, r6, r5
    eor.w r7, r7, r5
    store r0, (.Lslot + 8), r6, r7
    .set .Lslot, .Lslot + 16
    .endr
    add.w r0, r0, #12 * 16
    cmp.w r0, r3
    bne.w 1b
    sub.w r0, r0, #48 * 16
    lsl.w r12, r12, #1
    lsl.w lr, lr, #1
    store r0, 0, r12, lr
    pop.w {r4-r8, pc}
end_function pqkem_m4_ntruprime_step3
