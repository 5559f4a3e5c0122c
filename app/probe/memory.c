/* The little of a C library that the probe needs where the real one cannot be traced: in an
 * emulator with no OS, and in a process whose own lies outside the traced file. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t __attribute__((aligned(1), may_alias)) word;

void *memset(void *memory, int value, size_t len)
{
    volatile uint8_t *out = memory;
    for (; len >= 8; len -= 8, out += 8) {
        *(volatile word *)out = (uint8_t)value * 0x0101010101010101U;
    }
    while (len-- > 0) {
        out[len] = (uint8_t)value;
    }
    return memory;
}

void *memmove(void *to, const void *from, size_t len)
{
    volatile uint8_t *out = to;
    const uint8_t *in = from;
    for (; len >= 8 && (uintptr_t)out - (uintptr_t)in >= len; len -= 8, out += 8, in += 8) {
        *(volatile word *)out = *(const word *)in;
    }
    for (size_t i = 0; i < len; i++) {
        const size_t at = (uintptr_t)out < (uintptr_t)in ? i : len - 1 - i;
        out[at] = in[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t len) __attribute__((alias("memmove")));

int memcmp(const void *a, const void *b, size_t len)
{
    int difference = 0;
    for (size_t i = 0; i < len && difference == 0; i++) {
        difference = ((const volatile uint8_t *)a)[i] - ((const uint8_t *)b)[i];
    }
    return difference;
}

unsigned long getauxval(unsigned long type)
{
    (void)type;
    return 0;
}
