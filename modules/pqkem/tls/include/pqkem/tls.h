/* Post-quantum key shares for TLS 1.3, for any TLS stack. docs/tls.md lists the groups.
 *
 * Elliptic curves and randomness come from the PSA Crypto API, which the caller has initialised.
 * Nothing is allocated. A call that fails leaves no secret behind, and `work` is always wiped. */
#ifndef PQKEM_TLS_H
#define PQKEM_TLS_H

#include <stdbool.h>

#include <pqkem/pqkem.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PQKEM_TLS_X25519MLKEM768 0x11EC
#define PQKEM_TLS_SECP256R1MLKEM768 0x11EB
#define PQKEM_TLS_SECP384R1MLKEM1024 0x11ED
#define PQKEM_TLS_MLKEM512 0x0200
#define PQKEM_TLS_MLKEM768 0x0201
#define PQKEM_TLS_MLKEM1024 0x0202

enum pqkem_tls_status {
    PQKEM_TLS_OK = 0,
    PQKEM_TLS_ERR_SHARE = -1,  /* the peer's share is invalid: send illegal_parameter */
    PQKEM_TLS_ERR_MEMORY = -2, /* PSA ran out of memory or of key slots */
    PQKEM_TLS_ERR_FAILED = -3, /* anything else, such as the random source: send internal_error */
};

struct pqkem_tls_group {
    const char *name; /* "X25519MLKEM768" */
    uint16_t id;      /* the NamedGroup code point */
    const struct pqkem_set *set;
    const struct pqkem_tls_curve *curve; /* private; NULL unless the group is a hybrid */
};

/* The groups of this build: in turn, by code point, or by name in any case. NULL if none. */
const struct pqkem_tls_group *pqkem_tls_group_at(size_t index);
const struct pqkem_tls_group *pqkem_tls_group_by_id(uint16_t id);
const struct pqkem_tls_group *pqkem_tls_group_by_name(const char *name);

/* The sizes of the buffers below, in bytes. */
struct pqkem_tls_sizes {
    size_t client_share;
    size_t server_share;
    size_t secret;
    size_t client; /* struct pqkem_tls_client, in memory that is aligned as malloc's is */
    size_t offer_work;
    size_t answer_work;
    size_t finish_work;
};

struct pqkem_tls_sizes pqkem_tls_sizes_of(const struct pqkem_tls_group *group);

/* The client's private keys between its offer and the server's answer. */
struct pqkem_tls_client;

/* Client: makes new keys and writes their share. After a success, pqkem_tls_finish or
 * pqkem_tls_abandon must follow. */
PQKEM_MUST_CHECK enum pqkem_tls_status pqkem_tls_offer(const struct pqkem_tls_group *group,
                                                       struct pqkem_tls_client *client,
                                                       uint8_t *client_share, void *work);

/* Server: checks the client's share, and writes its own and the input to the key schedule. */
PQKEM_MUST_CHECK enum pqkem_tls_status pqkem_tls_answer(const struct pqkem_tls_group *group,
                                                        uint8_t *server_share, uint8_t *secret,
                                                        const uint8_t *client_share,
                                                        size_t client_share_len, void *work);

/* Client: checks the server's share, and writes the input to the key schedule. It destroys the
 * keys, whatever the result. */
PQKEM_MUST_CHECK enum pqkem_tls_status pqkem_tls_finish(struct pqkem_tls_client *client,
                                                        uint8_t *secret,
                                                        const uint8_t *server_share,
                                                        size_t server_share_len, void *work);

/* Destroys the keys. It does nothing if they are gone already, or if `client` is all zero. */
void pqkem_tls_abandon(struct pqkem_tls_client *client);

#ifdef __cplusplus
}
#endif

#endif
