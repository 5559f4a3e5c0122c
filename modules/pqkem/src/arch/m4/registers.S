#include "arch/m4/asm.inc"

/* void pqkem_clear_registers(unsigned slot): see seam/backend.h. */
function pqkem_clear_registers
#ifdef __ARM_FP
    movs r0, #0
    .irp pair, 0, 1, 2, 3, 4, 5, 6, 7
    vmov d\pair, r0, r0
    .endr
#endif
    bx lr
end_function pqkem_clear_registers
