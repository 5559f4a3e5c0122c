/* The work area of one call, and the clean-up after it. */
#include "core/call.h"

#include <string.h>

/* Unoptimised code keeps every temporary on the stack. */
#ifdef __OPTIMIZE__
#define STACK_BYTES PQKEM_STACK_BYTES
#else
#define STACK_BYTES (PQKEM_STACK_BYTES * PQKEM_PER_BUILD(2, 3, 16))
#endif

void pqkem_wipe(void *memory, size_t len)
{
    if (memory != NULL) {
        memset(memory, 0, len);
        __asm__ volatile("" : : "r"(memory) : "memory");
    }
}

/* `len` is a multiple of 8. Small C libraries set memory a byte at a time, hence the loops. */
static inline __attribute__((always_inline)) void wipe_words(void *memory, size_t len)
{
#if UINTPTR_MAX > UINT32_MAX
    pqkem_wipe(memory, len);
#else
    volatile uint32_t *word = memory;
    volatile uint32_t *const end = word + len / 4;
    for (size_t runs = len / 64; runs > 0; runs--, word += 16) {
#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++) {
            word[i] = 0;
        }
    }
    while (word != end) {
        *word++ = 0;
    }
#endif
}

void *pqkem_take(struct pqkem_call *call, size_t bytes)
{
    uint8_t *memory = call->next;
    bytes = (bytes + PQKEM_ALIGN - 1) & ~(size_t)(PQKEM_ALIGN - 1);
    if (bytes > (size_t)(call->end - memory)) {
        __builtin_trap(); /* the declared size is wrong: never write past the caller's memory */
    }
    call->next = memory + bytes;
    if (call->next > call->peak) {
        call->peak = call->next;
    }
    return memory;
}

enum pqkem_status pqkem_draw(struct pqkem_call *call, uint8_t *out, size_t len)
{
    const struct pqkem_ctx *ctx = call->ctx;
    if (ctx->random == NULL || ctx->random(ctx->random_arg, out, len) != 0) {
        return PQKEM_ERR_RANDOM;
    }
    return PQKEM_OK;
}

void pqkem_call_begin(struct pqkem_call *call, const struct pqkem_ctx *ctx)
{
    call->ctx = ctx;
    call->params = ctx->set->params;
    call->next = call->peak = pqkem_align(ctx->work);
    call->end = (uint8_t *)ctx->work + ctx->work_len;
    call->slot = pqkem_slot_of(ctx->backend);
    call->scheduler = NULL;
}

static void wipe_work(const struct pqkem_call *call, void *work, size_t len)
{
#ifdef PQKEM_HAS_X86
    if (call->slot > 0) {
        pqkem_wipe_avx2(work, len);
        return;
    }
#endif
    (void)call;
    wipe_words(work, len);
}

/* Its frame lies where the frames of the family's functions lay. */
__attribute__((noinline)) void pqkem_call_end(struct pqkem_call *call)
{
    uint64_t stack[STACK_BYTES / sizeof(uint64_t)];
    uint8_t *work = pqkem_align(call->ctx->work);
    pqkem_clear_registers(call->ctx->cpu);
    wipe_work(call, work, (size_t)(call->peak - work));
    wipe_words(stack, sizeof stack);
}
