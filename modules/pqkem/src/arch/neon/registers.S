/* void pqkem_clear_registers(unsigned cpu): see seam/backend.h. */
#include "arch/neon/asm.inc"

function pqkem_clear_registers
    .irp r, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    movi v\r\().2d, #0
    .endr
    /* The caller owns the low halves of these. Writing a low half clears the high one. */
    .irp r, 8, 9, 10, 11, 12, 13, 14, 15
    mov v\r\().8b, v\r\().8b
    .endr
    ret
end_function pqkem_clear_registers
