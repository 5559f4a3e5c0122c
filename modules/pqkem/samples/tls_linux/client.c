/* Connects to a TLS server, checks its certificate and name, sends a line and prints the reply. */
#include <stdio.h>

#include <pqkem/mbedtls.h>

#include "common.h"

static bool talk(mbedtls_ssl_context *ssl)
{
    static const unsigned char greeting[] = "hello\n";
    unsigned char reply[256];
    int len;

    printf("group: %s\n", pqkem_mbedtls_group_name(ssl));
    if (failed(mbedtls_ssl_write(ssl, greeting, sizeof greeting - 1), "send")) {
        return false;
    }
    do {
        len = mbedtls_ssl_read(ssl, reply, sizeof reply);
    } while (len == MBEDTLS_ERR_SSL_WANT_READ ||
             len == MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET);
    if (failed(len, "receive")) {
        return false;
    }
    printf("reply: %.*s", len, (const char *)reply);
    (void)mbedtls_ssl_close_notify(ssl);
    return true;
}

int main(int argc, char **argv)
{
    mbedtls_net_context connection;
    mbedtls_ssl_context ssl;
    mbedtls_ssl_config config;
    mbedtls_x509_crt authorities;
    mbedtls_x509_crt certificate;
    mbedtls_pk_context key;

    if (argc != 4 && argc != 6) {
        fputs("Usage: tls_client HOST PORT CA.pem [CERTIFICATE.pem KEY.pem]\n", stderr);
        return 2;
    }
    mbedtls_net_init(&connection);
    mbedtls_ssl_init(&ssl);
    mbedtls_ssl_config_init(&config);
    mbedtls_x509_crt_init(&authorities);
    mbedtls_x509_crt_init(&certificate);
    mbedtls_pk_init(&key);

    bool failure =
        failed(configure(&config, MBEDTLS_SSL_IS_CLIENT), "start") ||
        failed(require_certificate(&config, &authorities, argv[3]), "read the authorities") ||
        (argc == 6 && failed(present_certificate(&config, &certificate, &key, argv[4], argv[5]),
                             "read the certificate and key")) ||
        failed(mbedtls_ssl_setup(&ssl, &config), "set up") ||
        failed(mbedtls_ssl_set_hostname(&ssl, argv[1]), "use that host name") ||
        failed(mbedtls_net_connect(&connection, argv[1], argv[2], MBEDTLS_NET_PROTO_TCP),
               "connect") ||
        failed(shake_hands(&ssl, &connection), "make a post-quantum handshake") || !talk(&ssl);

    mbedtls_net_free(&connection);
    mbedtls_ssl_free(&ssl);
    mbedtls_ssl_config_free(&config);
    mbedtls_x509_crt_free(&authorities);
    mbedtls_x509_crt_free(&certificate);
    mbedtls_pk_free(&key);
    mbedtls_psa_crypto_free();
    return failure;
}
