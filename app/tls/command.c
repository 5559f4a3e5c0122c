/* The `tls` command: one handshake, whose bytes the host relays. docs/protocol.md has its records.
 */
#include "command.h"

#include <string.h>

#include "client.h"
#include "meter.h"
#include "record.h"

#define LEAST_HEAP_BYTES 1024
#define TLS_MAJOR_VERSION 3

struct attempt {
    struct tls_client *client;
    struct tls_wire wire;
    int result;
    struct bench_cost cost;
};

static void step(void *arg)
{
    struct attempt *attempt = arg;
    attempt->result = tls_client_step(attempt->client);
}

static void flush(struct tls_wire *wire)
{
    if (wire->out_len) {
        bench_send("wire", wire->out, wire->out_len);
    }
    wire->out_len = 0;
}

static const struct bench_error *fill(struct attempt *attempt, size_t wanted)
{
    struct tls_wire *wire = &attempt->wire;
    while (wire->in_len < wanted && attempt->result == MBEDTLS_ERR_SSL_WANT_READ) {
        size_t len;
        const struct bench_error *error =
            bench_receive("wire", wire->in + wire->in_len, wanted - wire->in_len, &len);
        if (error) {
            return error;
        }
        wire->in_len += len;
        if (!len) {
            attempt->result = MBEDTLS_ERR_SSL_CONN_EOF;
        }
    }
    return NULL;
}

/* Whole records, so that the figures do not depend on how the network cuts them up. */
static const struct bench_error *receive_record(struct attempt *attempt)
{
    struct tls_wire *wire = &attempt->wire;
    wire->in_len = wire->in_taken = 0;
    const struct bench_error *error = fill(attempt, TLS_RECORD_HEADER_BYTES);
    if (error || attempt->result != MBEDTLS_ERR_SSL_WANT_READ) {
        return error;
    }
    const size_t len = TLS_RECORD_HEADER_BYTES + ((size_t)wire->in[3] << 8 | wire->in[4]);
    if (wire->in[1] != TLS_MAJOR_VERSION || len > sizeof wire->in) {
        attempt->result = MBEDTLS_ERR_SSL_INVALID_RECORD;
    }
    return fill(attempt, len);
}

static const struct bench_error *shake_hands(struct attempt *attempt)
{
    const struct bench_error *error = NULL;
    do {
        const struct bench_cost cost = bench_meter(step, attempt);
        attempt->cost.count += cost.count;
        if (cost.stack_bytes > attempt->cost.stack_bytes) {
            attempt->cost.stack_bytes = cost.stack_bytes;
        }
        flush(&attempt->wire);
        if (attempt->result == MBEDTLS_ERR_SSL_WANT_READ) {
            error = receive_record(attempt);
        }
    } while (!error && attempt->result == MBEDTLS_ERR_SSL_WANT_READ);
    return error;
}

static const struct bench_error *run_tls(const char *const *words)
{
    const struct bench_bytes host = bench_input("host");
    char *name = bench_take(host.len + 1);
    struct attempt *attempt = bench_take(sizeof *attempt);
    struct tls_settings settings = {
        .group = words[0],
        .host = name,
        .authorities = bench_input("ca"),
        .psk = bench_input("psk"),
        .heap_bytes = bench_arena_left(),
    };
    if (!bench_parse_number(words[1], 10, &settings.time) || !host.len) {
        return &bench_error_usage;
    }
    if (!name || !attempt || settings.heap_bytes < LEAST_HEAP_BYTES) {
        return &bench_error_memory;
    }
    memcpy(name, host.bytes, host.len);
    settings.heap = bench_take(settings.heap_bytes);

    attempt->result = tls_client_open(&attempt->client, &settings, &attempt->wire);
    const struct bench_error *error = attempt->result ? NULL : shake_hands(attempt);
    const struct tls_outcome outcome = tls_client_close(attempt->client, &settings);
    if (error) {
        return error;
    }
    flush(&attempt->wire);
    bench_record_begin("handshake");
    bench_record_word("error", (uint32_t)-attempt->result);
    bench_record_word("certificate", outcome.certificate_faults);
    bench_record_text("group", outcome.group);
    bench_record_number("count", attempt->cost.count);
    bench_record_number("heap", (uint32_t)outcome.heap_bytes);
    bench_record_number("stack", attempt->cost.stack_bytes);
    bench_record_end();
    return NULL;
}

const struct bench_command bench_commands_tls[] = {
    {"tls", "GROUP SECONDS-SINCE-1970, after loading host, and ca or psk", 2, 2, run_tls},
    {NULL, NULL, 0, 0, NULL},
};
