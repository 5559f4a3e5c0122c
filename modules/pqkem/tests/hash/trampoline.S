/* For registers.c. */
#include <pqkem/config.h>

/* size_t changed_registers(void (*kernel)(void), const uintptr_t arguments[5]) calls the kernel and
 * returns how many of the registers that it must preserve have changed. */
#if defined(PQKEM_HAS_M4)
#include "arch/m4/asm.inc"

#define KEPT 4, 5, 6, 7, 8, 9, 10, 11

function changed_registers
    push {r4-r12, lr}
    mov r12, r0
    ldm r1, {r0-r4}
    push {r4, r5}
    .irp n, KEPT
    mov r\n, #0x11111111 * \n
    .endr
    blx r12
    movs r0, #0
    .irp n, KEPT
    cmp r\n, #0x11111111 * \n
    it ne
    addne r0, #1
    .endr
    add sp, #8
    pop {r4-r12, pc}
end_function changed_registers

function careless_kernel
    mov r9, #0
    mov r11, #0
    bx lr
end_function careless_kernel

#elif defined(PQKEM_HAS_NEON)
#include "arch/neon/hash/asm.inc"

#define KEPT 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define KEPT_VECTORS 8, 9, 10, 11, 12, 13, 14, 15

function changed_registers
    save_vectors
    save_scalars
    str x18, [sp]
    mov x16, x0
    ldr x4, [x1, #32]
    ldp x2, x3, [x1, #16]
    ldp x0, x1, [x1]
    .irp n, KEPT
    mov x\n, #100 * \n
    .endr
    .irp n, KEPT_VECTORS
    fmov d\n, #\n\().0
    .endr
    blr x16
    mov x0, #0
    .irp n, KEPT
    cmp x\n, #100 * \n
    cinc x0, x0, ne
    .endr
    .irp n, KEPT_VECTORS
    fmov d0, #\n\().0
    fcmp d0, d\n
    cinc x0, x0, ne
    .endr
    ldr x18, [sp]
    restore_scalars
    restore_vectors
    ret
end_function changed_registers

function careless_kernel
    mov x18, #0
    movi d9, #0
    ret
end_function careless_kernel

#else
    .section .note.GNU-stack, "", %progbits
#endif
