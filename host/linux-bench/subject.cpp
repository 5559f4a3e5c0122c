#include "subject.h"

#include <memory>
#include <stdexcept>

namespace
{

std::runtime_error wrong_answer(const pqkem_set &set, pqkem_backend backend, const char *where)
{
    return std::runtime_error(std::string("Wrong answer: ") + set.name + " on " +
                              pqkem_backend_name(backend) + ", in " + where + ".");
}

} // namespace

std::vector<Subject> our_subjects(const pqkem_set &set, pqkem_backend backend,
                                  std::vector<exchange> &exchanges)
{
    workload *opened = workload_open(&set, backend, key_count);
    if (opened == nullptr) {
        return {};
    }
    const std::shared_ptr<workload> load(opened, workload_close);
    if (!workload_knows_answer(opened)) {
        throw wrong_answer(set, backend, "the known-answer test");
    }
    if (const char *call = workload_fill(opened, workload_run)) {
        throw wrong_answer(set, backend, call);
    }
    exchanges.clear();
    for (size_t key = 0; key < key_count; key++) {
        exchanges.push_back(*workload_exchange(opened, key));
    }
    std::vector<Subject> subjects;
    for (size_t i = 0; const char *operation = workload_operation(opened, i); i++) {
        subjects.push_back({"pqkem", pqkem_backend_name(backend), operation, "",
                            [load, i](size_t key) { workload_run(load.get(), i, key); }});
    }
    return subjects;
}
