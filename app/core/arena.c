#include "arena.h"

#include <string.h>

#include <pqkem/pqkem.h>

#include "port.h"

#define ALIGNMENT 64
#define MAX_INPUTS 8

const struct bench_error bench_error_memory = {"memory", "the firmware has too little memory"};

static _Alignas(ALIGNMENT) uint8_t arena[BENCH_ARENA_BYTES];
static size_t used;

static struct input {
    char name[16];
    struct bench_bytes value;
} inputs[MAX_INPUTS];
static size_t input_count;

static struct input *find(const char *name)
{
    for (size_t i = 0; i < input_count; i++) {
        if (strcmp(inputs[i].name, name) == 0) {
            return &inputs[i];
        }
    }
    return NULL;
}

const struct bench_error *bench_arena_load(const char *name, const char *hex)
{
    struct input *input = find(name);
    if (!input && input_count < MAX_INPUTS && strlen(name) < sizeof input->name) {
        input = &inputs[input_count++];
        memcpy(input->name, name, strlen(name) + 1);
        input->value = (struct bench_bytes){arena + used, 0};
    }
    if (!input || input != &inputs[input_count - 1]) {
        return &bench_error_usage;
    }
    if (strlen(hex) / 2 > sizeof arena - used) {
        return &bench_error_memory;
    }
    size_t len = 0;
    const bool valid = bench_parse_hex(hex, arena + used, sizeof arena - used, &len);
    input->value.len += len;
    used += len;
    return valid ? NULL : &bench_error_usage;
}

struct bench_bytes bench_input(const char *name)
{
    const struct input *input = find(name);
    return input ? input->value : (struct bench_bytes){arena, 0};
}

size_t bench_arena_left(void)
{
    return (sizeof arena - used) & ~(size_t)(ALIGNMENT - 1);
}

void *bench_take(size_t bytes)
{
    if (bytes > bench_arena_left()) {
        return NULL;
    }
    uint8_t *memory = arena + sizeof arena - bench_arena_left();
    used = (size_t)(memory - arena) + bytes;
    return memory;
}

void bench_arena_reset(void)
{
    pqkem_wipe(arena, used);
    used = 0;
    input_count = 0;
}
