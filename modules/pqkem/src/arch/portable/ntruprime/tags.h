/* The tags that Short() puts in the low bits of its words. */
#ifndef PQKEM_ARCH_PORTABLE_NTRUPRIME_TAGS_H
#define PQKEM_ARCH_PORTABLE_NTRUPRIME_TAGS_H

#include "hash/words.h"
#include "seam/ntruprime.h"

/* Tags words `from` to `to` - 1. Those past NTRUP_P become greater than any other. */
static inline void tag_words(uint32_t *words, size_t from, size_t to, size_t weight)
{
    for (size_t i = from; i < to; i++) {
        words[i] = i >= NTRUP_P ? UINT32_MAX
                   : i < weight ? pqkem_little32(words[i]) & ~1U
                                : (pqkem_little32(words[i]) & ~2U) | 1;
    }
}

#endif
