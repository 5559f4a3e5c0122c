#include "input.h"

#include <string.h>

#include "port.h"
#include "record.h"

#define CTRL_C 0x03
#define DELETE 0x7F
#define LINE_BYTES (2 * BENCH_CHUNK_BYTES + 64)

const struct bench_error bench_error_usage = {"usage", "wrong arguments; try help"};
const struct bench_error bench_error_closed = {"closed", "the input ended"};
const struct bench_error bench_error_stopped = {"stopped", "stopped by Ctrl-C"};
static const struct bench_error too_long = {"too-long", "the line is too long"};
static const struct bench_error damaged = {"checksum", "the command arrived damaged"};

static char text[LINE_BYTES + 1];
static int peeked = BENCH_NO_BYTE;
static bool echo;

void bench_set_echo(bool on)
{
    echo = on;
}

static int next_byte(void)
{
    const int byte = peeked == BENCH_NO_BYTE ? bench_port_read(true) : peeked;
    peeked = BENCH_NO_BYTE;
    return byte;
}

bool bench_stop_requested(void)
{
    if (peeked == BENCH_NO_BYTE) {
        peeked = bench_port_read(false);
    }
    if (peeked == '\n') { /* the second half of the command's own CRLF */
        peeked = bench_port_read(false);
    }
    if (peeked != CTRL_C) {
        return false;
    }
    peeked = BENCH_NO_BYTE;
    return true;
}

static void echo_text(const char *bytes)
{
    while (echo && *bytes) {
        bench_port_write(*bytes++);
    }
}

static const struct bench_error *read_text(void)
{
    size_t len = 0;
    bool overflowed = false;
    for (;;) {
        const int byte = next_byte();
        if (byte == BENCH_CLOSED && len == 0) {
            return &bench_error_closed;
        }
        if (byte == CTRL_C) {
            return &bench_error_stopped;
        }
        if (byte == '\r' || byte == '\n' || byte == BENCH_CLOSED) {
            text[len] = '\0';
            echo_text(len ? "\r\n" : "");
            return overflowed ? &too_long : NULL;
        }
        if (byte == '\b' || byte == DELETE) {
            echo_text(len ? "\b \b" : "");
            len -= len > 0;
        } else if (len == LINE_BYTES) {
            overflowed = true;
        } else if (byte != '\0') {
            text[len] = (char)(byte == '\t' ? ' ' : byte);
            text[len + 1] = '\0';
            echo_text(&text[len++]);
        }
    }
}

/* Cuts " *checksum" off the text, if it is there. */
static bool checksum_holds(void)
{
    char *star = strchr(text, '*');
    if (!star) {
        return true;
    }
    uint32_t crc = 0;
    for (const char *at = text; at + 1 < star; at++) {
        crc = bench_crc(crc, *at);
    }
    const bool apart = star > text && star[-1] == ' ';
    uint32_t sent;
    *star = '\0';
    return apart && bench_parse_number(star + 1, 16, &sent) && sent == crc;
}

static const struct bench_error *split(struct bench_line *line)
{
    *line = (struct bench_line){0};
    for (char *at = text; *at; at++) {
        if (*at == ' ') {
            *at = '\0';
        } else if (at == text || at[-1] == '\0') {
            if (line->count == BENCH_MAX_WORDS) {
                return &bench_error_usage;
            }
            line->words[line->count++] = at;
        }
    }
    return NULL;
}

const struct bench_error *bench_read_line(struct bench_line *line)
{
    const struct bench_error *error;
    do {
        error = read_text();
        if (!error) {
            error = checksum_holds() ? split(line) : &damaged;
        }
    } while (!error && line->count == 0);
    return error;
}

const struct bench_error *bench_receive(const char *name, uint8_t *out, size_t capacity,
                                        size_t *len)
{
    const size_t most = capacity < BENCH_CHUNK_BYTES ? capacity : BENCH_CHUNK_BYTES;
    bench_record_begin("need");
    bench_record_text("name", name);
    bench_record_number("most", (uint32_t)most);
    bench_record_end();

    struct bench_line line;
    const struct bench_error *error = bench_read_line(&line);
    if (error) {
        return error;
    }
    const bool valid = strcmp(line.words[0], "bytes") == 0 && line.count <= 2 &&
                       bench_parse_hex(line.count == 2 ? line.words[1] : "", out, most, len);
    return valid ? NULL : &bench_error_usage;
}

/* The value of a hex digit, or 16. */
static unsigned digit_value(char digit)
{
    if (digit >= '0' && digit <= '9') {
        return (unsigned)(digit - '0');
    }
    const int lower = digit | ('a' - 'A');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bool bench_parse_number(const char *word, unsigned base, uint32_t *number)
{
    if (!word || !*word) {
        return false;
    }
    for (*number = 0; *word; word++) {
        const unsigned digit = digit_value(*word);
        if (digit >= base || *number > (UINT32_MAX - digit) / base) {
            return false;
        }
        *number = *number * base + digit;
    }
    return true;
}

bool bench_parse_hex(const char *word, uint8_t *out, size_t capacity, size_t *len)
{
    if (!word) {
        return false;
    }
    for (*len = 0; *word; word += 2) {
        const unsigned high = digit_value(word[0]);
        const unsigned low = digit_value(word[1]);
        if (high > 15 || low > 15 || *len == capacity) {
            return false;
        }
        out[(*len)++] = (uint8_t)(high << 4 | low);
    }
    return true;
}
