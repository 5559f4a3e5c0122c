#include "arch/portable/ntruprime/tags.h"
#include "core/secret.h"

typedef uint32_t key;

PQKEM_INLINE void order(key *a, key *b)
{
    const uint64_t difference = (uint64_t)*b - *a;
    const uint32_t change = (uint32_t)difference & pqkem_opaque((uint32_t)(difference >> 32));
    *a += change;
    *b -= change;
}

#include "arch/portable/ntruprime/network.h"

static void short_from_words(uint8_t packed[NTRUP_PACKED], uint32_t *words, size_t weight)
{
    tag_words(words, 0, NTRUP_POLY, weight);
    sort_dozens(words, NTRUP_POLY);
    for (size_t stride = DOZEN; stride < NTRUP_POLY; stride *= 8) {
        merge_eightfold(words, NTRUP_POLY, stride);
    }
    for (size_t i = 0; i < NTRUP_PACKED; i++, words += 4) {
        packed[i] = (uint8_t)((words[0] & 3) | (words[1] & 3) << 2 | (words[2] & 3) << 4 |
                              (words[3] & 3) << 6);
    }
}

const struct pqkem_ntruprime_sort pqkem_ntruprime_sort_portable = {short_from_words};
