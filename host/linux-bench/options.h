// The command line that is left once Google Benchmark has taken its own flags.
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <optional>
#include <string>
#include <vector>

#include <pqkem/pqkem.h>

struct Options {
    std::vector<const pqkem_set *> sets;
    std::vector<pqkem_backend> backends; // slowest first
    std::vector<std::string> operations; // globs
    std::optional<int> core;
    int rounds = 15;
    int milliseconds = 2;
};

// Throws std::runtime_error on anything that it does not know.
Options parse_options(const std::vector<std::string> &arguments);

void print_usage();

#endif
