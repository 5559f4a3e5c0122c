/* X25519 (RFC 7748) for Cortex-M4. No branch or address depends on a scalar or a point.
 *
 * Buffers may have any alignment. The scalar is clamped and the point's top bit is ignored. Each
 * call wipes its stack, and leaves no secret in a register. The FPU is not used. */
#ifndef PQKEM_TLS_X25519_H
#define PQKEM_TLS_X25519_H

#include <stdint.h>

#define PQKEM_X25519_BYTES 32

/* The result is all zero if the point has a small order. */
void pqkem_x25519_m4(uint8_t out[PQKEM_X25519_BYTES], const uint8_t scalar[PQKEM_X25519_BYTES],
                     const uint8_t point[PQKEM_X25519_BYTES]);

/* The same for the point 9, in less than half the time. */
void pqkem_x25519_base_m4(uint8_t out[PQKEM_X25519_BYTES],
                          const uint8_t scalar[PQKEM_X25519_BYTES]);

#endif
