/* Calls an x86-64 function with the trap flag set, and shows a callback the registers before each
 * of its instructions. The trap is synchronous, so the callback may do anything. */
#define _GNU_SOURCE
#include <cpuid.h>
#include <signal.h>
#include <stdint.h>
#include <ucontext.h>

#define TRAP_FLAG 0x100

typedef void (*subject)(uint64_t, uint64_t, uint64_t, uint64_t);

static subject entry;
static void (*observer)(const greg_t *registers, const void *xsave);
static greg_t frame;

static void on_trap(int number, siginfo_t *info, void *context)
{
    mcontext_t *cpu = &((ucontext_t *)context)->uc_mcontext;
    (void)number;
    (void)info;
    if (frame == 0 && cpu->gregs[REG_RIP] == (greg_t)entry) {
        frame = cpu->gregs[REG_RSP];
    }
    if (cpu->gregs[REG_RSP] <= frame) {
        observer(cpu->gregs, cpu->fpregs);
    } else if (frame != 0) {
        cpu->gregs[REG_EFL] &= ~TRAP_FLAG;
    }
}

int step_through(subject function, const uint64_t arguments[4],
                 void (*callback)(const greg_t *, const void *))
{
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    struct sigaction old;
    entry = function;
    observer = callback;
    frame = 0;
    if (sigaction(SIGTRAP, &action, &old) != 0) {
        return 1;
    }
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    function(arguments[0], arguments[1], arguments[2], arguments[3]);
    return sigaction(SIGTRAP, &old, NULL);
}

/* Where a component of the CPU's state lies in an XSAVE area. */
unsigned xsave_offset(unsigned component)
{
    unsigned words[4];
    __cpuid_count(0xD, component, words[0], words[1], words[2], words[3]);
    return words[1];
}
