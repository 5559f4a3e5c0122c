/* A TLS client that never waits: the caller moves its bytes. Its code and Mbed TLS are what the
 * flash figures weigh. */
#ifndef BENCH_TLS_CLIENT_H
#define BENCH_TLS_CLIENT_H

#include <mbedtls/ssl.h>

#include "arena.h"

#define TLS_RECORD_HEADER_BYTES 5

struct tls_settings {
    const char *group;
    uint32_t time; /* in seconds since 1970 */
    const char *host;
    struct bench_bytes authorities; /* DER certificates, one after another */
    struct bench_bytes psk;         /* of the identity "pqbench"; empty to use the certificates */
    uint8_t *heap;
    size_t heap_bytes;
};

/* The wire. It stands for the network's buffers, and is no part of the figures. */
struct tls_wire {
    uint8_t in[TLS_RECORD_HEADER_BYTES + 16384 + 256];
    size_t in_len;
    size_t in_taken;
    uint8_t out[2 * MBEDTLS_SSL_OUT_CONTENT_LEN];
    size_t out_len;
};

struct tls_client;

/* Returns 0 or an error of Mbed TLS. Either way tls_client_close must follow. */
int tls_client_open(struct tls_client **opened, const struct tls_settings *settings,
                    struct tls_wire *wire);

/* Returns 0 once the handshake is over, MBEDTLS_ERR_SSL_WANT_READ, or an error. */
int tls_client_step(struct tls_client *client);

struct tls_outcome {
    const char *group;
    uint32_t certificate_faults; /* MBEDTLS_X509_BADCERT_* */
    size_t heap_bytes;           /* the most that was in use, with the allocator's overhead */
};

/* Puts a close_notify on the wire if the handshake is over, and frees everything. */
struct tls_outcome tls_client_close(struct tls_client *client, const struct tls_settings *settings);

#endif
