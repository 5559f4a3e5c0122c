/* print_digests CASES [BACKEND]: a line "set backend digest" for each backend that this CPU runs,
 * so that builds for different CPUs can be compared on many cases. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test.h"
#include "transcript.h"

int main(int argc, char **argv)
{
    static uint8_t pk[4096], sk[4096], ct[4096];
    const unsigned cases = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
    for (size_t i = 0; pqkem_set_at(i) != NULL; i++) {
        const struct pqkem_set *set = pqkem_set_at(i);
        FOR_EACH_SLOT (slot) {
            if (argc > 2 && strcmp(argv[2], pqkem_backend_name(test_backend(slot))) != 0) {
                continue;
            }
            const uint64_t digest = pqkem_transcript(test_call(set, slot)->ctx, cases, pk, sk, ct);
            printf("%s %s %08lx%08lx\n", set->name, pqkem_backend_name(test_backend(slot)),
                   (unsigned long)(digest >> 32), (unsigned long)(digest & 0xFFFFFFFF));
        }
    }
    return 0;
}
