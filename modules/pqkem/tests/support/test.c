#include "test.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned long checks;
static unsigned long failures;
static char context[160];

bool test_check(bool passed, const char *text, const char *file, int line)
{
    checks++;
    if (!passed && ++failures <= 20) {
        printf("%s:%d: failed: %s [%s]\n", file, line, text, context);
    }
    return passed;
}

void test_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

int test_result(void)
{
    printf("%lu checks, %lu wrong\n", checks, failures);
    return checks > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

uint32_t test_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
    return (uint32_t)(state >> 32);
}

void test_random_bytes(void *out, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)out)[i] = (uint8_t)(test_random() >> 24);
    }
}

int32_t test_random_in(int32_t low, int32_t high)
{
    const uint64_t span = (uint64_t)((int64_t)high - low + 1);
    return (int32_t)(low + (int64_t)(span * test_random() >> 32));
}

enum pqkem_backend test_backend(unsigned slot)
{
    enum pqkem_backend backend = PQKEM_BACKEND_PORTABLE;
    while (pqkem_slot_of(backend) != slot) {
        backend++;
    }
    return backend;
}

static int draw(void *arg, uint8_t *out, size_t len)
{
    (void)arg;
    test_random_bytes(out, len);
    return 0;
}

struct pqkem_call *test_call(const struct pqkem_set *set, unsigned slot)
{
    static uint8_t work[256 * 1024];
    static struct pqkem_ctx ctx;
    static struct pqkem_call call;
    if (pqkem_init(&ctx, set, work, sizeof work, draw, NULL) != PQKEM_OK ||
        pqkem_use_backend(&ctx, test_backend(slot)) != PQKEM_OK) {
        abort();
    }
    pqkem_call_begin(&call, &ctx);
    return &call;
}
