/* What the C tests share. A test is a program that ends with `return test_result();`. */
#ifndef PQKEM_TEST_H
#define PQKEM_TEST_H

#include "core/call.h"
#include "generated/groups.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ALIGNED _Alignas(64)

/* Records a failure and goes on. Its value is the condition. */
#define CHECK(condition) test_check((condition), #condition, __FILE__, __LINE__)
bool test_check(bool passed, const char *text, const char *file, int line);

/* Says, in printf's form, what the next checks are about. Failures print it. */
__attribute__((format(printf, 1, 2))) void test_context(const char *format, ...);

/* Prints a summary. Fails if a check failed, or if none ran. */
int test_result(void);

/* A fixed-seed generator, as a number, as bytes and as a value from `low` to `high`. */
uint32_t test_random(void);
void test_random_bytes(void *out, size_t len);
int32_t test_random_in(int32_t low, int32_t high);

/* Runs the statement for each slot that this CPU supports. */
#define FOR_EACH_SLOT(slot)                             \
    for (unsigned slot = 0; slot < PQKEM_SLOTS; slot++) \
        if (pqkem_cpu_features() >> slot & 1)

enum pqkem_backend test_backend(unsigned slot);

/* A fresh call on a 256 KB work area, for kernels that need one. The next replaces it. */
struct pqkem_call *test_call(const struct pqkem_set *set, unsigned slot);

#endif
