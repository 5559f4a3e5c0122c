/* The argument checks and the failure handling that every public call shares. */
#ifndef PQKEM_CORE_REQUEST_H
#define PQKEM_CORE_REQUEST_H

#include "core/call.h"

/* Gathers the first error of a public call, so that its checks read as a list. */
struct pqkem_request {
    struct pqkem_call call;
    const struct pqkem_set *set; /* one with no sizes if the context is unusable */
    enum pqkem_status status;
};

/* Checks the context and the size of its work area. */
void pqkem_request_open(struct pqkem_request *request, const struct pqkem_ctx *ctx,
                        enum pqkem_operation operation);

/* Fails the request with `error` unless `condition` holds. */
static inline void pqkem_require(struct pqkem_request *request, bool condition,
                                 enum pqkem_status error)
{
    if (request->status == PQKEM_OK && !condition) {
        request->status = error;
    }
}

void pqkem_require_bytes(struct pqkem_request *request, const void *bytes, size_t len,
                         size_t expected);

/* For the storage of a prepared key and its view. */
void pqkem_require_storage(struct pqkem_request *request, const void *key, const void *storage,
                           size_t len, size_t least);

/* Ends a request: wipes what it used and, if it failed, its two outputs. Inlined, so that the wipe
 * of the stack starts at the depth where the family's functions did. */
static inline __attribute__((always_inline)) enum pqkem_status
pqkem_request_close(struct pqkem_request *request, void *a, size_t a_len, void *b, size_t b_len)
{
    if (request->call.ctx != NULL) {
        pqkem_call_end(&request->call);
    }
    if (request->status != PQKEM_OK) {
        pqkem_wipe(a, a_len);
        pqkem_wipe(b, b_len);
    }
    return request->status;
}

/* A context whose random source hands out given bytes. */
struct pqkem_replay {
    struct pqkem_ctx ctx;
    const uint8_t *bytes;
    size_t left;
};

const struct pqkem_ctx *pqkem_replay_open(struct pqkem_replay *replay, const struct pqkem_ctx *ctx,
                                          const uint8_t *bytes, size_t len);

/* Turns too few or too many bytes into PQKEM_ERR_LENGTH, and then zeroes the two outputs. */
enum pqkem_status pqkem_replay_close(const struct pqkem_replay *replay, enum pqkem_status status,
                                     void *a, size_t a_len, void *b, size_t b_len);

#endif
