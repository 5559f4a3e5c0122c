/* void pqkem_clear_registers(unsigned cpu): see seam/backend.h. */
    .text
    .globl pqkem_clear_registers
    .type pqkem_clear_registers, @function
pqkem_clear_registers:
    test $2, %edi
    jz 2f
    test $4, %edi
    jz 1f
    .irp r, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vpxord %xmm\r, %xmm\r, %xmm\r
    .endr
    .irp r, 0, 1, 2, 3, 4, 5, 6, 7
    kxorw %k\r, %k\r, %k\r
    .endr
1:  vzeroupper
2:  .irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pxor %xmm\r, %xmm\r
    .endr
    ret
    .size pqkem_clear_registers, . - pqkem_clear_registers

    .section .note.GNU-stack, "", @progbits
