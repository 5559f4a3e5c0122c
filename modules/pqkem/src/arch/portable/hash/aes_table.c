/* AES-256 from one table of 1 KB. Its timing depends on the key, which must be public. */
#include "arch/portable/hash/aes_parts.h"

/* The table's entry for byte `row` of a column. */
PQKEM_INLINE uint32_t entry(uint32_t column, unsigned row)
{
    return pqkem_aes_table[column >> 8 * row & 0xFF];
}

/* A column after a whole round and after the last round, from the four that feed its rows. */
PQKEM_INLINE uint32_t mixed(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return entry(a, 0) ^ pqkem_ror32(entry(b, 1), 24) ^ pqkem_ror32(entry(c, 2), 16) ^
           pqkem_ror32(entry(d, 3), 8);
}

PQKEM_INLINE uint32_t substituted(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return (entry(a, 0) >> 8 & 0xFF) | (entry(b, 1) & 0xFF00) | (entry(c, 2) & 0xFF0000) |
           (entry(d, 3) << 8 & 0xFF000000);
}

static uint32_t sub_word(uint32_t word)
{
    return substituted(word, word, word, word);
}

void pqkem_aes_table_expand(uint32_t *schedule, const uint8_t key[32])
{
    pqkem_aes_expand_words(schedule, key, sub_word);
}

static void stream(const uint32_t *schedule, uint8_t *out, size_t blocks, uint32_t nonce,
                   uint32_t counter)
{
    for (; blocks > 0; blocks--, counter++, out += 16) {
        const uint32_t *key = schedule;
        uint32_t a = key[0] ^ nonce;
        uint32_t b = key[1];
        uint32_t c = key[2];
        uint32_t d = key[3] ^ __builtin_bswap32(counter);
        for (key += 4; key < schedule + 4 * PQKEM_AES_ROUNDS; key += 4) {
            const uint32_t next_a = key[0] ^ mixed(a, b, c, d);
            const uint32_t next_b = key[1] ^ mixed(b, c, d, a);
            const uint32_t next_c = key[2] ^ mixed(c, d, a, b);
            d = key[3] ^ mixed(d, a, b, c);
            a = next_a;
            b = next_b;
            c = next_c;
        }
        pqkem_store32(out, key[0] ^ substituted(a, b, c, d));
        pqkem_store32(out + 4, key[1] ^ substituted(b, c, d, a));
        pqkem_store32(out + 8, key[2] ^ substituted(c, d, a, b));
        pqkem_store32(out + 12, key[3] ^ substituted(d, a, b, c));
    }
}

const struct pqkem_aes_kernels pqkem_aes_public_portable = {
    .expand = pqkem_aes_table_expand,
    .stream = stream,
};
