/* The firmware's output: one-line records, which docs/protocol.md describes. */
#ifndef BENCH_RECORD_H
#define BENCH_RECORD_H

#include <stddef.h>
#include <stdint.h>

/* The most bytes that one line carries as hex, in either direction. */
#define BENCH_CHUNK_BYTES 256

/* Gives the following records this nonce, and numbers them from 0. */
void bench_record_restart(uint32_t nonce);

/* A record is a begin, any number of fields, and an end. */
void bench_record_begin(const char *kind);
void bench_record_text(const char *key, const char *text);
void bench_record_number(const char *key, uint32_t number);
void bench_record_word(const char *key, uint32_t word); /* as eight hex digits */
void bench_record_hex(const char *key, const uint8_t *bytes, size_t len);
void bench_record_end(void);

/* Sends bytes of any length as `data` records. */
void bench_send(const char *name, const uint8_t *bytes, size_t len);

/* Ends the line, so that the next record starts on one of its own. */
void bench_new_line(void);

/* Continues a CRC-32 (that of zlib), which starts at 0. */
uint32_t bench_crc(uint32_t crc, char byte);

#endif
