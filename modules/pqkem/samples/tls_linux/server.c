/* Serves one TLS client after another, and sends back what each of them sends. With a file of
 * authorities, it admits only clients that have a certificate from one of them. */
#include <stdio.h>

#include <pqkem/mbedtls.h>

#include "common.h"

static void echo(mbedtls_ssl_context *ssl)
{
    unsigned char data[256];
    int len;

    printf("group: %s\n", pqkem_mbedtls_group_name(ssl));
    do {
        len = mbedtls_ssl_read(ssl, data, sizeof data);
    } while (len > 0 && !failed(mbedtls_ssl_write(ssl, data, (size_t)len), "send"));
    (void)mbedtls_ssl_close_notify(ssl);
}

static void serve(mbedtls_net_context *listener, const mbedtls_ssl_config *config)
{
    mbedtls_net_context connection;
    mbedtls_ssl_context ssl;

    puts("listening");
    mbedtls_net_init(&connection);
    while (!failed(mbedtls_net_accept(listener, &connection, NULL, 0, NULL), "accept")) {
        mbedtls_ssl_init(&ssl);
        if (!failed(mbedtls_ssl_setup(&ssl, config), "set up") &&
            !failed(shake_hands(&ssl, &connection), "make a post-quantum handshake")) {
            echo(&ssl);
        }
        mbedtls_ssl_free(&ssl);
        mbedtls_net_free(&connection);
    }
}

int main(int argc, char **argv)
{
    static mbedtls_net_context listener;
    static mbedtls_ssl_config config;
    static mbedtls_x509_crt authorities;
    static mbedtls_x509_crt certificate;
    static mbedtls_pk_context key;

    if (argc != 5 && argc != 6) {
        fputs("Usage: tls_server ADDRESS PORT CERTIFICATE.pem KEY.pem [CLIENT-CA.pem]\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    mbedtls_net_init(&listener);
    mbedtls_ssl_config_init(&config);
    mbedtls_x509_crt_init(&authorities);
    mbedtls_x509_crt_init(&certificate);
    mbedtls_pk_init(&key);

    if (!failed(configure(&config, MBEDTLS_SSL_IS_SERVER), "start") &&
        !failed(present_certificate(&config, &certificate, &key, argv[3], argv[4]),
                "read the certificate and key") &&
        (argc == 5 ||
         !failed(require_certificate(&config, &authorities, argv[5]), "read the authorities")) &&
        !failed(mbedtls_net_bind(&listener, argv[1], argv[2], MBEDTLS_NET_PROTO_TCP), "listen")) {
        serve(&listener, &config);
    }
    return 1;
}
