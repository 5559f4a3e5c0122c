/* What an Mbed TLS application may ask about its post-quantum handshakes. It needs none of this in
 * order to make them. */
#ifndef PQKEM_MBEDTLS_H
#define PQKEM_MBEDTLS_H

#include <mbedtls/ssl.h>

#include <pqkem/tls.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The code point of the negotiated group. It is 0 until the handshake is over, and for TLS 1.2 and
 * PSK without key exchange. pqkem_tls_group_by_id returns NULL unless it is post-quantum. */
uint16_t pqkem_mbedtls_group(const mbedtls_ssl_context *ssl);

/* The name of that group if it is post-quantum, and otherwise "classical". */
const char *pqkem_mbedtls_group_name(const mbedtls_ssl_context *ssl);

#ifdef __cplusplus
}
#endif

#endif
