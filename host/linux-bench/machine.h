// The core that the benchmarks run on.
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>

// The fastest core that this process may use. Among equals, the one that it is on.
int fastest_core();

// Throws std::runtime_error if there is no such core, or the process may not use it.
void pin_to(int core);

// "cpu", and as many of "board", "clock_hz" (the highest) and "governor" as the kernel tells.
std::map<std::string, std::string> describe(int core);

// This thread's cycles in user mode, through perf events. The counter is never read directly,
// since that is fatal on kernels that have not enabled it.
class CycleCounter
{
  public:
    explicit CycleCounter(int core);
    ~CycleCounter();
    CycleCounter(const CycleCounter &) = delete;
    CycleCounter &operator=(const CycleCounter &) = delete;

    // Nothing if perf events are forbidden or the CPU does not count.
    std::optional<uint64_t> now() const;

  private:
    int descriptor;
};

#endif
