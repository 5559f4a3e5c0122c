#include "client.h"

#include <string.h>

#include <mbedtls/asn1.h>
#include <mbedtls/memory_buffer_alloc.h>
#include <mbedtls/platform.h>
#include <mbedtls/psa_util.h>

#include "port.h"

#ifndef BENCH_TLS_STOCK
#include <pqkem/mbedtls.h>
#endif

#define PAINT 0xA5
#define FIRST_HEADER_BYTES 128 /* room for what the allocator keeps at the start of its heap */

struct tls_client {
    mbedtls_ssl_context ssl;
    mbedtls_ssl_config config;
    mbedtls_x509_crt authorities;
    uint16_t groups[2];
};

#ifdef BENCH_TLS_STOCK
static uint16_t group_id(const char *name)
{
    return strcmp(name, "X25519") == 0 ? MBEDTLS_SSL_IANA_TLS_GROUP_X25519 : 0;
}

/* Stock Mbed TLS cannot be asked, but it was offered no other. */
static const char *negotiated(const mbedtls_ssl_context *ssl)
{
    (void)ssl;
    return "X25519";
}
#else
static uint16_t group_id(const char *name)
{
    const struct pqkem_tls_group *group = pqkem_tls_group_by_name(name);
    return group ? group->id : 0;
}

static const char *negotiated(const mbedtls_ssl_context *ssl)
{
    return pqkem_mbedtls_group_name(ssl);
}
#endif

static uint32_t now;

static mbedtls_time_t seconds(mbedtls_time_t *unused)
{
    (void)unused;
    return (mbedtls_time_t)now;
}

mbedtls_ms_time_t mbedtls_ms_time(void)
{
    return (mbedtls_ms_time_t)now * 1000;
}

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context,
                                             uint8_t *output, size_t output_size,
                                             size_t *output_length)
{
    *output_length = output_size;
    return bench_port_entropy(context, output, output_size) ? PSA_ERROR_INSUFFICIENT_ENTROPY
                                                            : PSA_SUCCESS;
}

static int to_wire(void *context, const unsigned char *bytes, size_t len)
{
    struct tls_wire *wire = context;
    if (len > sizeof wire->out - wire->out_len) {
        return MBEDTLS_ERR_SSL_BUFFER_TOO_SMALL;
    }
    memcpy(wire->out + wire->out_len, bytes, len);
    wire->out_len += len;
    return (int)len;
}

static int from_wire(void *context, unsigned char *bytes, size_t capacity)
{
    struct tls_wire *wire = context;
    const size_t left = wire->in_len - wire->in_taken;
    const size_t len = left < capacity ? left : capacity;
    memcpy(bytes, wire->in + wire->in_taken, len);
    wire->in_taken += len;
    return len ? (int)len : MBEDTLS_ERR_SSL_WANT_READ;
}

/* They stay where they are, as a device's would in flash. Those of a bundle whose algorithms this
 * build lacks are passed over. */
static int trust(struct tls_client *client, struct bench_bytes der)
{
    unsigned char *next = (unsigned char *)der.bytes;
    const unsigned char *end = der.bytes + der.len;
    size_t len;

    for (const unsigned char *start = next; start < end; start = next) {
        if (mbedtls_asn1_get_tag(&next, end, &len,
                                 MBEDTLS_ASN1_CONSTRUCTED | MBEDTLS_ASN1_SEQUENCE)) {
            return MBEDTLS_ERR_X509_INVALID_FORMAT;
        }
        next += len;
        const int result =
            mbedtls_x509_crt_parse_der_nocopy(&client->authorities, start, (size_t)(next - start));
        if (result == MBEDTLS_ERR_X509_ALLOC_FAILED) {
            return MBEDTLS_ERR_SSL_ALLOC_FAILED;
        }
    }
    mbedtls_ssl_conf_ca_chain(&client->config, &client->authorities, NULL);
    mbedtls_ssl_conf_tls13_key_exchange_modes(&client->config,
                                              MBEDTLS_SSL_TLS1_3_KEY_EXCHANGE_MODE_EPHEMERAL);
    return client->authorities.version ? 0 : MBEDTLS_ERR_X509_INVALID_FORMAT;
}

static int share_key(struct tls_client *client, struct bench_bytes psk)
{
    static const unsigned char identity[] = "pqbench";

    mbedtls_ssl_conf_tls13_key_exchange_modes(&client->config,
                                              MBEDTLS_SSL_TLS1_3_KEY_EXCHANGE_MODE_PSK_EPHEMERAL);
    return mbedtls_ssl_conf_psk(&client->config, psk.bytes, psk.len, identity, sizeof identity - 1);
}

int tls_client_open(struct tls_client **opened, const struct tls_settings *settings,
                    struct tls_wire *wire)
{
    now = settings->time;
    (void)mbedtls_platform_set_time(seconds);
    mbedtls_memory_buffer_alloc_init(settings->heap, settings->heap_bytes);
    memset(settings->heap + FIRST_HEADER_BYTES, PAINT, settings->heap_bytes - FIRST_HEADER_BYTES);

    struct tls_client *client = *opened = mbedtls_calloc(1, sizeof *client);
    if (!client) {
        return MBEDTLS_ERR_SSL_ALLOC_FAILED;
    }
    mbedtls_ssl_init(&client->ssl);
    mbedtls_ssl_config_init(&client->config);
    mbedtls_x509_crt_init(&client->authorities);
    client->groups[0] = group_id(settings->group);
    if (!client->groups[0] || psa_crypto_init() != PSA_SUCCESS) {
        return MBEDTLS_ERR_SSL_BAD_CONFIG;
    }
    int result =
        mbedtls_ssl_config_defaults(&client->config, MBEDTLS_SSL_IS_CLIENT,
                                    MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT);
    mbedtls_ssl_conf_rng(&client->config, mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
    mbedtls_ssl_conf_groups(&client->config, client->groups);
    if (!result) {
        result = settings->psk.len ? share_key(client, settings->psk)
                                   : trust(client, settings->authorities);
    }
    if (!result) {
        result = mbedtls_ssl_setup(&client->ssl, &client->config);
    }
    mbedtls_ssl_set_bio(&client->ssl, wire, to_wire, from_wire, NULL);
    return result ? result : mbedtls_ssl_set_hostname(&client->ssl, settings->host);
}

int tls_client_step(struct tls_client *client)
{
    return mbedtls_ssl_handshake(&client->ssl);
}

struct tls_outcome tls_client_close(struct tls_client *client, const struct tls_settings *settings)
{
    struct tls_outcome outcome = {.group = "none", .heap_bytes = settings->heap_bytes};

    if (client) {
        outcome.certificate_faults = mbedtls_ssl_get_verify_result(&client->ssl);
        if (mbedtls_ssl_is_handshake_over(&client->ssl)) {
            outcome.group = negotiated(&client->ssl);
            (void)mbedtls_ssl_close_notify(&client->ssl);
        }
        mbedtls_ssl_free(&client->ssl);
        mbedtls_ssl_config_free(&client->config);
        mbedtls_x509_crt_free(&client->authorities);
    }
    mbedtls_psa_crypto_free();
    mbedtls_memory_buffer_alloc_free();
    while (settings->heap[outcome.heap_bytes - 1] == PAINT) {
        outcome.heap_bytes--;
    }
    return outcome;
}
