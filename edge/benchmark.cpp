// Times stegun's kernels beside ExecuTorch's, through the same registry, on one thread and contiguous float32.
#include <executorch/extension/threadpool/threadpool_guard.h>

#include <ctime>

#include "executorch.h"

// Nanoseconds that this thread has run, which leaves out other programs.
double now() {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * time.tv_sec + time.tv_nsec;
}

// Nanoseconds a call, over one batch.
double time(Call& call, int repeats) {
    const double start = now();
    for (int repeat = 0; repeat < repeats; repeat++) ET_CHECK(call());
    return (now() - start) / repeats;
}

int main() {
    executorch::runtime::runtime_init();
    executorch::extension::threadpool::NoThreadPoolGuard one_thread;
    std::puts("| Call | Elements | ExecuTorch, ns | stegun, ns | Speed-up |\n|---|--:|--:|--:|--:|");
    for (int count : {4, 4096, 1 << 20}) {
        const TensorPtr x = executorch::extension::rand({count}), out = executorch::extension::zeros({count});
        const struct { const char *label, *name; std::vector<EValue> inputs; } cases[] = {
            {"clamp(x, 0.25, 0.75)", "::clamp.out", {*x, 0.25, 0.75}},
            {"logit(x)", "::logit.out", {*x, EValue()}},
            {"logit(x, 1e-6)", "::logit.out", {*x, 1e-6}},
        };
        for (const auto& [label, name, inputs] : cases) {
            Call theirs(std::string("aten") + name, inputs, *out), ours(std::string("stegun") + name, inputs, *out);
            double their_best = 1e300, our_best = 1e300;
            for (int round = 0; round < 30; round++) {
                their_best = std::min(their_best, time(theirs, 1 + 200000 / (count + 100)));
                our_best = std::min(our_best, time(ours, 1 + 200000 / (count + 100)));
            }
            std::printf("| `%s` | %d | %.0f | %.0f | %.2f |\n", label, count, their_best, our_best, their_best / our_best);
        }
    }
}
