// What gets timed: our backends and, in a build with peers, other libraries.
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <functional>
#include <string>
#include <vector>

#include "workload.h"

// Enough keys that the branch predictor cannot learn their matrices.
constexpr size_t key_count = 64;

// One operation of one implementation on one set.
struct Subject {
    std::string implementation;
    std::string backend; // the result file that gets the record
    std::string operation;
    std::string note;                    // how its work differs from ours, if it does
    std::function<void(size_t key)> run; // one call, with a key below key_count
};

// Our subjects for a set and backend, or none if this CPU lacks the backend. Fills `exchanges`
// with the key_count keys that they use, which last as long as the subjects do.
// Throws std::runtime_error on a wrong answer.
std::vector<Subject> our_subjects(const pqkem_set &set, pqkem_backend backend,
                                  std::vector<exchange> &exchanges);

// The peers that have this set, which peers/ defines. `backend` is the fastest of ours in this
// run. Each peer is first checked against `exchanges`: a wrong answer throws std::runtime_error.
std::vector<Subject> peer_subjects(const pqkem_set &set, const std::string &backend,
                                   const std::vector<exchange> &exchanges);

#endif
