/* Bytes into and out of a bit-interleaved Keccak state. Both loops take two lanes a turn, and may be
 * entered halfway. */
#include "arch/m4/asm.inc"
#include "arch/m4/hash/lanes.inc"

/* swap_bits, for a `high` that is rotated left by 8. */
.macro swap_turned_bits low, high, shift, mask, temporary
    eor.w \temporary, \high, \low, ror #24 + \shift
    and \temporary, \temporary, #\mask
    eor.w \high, \high, \temporary
    eor.w \low, \low, \temporary, ror #8 - \shift
.endm

/* Needs the GE flags set to select bytes 0 and 2. */
.macro absorb_lane
    ldr.n r4, [r1, #4]
    ldr.n r5, [r0]
    ldr.w r6, [r0, #4]
    ldr.w r3, [r1], #8
    pkhbt r12, r3, r4, lsl #16 /* bytes 0, 1, 4, 5 */
    pkhtb r4, r4, r3, asr #16  /* bytes 2, 3, 6, 7 */
    ror.w r4, r4, #24
    sel r3, r12, r4 /* bytes 0, 2, 4, 6 */
    sel r4, r4, r12 /* bytes 7, 1, 3, 5 */
    swap_turned_bits r3, r4, 4, 0x0F0F0F0F, r12
    swap_turned_bits r3, r4, 2, 0x33333333, r12
    swap_turned_bits r3, r4, 1, 0x55555555, r12
    eor.w r5, r5, r3
    str.w r5, [r0], #8
    eor.w r6, r6, r4, ror #8
    str r6, [r0, #-4]
.endm

/* void pqkem_keccak_absorb_m4(uint64_t *lanes, const uint8_t *in, size_t count). Stack: 16 bytes. */
function pqkem_keccak_absorb_m4
    push {r4-r6, lr}
    lsrs r2, r2, #1
    mov r3, #0x00FF00FF
    uadd8 r3, r3, r3
    bcs.w 2f
    subs.w r2, r2, #1
1:  absorb_lane
2:  absorb_lane
    subs r2, #1
    bpl 1b
    pop {r4-r6, pc}
end_function pqkem_keccak_absorb_m4

/* Converts the lane in r3 and r4, and stores it just after loading the next, which hides a cycle. */
.macro extract_lane
    lane_to_words r12, lr, r3, r4
    ldr.w r4, [r1, #12]
    ldr.w r3, [r1, #8]!
    str.w lr, [r0, #4]
    str.w r12, [r0], #8
.endm

/* void pqkem_keccak_extract_m4(uint8_t *out, const uint64_t *lanes, size_t count). Stack: 8 bytes.
 * The last lane is outside the loop. */
function pqkem_keccak_extract_m4
    push {r4, lr}
    lsrs r2, r2, #1
    ldr.n r3, [r1]
    ldr.n r4, [r1, #4]
    bcc.n 2f
    beq.n 3f
1:  extract_lane
2:  extract_lane
    subs r2, #1
    bne 1b
3:  lane_to_words r2, r3, r3, r4
    str.n r2, [r0]
    str.n r3, [r0, #4]
    pop {r4, pc}
end_function pqkem_keccak_extract_m4
