/* Conversions between a lane's two little-endian words and its interleaved form, in which bit k of
 * `even` is bit 2k of the lane and bit k of `odd` is bit 2k + 1. A Keccak state is 25 pairs of
 * words, even first. All instructions are 32 bits wide and leave the flags alone. */

/* Exchanges the bits of `low` under mask << shift with those of `high` under `mask`. */
.macro swap_bits low, high, shift, mask, temporary
    eor.w \temporary, \high, \low, lsr #\shift
    and \temporary, \temporary, #\mask
    eor.w \high, \high, \temporary
    eor.w \low, \low, \temporary, lsl #\shift
.endm

/* In place, 12 cycles. Afterwards `even` holds bytes 0, 2, 4, 6 and `odd` holds bytes 1, 3, 5, 7. */
.macro lane_to_bytes even, odd, temporary
    swap_bits \even, \odd, 1, 0x55555555, \temporary
    swap_bits \even, \odd, 2, 0x33333333, \temporary
    swap_bits \even, \odd, 4, 0x0F0F0F0F, \temporary
.endm

/* In place, 16 cycles. Afterwards `even` holds halfwords 0 and 2, and `odd` halfwords 1 and 3. */
.macro lane_to_halfwords even, odd, temporary
    lane_to_bytes \even, \odd, \temporary
    swap_bits \even, \odd, 8, 0x00FF00FF, \temporary
.endm

/* 18 cycles. Destroys `even` and `odd`. `high` may be either of them; `low` is a third register. */
.macro lane_to_words low, high, even, odd
    lane_to_halfwords \even, \odd, \low
    pkhbt \low, \even, \odd, lsl #16
    pkhtb \high, \odd, \even, asr #16
.endm
