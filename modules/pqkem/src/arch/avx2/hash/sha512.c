/* SHA-512 with scalar rounds and a vector message schedule. The two halves of a vec expand two
 * blocks during the rounds of the first (Gueron and Krasnov). */
#include "arch/vector/vec_shuffle.h"
#include "seam/sha2.h"

/* Round i of eight, on variables that stay in place while their roles move. `carried` is b ^ c, and
 * becomes the next round's. Compilers spill and reorder this badly, hence the assembly. */
VEC_INLINE void round_of(uint64_t v[8], uint64_t *carried, int i, const uint64_t *word)
{
    uint64_t x;
    uint64_t y;
    __asm__("add %[word], %[h]\n\t"
            "rorx $14, %[e], %[x]\n\t"
            "rorx $18, %[e], %[y]\n\t"
            "xor %[y], %[x]\n\t"
            "andn %[g], %[e], %[y]\n\t"
            "add %[y], %[h]\n\t"
            "mov %[f], %[y]\n\t"
            "and %[e], %[y]\n\t"
            "add %[y], %[h]\n\t"
            "rorx $41, %[e], %[y]\n\t"
            "xor %[y], %[x]\n\t"
            "add %[x], %[h]\n\t"
            "add %[h], %[d]"
            : [h] "+&r"(v[(15 - i) % 8]), [d] "+&r"(v[(11 - i) % 8]), [x] "=&r"(x), [y] "=&r"(y)
            : [e] "r"(v[(12 - i) % 8]), [f] "r"(v[(13 - i) % 8]), [g] "r"(v[(14 - i) % 8]),
              [word] "m"(*word)
            : "cc");
    __asm__("rorx $28, %[a], %[x]\n\t"
            "rorx $34, %[a], %[y]\n\t"
            "xor %[y], %[x]\n\t"
            "rorx $39, %[a], %[y]\n\t"
            "xor %[y], %[x]\n\t"
            "mov %[a], %[y]\n\t"
            "xor %[b], %[y]\n\t"
            "and %[y], %[carried]\n\t"
            "xor %[b], %[carried]\n\t"
            "add %[carried], %[h]\n\t"
            "add %[x], %[h]"
            : [h] "+&r"(v[(15 - i) % 8]), [carried] "+&r"(*carried), [x] "=&r"(x), [y] "=&r"(y)
            : [a] "r"(v[(8 - i) % 8]), [b] "r"(v[(9 - i) % 8])
            : "cc");
    *carried = y;
}

VEC_INLINE int rotated_bytes(int i, int by)
{
    return (i & 4) * 0x202 + (2 * i + by) % 8 + (2 * i + 1 + by) % 8 * 0x100;
}

VEC_INLINE vec rotated(vec a, int by)
{
    return by == 8 ? v8_lookup(a, V16_TABLE(rotated_bytes, 1))
                   : vec_or(v64_shr(a, by), v64_shl(a, 64 - by));
}

VEC_INLINE vec sigma(vec a, int first, int second, int shift)
{
    return vec_xor(vec_xor(rotated(a, first), rotated(a, second)), v64_shr(a, shift));
}

/* w[i] holds two words of each block. This replaces it with those that come 16 later. */
VEC_INLINE void expand(vec w[8], int i)
{
    w[i] = vec_opaque(w[i]); /* or GCC keeps an earlier `seventh` on the stack for this */
    const vec fifteenth = VEC_WINDOW(w[i], w[(i + 1) % 8], 8);
    const vec seventh = VEC_WINDOW(w[(i + 4) % 8], w[(i + 5) % 8], 8);
    w[i] = v64_add(v64_add(w[i], seventh), sigma(fifteenth, 1, 8, 7));
    w[i] = v64_add(w[i], sigma(w[(i + 7) % 8], 19, 61, 6));
}

VEC_INLINE int reversed_bytes(int i, int last)
{
    return ((2 * i % 16) ^ last) * 0x101 - 0x100;
}

/* Adds the working variables to the hash value, and starts the next block from that. */
VEC_INLINE void feed_forward(uint64_t v[8], uint64_t *hash)
{
    VEC_UNROLL
    for (int i = 0; i < 8; i++) {
        v[i] += hash[i];
        __asm__("" : "+r"(v[i])); /* keeps it scalar */
        *(volatile uint64_t *)&hash[i] = v[i];
    }
}

/* Hashes `first`, and leaves in `later` the words of `second` plus their constants. */
VEC_INLINE void hash_and_expand(uint64_t v[8], uint64_t later[80], const uint8_t *first,
                                const uint8_t *second)
{
    uint64_t now[16];
    uint64_t carried = v[1] ^ v[2];
    vec w[8];
    VEC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        w[i] = v8_lookup(vec_load_halves(first + 16 * i, second + 16 * i),
                         V16_TABLE(reversed_bytes, 7));
        vec_store_halves(now + 2 * i, later + 2 * i,
                         v64_add(w[i], vec_load_twice(pqkem_sha512_constants + 2 * i)));
    }
#pragma GCC unroll 1
    for (size_t t = 16; t < 80; t += 16) {
        VEC_UNROLL
        for (int i = 0; i < 16; i += 2) {
            expand(w, i / 2);
            round_of(v, &carried, i % 8, now + i);
            round_of(v, &carried, i % 8 + 1, now + i + 1);
            const vec constants = vec_load_twice(pqkem_sha512_constants + t + i);
            vec_store_halves(now + i, later + t + i, v64_add(w[i / 2], constants));
            __asm__ volatile("" : : "r"(now) : "memory"); /* the words go through memory */
        }
    }
    VEC_UNROLL
    for (int i = 0; i < 16; i++) {
        round_of(v, &carried, i % 8, now + i);
    }
}

static void compress(void *state, const uint8_t *blocks, size_t count)
{
    uint64_t *hash = state;
    uint64_t *later = hash + 8;
    uint64_t v[8];
    VEC_UNROLL
    for (int i = 0; i < 8; i++) {
        v[i] = hash[i];
    }
    for (; count > 0; count -= 2, blocks += 256) {
        hash_and_expand(v, later, blocks, count > 1 ? blocks + 128 : blocks);
        feed_forward(v, hash);
        if (count == 1) {
            return;
        }
        uint64_t carried = v[1] ^ v[2];
#pragma GCC unroll 1
        for (const uint64_t *word = later; word < later + 80; word += 8) {
            VEC_UNROLL
            for (int i = 0; i < 8; i++) {
                round_of(v, &carried, i, word + i);
            }
        }
        feed_forward(v, hash);
    }
}

const struct pqkem_sha2_kernels pqkem_sha512_avx2 = {compress, 0, NULL};
