/* Another library's KEM behind one C interface. src/lib.rs has the same struct. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PEER_SEED_BYTES 64

/* Buffers have the set's sizes. `seed` is for peers that let the caller supply the randomness. */
struct peer {
    const char *name;
    const char *scheme;
    /* How the work of keygen, encaps and decaps differs from ours. */
    const char *notes[3];
    /* Whether `open` expands the key, so that decaps compares with our decaps-prepared. */
    bool prepared;
    bool (*keygen)(uint8_t *pk, uint8_t *sk, const uint8_t *seed);
    bool (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *seed);
    /* Loads a key that `keygen` made from that seed, or gives NULL. Not timed. */
    void *(*open)(const uint8_t *sk, const uint8_t *seed);
    void (*close)(void *key);
    bool (*decaps)(uint8_t *ss, const uint8_t *ct, void *key);
};

/* The peers in turn, then NULL. */
const struct peer *peer_crate_at(size_t index);
const struct peer *peer_openssl_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
