/* void pqkem_clear_registers(unsigned cpu): see seam/backend.h. */
    .text
    .balign 4
    .globl pqkem_clear_registers
    .type pqkem_clear_registers, %function
pqkem_clear_registers:
    .irp r, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    movi v\r\().2d, #0
    .endr
    /* The caller owns the low halves of these. Writing a low half clears the high one. */
    .irp r, 8, 9, 10, 11, 12, 13, 14, 15
    mov v\r\().8b, v\r\().8b
    .endr
    ret
    .size pqkem_clear_registers, . - pqkem_clear_registers

    .section .note.GNU-stack, "", %progbits
