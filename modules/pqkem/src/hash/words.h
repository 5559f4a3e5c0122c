/* Words as the hashes read and write them, at any alignment and on either byte order. */
#ifndef PQKEM_HASH_WORDS_H
#define PQKEM_HASH_WORDS_H

#include <stdint.h>

/* For code whose speed depends on constant arguments being folded, even at -Os. */
#define PQKEM_INLINE static inline __attribute__((always_inline))

struct pqkem_loose32 {
    uint32_t value;
} __attribute__((packed, may_alias));

PQKEM_INLINE uint32_t pqkem_little32(uint32_t value)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap32(value);
}

PQKEM_INLINE uint32_t pqkem_get_le32(const uint8_t *in)
{
    return pqkem_little32(((const struct pqkem_loose32 *)in)->value);
}

PQKEM_INLINE void pqkem_put_le32(uint8_t *out, uint32_t value)
{
    ((struct pqkem_loose32 *)out)->value = pqkem_little32(value);
}

PQKEM_INLINE uint32_t pqkem_get_be32(const uint8_t *in)
{
    return __builtin_bswap32(pqkem_get_le32(in));
}

PQKEM_INLINE void pqkem_put_be32(uint8_t *out, uint32_t value)
{
    pqkem_put_le32(out, __builtin_bswap32(value));
}

PQKEM_INLINE uint64_t pqkem_get_be64(const uint8_t *in)
{
    return (uint64_t)pqkem_get_be32(in) << 32 | pqkem_get_be32(in + 4);
}

/* Rotations to the right, by any amount. */
PQKEM_INLINE uint32_t pqkem_ror32(uint32_t value, unsigned by)
{
    return value >> (by & 31) | value << (-by & 31);
}

PQKEM_INLINE uint64_t pqkem_ror64(uint64_t value, unsigned by)
{
    return value >> (by & 63) | value << (-by & 63);
}

#endif
