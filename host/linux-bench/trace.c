/* The program that the aarch64-model target runs under QEMU.
 *
 *   trace-bench SET BACKEND              checks the known answer
 *   trace-bench SET BACKEND KEYS GLOB... runs each matching operation between mark_begin and
 *                                        mark_end, and prints its name each time */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

void mark_begin(void);
void mark_end(void);

static char **globs;
static volatile bool marking; /* keeps the compiler from dropping or merging the marks */

__attribute__((noinline)) void mark_begin(void)
{
    marking = true;
}

__attribute__((noinline)) void mark_end(void)
{
    marking = false;
}

static bool is_wanted(const char *name)
{
    for (char **glob = globs; *glob; glob++) {
        if (fnmatch(*glob, name, 0) == 0) {
            return true;
        }
    }
    return false;
}

static void run_marked(struct workload *load, size_t operation, size_t key)
{
    const char *name = workload_operation(load, operation);
    if (is_wanted(name)) {
        mark_begin();
        workload_run(load, operation, key);
        mark_end();
        puts(name);
    } else if (!workload_is_kernel(operation)) {
        workload_run(load, operation, key);
    }
}

/* Returns where a wrong answer came, or NULL. */
static const char *trace(struct workload *load)
{
    const char *wrong = workload_fill(load, run_marked);
    for (size_t operation = 0; !wrong && workload_operation(load, operation); operation++) {
        if (workload_is_kernel(operation)) {
            run_marked(load, operation, 0);
        }
    }
    return wrong;
}

static struct workload *open_by_name(const char *name, const char *backend, size_t keys)
{
    const struct pqkem_set *set = pqkem_find_set(name);
    for (enum pqkem_backend each = 0; set && each < PQKEM_BACKENDS; each++) {
        if (strcmp(pqkem_backend_name(each), backend) == 0) {
            return workload_open(set, each, keys);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    bool tracing = argc > 3;
    struct workload *load =
        argc < 3 ? NULL : open_by_name(argv[1], argv[2], tracing ? strtoul(argv[3], NULL, 10) : 1);
    if (!load) {
        (void)fputs("Name a set and a backend that this build has.\n", stderr);
        return EXIT_FAILURE;
    }
    const char *wrong = NULL;
    if (tracing) {
        globs = argv + 4;
        wrong = trace(load);
    } else if (!workload_knows_answer(load)) {
        wrong = "the known-answer test";
    }
    if (wrong) {
        (void)fprintf(stderr, "Wrong answer: %s on %s, in %s.\n", argv[1], argv[2], wrong);
    }
    workload_close(load);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
