/* The firmware's reader of command lines, with room for a line of 66 characters. */
#include "record.h"
#undef BENCH_CHUNK_BYTES
#define BENCH_CHUNK_BYTES 1
#include "input.c"
#include "proof.h"

_Static_assert(LINE_BYTES == 66, "see above");

static int bytes_left = LINE_BYTES + 3;

int bench_port_read(bool wait)
{
    (void)wait;
    return bytes_left-- > 0 ? any_in(0, UINT8_MAX) : BENCH_CLOSED;
}

void bench_port_write(char byte)
{
    (void)byte;
}

uint32_t bench_crc(uint32_t crc, char byte)
{
    (void)crc;
    (void)byte;
    return (uint32_t)nondet_int();
}

static void any_text(void)
{
    for (size_t i = 0; i < LINE_BYTES; i++) {
        text[i] = (char)nondet_int();
    }
}

SLOW UNWIND(72) void proof_read_text(void)
{
    any_text();
    (void)read_text();
    PROVE(text[LINE_BYTES] == '\0');
}

UNWIND(72) void proof_checksum(void)
{
    any_text();
    (void)checksum_holds();
}

SLOW UNWIND(72) void proof_split(void)
{
    struct bench_line line;
    any_text();
    (void)split(&line);
    PROVE(line.count <= BENCH_MAX_WORDS && line.words[line.count] == NULL);
}

UNWIND(72) void proof_words(void)
{
    uint8_t bytes[4];
    uint32_t number;
    size_t len;
    any_text();
    (void)bench_parse_number(text, 10, &number);
    (void)bench_parse_number(text, 16, &number);
    PROVE(!bench_parse_hex(text, bytes, sizeof bytes, &len) || len <= sizeof bytes);
}
