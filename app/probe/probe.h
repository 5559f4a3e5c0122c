/* Runs the library's operations on different secrets and the same public values, for the checks of
 * constant time and of leftovers. Link with --wrap=pqkem_declassify. */
#ifndef PROBE_H
#define PROBE_H

#include <stdbool.h>

#include <pqkem/pqkem.h>

/* pqbench/verify/check.py has the same list. */
enum probe_operation {
    PROBE_KEYGEN,
    PROBE_KEYGEN_PREPARED,
    PROBE_ENCAPS,
    PROBE_ENCAPS_PREPARED,
    PROBE_DECAPS,          /* with the import */
    PROBE_DECAPS_PREPARED, /* with the preparation */
    PROBE_OPERATIONS,
    PROBE_X25519 = PROBE_OPERATIONS, /* these two need the Cortex-M4 backend, and no set */
    PROBE_X25519_BASE,
};

/* Makes the key pair and the ciphertext that stay fixed. `extensions` replaces the CPU's feature
 * bits from 8 up. False if the backend does not run here. */
bool probe_open(const struct pqkem_set *set, enum pqkem_backend backend, unsigned extensions);

/* Chooses an operation and its secrets: the random bytes and the secret key. Variant 0 has the key
 * that the ciphertext was made for, 2 is all zeros, 3 is all ones, and the rest are pseudo-random.
 *
 * Some public values come from secrets, as the seed of the matrix does. The first run of variant 0
 * records all that the library declares public, and later runs get those values in place of their
 * own. So every later run must take the same path. */
void probe_load(enum probe_operation operation, unsigned variant);

/* Runs it. `around`, unless NULL, is called with true just before and with false just after.
 * Returns the status. */
int probe_run(void (*around)(bool running));

/* Digests of what the last run left on the stack, in the work area and in vector registers. */
enum { PROBE_STACK, PROBE_WORK, PROBE_REGISTERS, PROBE_PLACES };
uint32_t probe_leftovers(unsigned place);

#endif
