#include "record.h"

#include <string.h>

#include "port.h"

#define CRC_POLYNOMIAL 0xEDB88320U

static uint32_t run_nonce;
static uint32_t sequence;
static uint32_t line_crc;

uint32_t bench_crc(uint32_t crc, char byte)
{
    crc = ~crc ^ (uint8_t)byte;
    for (int bit = 0; bit < 8; bit++) {
        crc = (crc >> 1) ^ (CRC_POLYNOMIAL & (0U - (crc & 1)));
    }
    return ~crc;
}

static void put(char byte)
{
    line_crc = bench_crc(line_crc, byte);
    bench_port_write(byte);
}

static void put_text(const char *text)
{
    while (*text) {
        put(*text++);
    }
}

static void put_hex(uint32_t value, unsigned digits)
{
    while (digits--) {
        put("0123456789abcdef"[(value >> (4 * digits)) & 15]);
    }
}

static void put_decimal(uint32_t value)
{
    uint32_t power = 1;
    while (value / power >= 10) {
        power *= 10;
    }
    for (; power; power /= 10) {
        put((char)('0' + value / power % 10));
    }
}

static void put_key(const char *key)
{
    put(' ');
    put_text(key);
    put('=');
}

void bench_new_line(void)
{
    put_text("\r\n");
}

void bench_record_restart(uint32_t nonce)
{
    run_nonce = nonce;
    sequence = 0;
}

void bench_record_begin(const char *kind)
{
    line_crc = 0;
    put_text("#pq ");
    put_hex(run_nonce, 8);
    put(' ');
    put_decimal(sequence++);
    put(' ');
    put_text(kind);
}

void bench_record_text(const char *key, const char *text)
{
    const char *quote = strchr(text, ' ') ? "\"" : "";
    put_key(key);
    put_text(quote);
    for (; *text; text++) {
        const bool plain = *text >= ' ' && *text <= '~' && *text != '"' && *text != '#';
        put((char)(plain ? *text : '?'));
    }
    put_text(quote);
}

void bench_record_number(const char *key, uint32_t number)
{
    put_key(key);
    put_decimal(number);
}

void bench_record_word(const char *key, uint32_t word)
{
    put_key(key);
    put_hex(word, 8);
}

void bench_record_hex(const char *key, const uint8_t *bytes, size_t len)
{
    put_key(key);
    for (size_t i = 0; i < len; i++) {
        put_hex(bytes[i], 2);
    }
}

void bench_record_end(void)
{
    const uint32_t crc = line_crc;
    put_text(" *");
    put_hex(crc, 8);
    bench_new_line();
}

void bench_send(const char *name, const uint8_t *bytes, size_t len)
{
    for (size_t at = 0; at < len; at += BENCH_CHUNK_BYTES) {
        const size_t left = len - at;
        bench_record_begin("data");
        bench_record_text("name", name);
        bench_record_hex("hex", bytes + at, left < BENCH_CHUNK_BYTES ? left : BENCH_CHUNK_BYTES);
        bench_record_end();
    }
}

void bench_report_fault(uint32_t pc, uint32_t lr, uint32_t status)
{
    bench_new_line();
    bench_record_begin("fault");
    bench_record_word("pc", pc);
    bench_record_word("lr", lr);
    bench_record_word("status", status);
    bench_record_end();
}
