/* The firmware's input: lines of words, with an optional checksum. */
#ifndef BENCH_INPUT_H
#define BENCH_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BENCH_MAX_WORDS 8

/* Why a command failed. Functions that can fail return one of these, or NULL for success. */
struct bench_error {
    const char *code;
    const char *text;
};

extern const struct bench_error bench_error_usage;
extern const struct bench_error bench_error_closed;
extern const struct bench_error bench_error_stopped;

struct bench_line {
    size_t count;
    const char *words[BENCH_MAX_WORDS + 1]; /* NULL after the last */
};

void bench_set_echo(bool on);

/* Waits for a line that is not empty. Its words last until the next line is read. */
const struct bench_error *bench_read_line(struct bench_line *line);

/* Whether the next byte of input is Ctrl-C. Long commands ask now and then. */
bool bench_stop_requested(void);

/* Asks the host for up to `capacity` bytes of the stream `name`, in the middle of a command, and
 * waits for them. `*len` is 0 at the end of the stream. This overwrites the command's words. */
const struct bench_error *bench_receive(const char *name, uint8_t *out, size_t capacity,
                                        size_t *len);

/* These fail on NULL, on any other character, and on a value that does not fit. */
bool bench_parse_number(const char *word, unsigned base, uint32_t *number);
bool bench_parse_hex(const char *word, uint8_t *out, size_t capacity, size_t *len);

#endif
