/* The matrix is one serial SHAKE128 stream, which leaves a core's vector pipelines idle. A ring
 * that has `passes` fills them: while some of the stream is left, each transform squeezes two
 * blocks. */
#ifndef PQKEM_LWR_OVERLAP_H
#define PQKEM_LWR_OVERLAP_H

#include "hash/sponge.h"
#include "lwr/lwr.h"

struct pqkem_lwr;

#ifdef PQKEM_LWR_OVERLAP

/* A call's stream, all of which is public. */
struct pqkem_lwr_overlap {
    const struct pqkem_lwr_passes *passes; /* NULL if this ring and CPU do not overlap */
    struct pqkem_sponge sponge;
    uint8_t *out;
    size_t len;
    size_t written;
};

void pqkem_lwr_overlap_begin(struct pqkem_lwr *lwr);

/* Starts the stream, in `len` bytes of the work area, unless the ring does not overlap. */
bool pqkem_lwr_overlap_start(const struct pqkem_lwr *lwr, const uint8_t *seed, size_t len);

/* Where the stream goes, or NULL if none was started. */
const uint8_t *pqkem_lwr_overlap_bytes(const struct pqkem_lwr *lwr);

/* If these bytes are in the stream, returns once they are written. */
void pqkem_lwr_overlap_await(const struct pqkem_lwr *lwr, const uint8_t *bytes, size_t len);

/* Transforms a public or a secret polynomial, unless nothing is left of the stream. */
bool pqkem_lwr_overlap_transform(const struct pqkem_lwr *lwr, void *poly, bool secret);

#else

#define pqkem_lwr_overlap_begin(lwr) ((void)0)
#define pqkem_lwr_overlap_start(lwr, seed, len) false
#define pqkem_lwr_overlap_bytes(lwr) NULL
#define pqkem_lwr_overlap_await(lwr, bytes, len) ((void)0)
#define pqkem_lwr_overlap_transform(lwr, poly, secret) false

#endif

#endif
