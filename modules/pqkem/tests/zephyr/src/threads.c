/* Two threads, each with a work area of its own, preempt each other in the middle of calls. With an
 * FPU, the assembly and the threads' own sums all keep values in its registers. */
#include <zephyr/ztest.h>

#include <pqkem/pqkem.h>

#include "transcript.h"

#define WORKERS 2
#define ROUNDS 8
#define STACK_BYTES 3072
#define PRIORITY K_PRIO_PREEMPT(1)

#ifdef CONFIG_FPU_SHARING
#define OPTIONS K_FP_REGS
#else
#define OPTIONS 0
#endif

static struct worker {
    struct k_thread thread;
    PQKEM_WORK(work, ML_KEM_768);
    uint8_t pk[PQKEM_ML_KEM_768_PUBLIC_KEY_BYTES];
    uint8_t sk[PQKEM_ML_KEM_768_SECRET_KEY_BYTES];
    uint8_t ct[PQKEM_ML_KEM_768_CIPHERTEXT_BYTES];
    int right;
    int preempted;
    float sum;
} workers[WORKERS];

static K_THREAD_STACK_ARRAY_DEFINE(stacks, WORKERS, STACK_BYTES);
static atomic_t switches;

static void work(void *arg, void *unused1, void *unused2)
{
    struct worker *worker = arg;
    ARG_UNUSED(unused1);
    ARG_UNUSED(unused2);
    struct pqkem_ctx ctx;
    if (pqkem_init(&ctx, &pqkem_ml_kem_768, worker->work, sizeof worker->work, NULL, NULL)) {
        return;
    }
    float sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const atomic_val_t before = atomic_get(&switches);
        worker->right += pqkem_gives_known_answer(&ctx, worker->pk, worker->sk, worker->ct);
        worker->preempted += atomic_get(&switches) > before + 1;
        sum += 0.5F * (float)worker->right;
    }
    worker->sum = sum;
}

ZTEST(threads, test_preempted_calls_give_known_answers)
{
    if (IS_ENABLED(CONFIG_ARCH_POSIX)) {
        ztest_test_skip(); /* no time passes there while a thread computes */
    }
    for (int i = 0; i < WORKERS; i++) {
        k_thread_create(&workers[i].thread, stacks[i], STACK_BYTES, work, &workers[i], NULL, NULL,
                        PRIORITY, OPTIONS, K_NO_WAIT);
    }
    /* At each tick, hand the CPU to the other worker, until one has finished. */
    while (k_thread_join(&workers[0].thread, K_NO_WAIT) != 0 &&
           k_thread_join(&workers[1].thread, K_NO_WAIT) != 0) {
        const atomic_val_t turn = atomic_inc(&switches);
        k_thread_priority_set(&workers[turn % WORKERS].thread, PRIORITY);
        k_thread_priority_set(&workers[(turn + 1) % WORKERS].thread, PRIORITY + 1);
        k_sleep(K_TICKS(1));
    }
    for (int i = 0; i < WORKERS; i++) {
        zassert_ok(k_thread_join(&workers[i].thread, K_FOREVER));
        zassert_equal(workers[i].right, ROUNDS);
        zassert_true(workers[i].preempted >= ROUNDS / 2, "the threads hardly took turns");
        zassert_equal((int)workers[i].sum, ROUNDS * (ROUNDS + 1) / 4);
    }
    TC_PRINT("%ld switches\n", (long)atomic_get(&switches));
}

ZTEST_SUITE(threads, NULL, NULL, NULL, NULL, NULL);
