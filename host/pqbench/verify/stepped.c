/* Traces x86-64 code in this process, one instruction at a time, with the CPU's trap flag. That
 * reaches AVX-512, VAES and the SHA extensions, which Valgrind cannot run. Linked with the probe.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <ucontext.h>

#include "trace.h"

int probe_run(void (*around)(bool running));

static struct trace *current;

static void on_step(int number, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uint64_t address = (uint64_t)registers[REG_RIP];
    uint64_t sum = 0;
    (void)number;
    (void)info;
    if (address - current->base < current->size) {
        const uint16_t *site = current->sites[address - current->base];
        for (unsigned i = 0; i < WATCHED && site[i] != 0; i++) {
            sum = trace_mix(sum, (uint64_t)registers[site[i] - 1]);
        }
    }
    trace_note(current, address, sum);
}

static void set_trap_flag(bool on)
{
    const uint64_t flag = 0x100;
    __builtin_ia32_writeeflags_u64((__builtin_ia32_readeflags_u64() & ~flag) | on * flag);
}

/* The handler has its own stack, so that it leaves nothing on the one under inspection. */
int probe_run_stepped(struct trace *trace, bool stepping)
{
    static char memory[1 << 16];
    const stack_t stack = {.ss_sp = memory, .ss_size = sizeof memory};
    const struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    stack_t old_stack;
    struct sigaction old_action;
    current = trace;
    if (sigaltstack(&stack, &old_stack) != 0 || sigaction(SIGTRAP, &action, &old_action) != 0) {
        return 1;
    }
    trace_note(trace, trace->base, 0);
    const int status = probe_run(stepping ? set_trap_flag : NULL);
    return status | sigaction(SIGTRAP, &old_action, NULL) | sigaltstack(&old_stack, NULL);
}
