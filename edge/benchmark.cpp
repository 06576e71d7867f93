// Times stegun's kernels beside ExecuTorch's, through the same registry, on one thread and contiguous float32.
#include <executorch/extension/threadpool/threadpool_guard.h>

#include <chrono>

#include "executorch.h"

// Nanoseconds a call, over one batch.
double time(Call& call, int repeats) {
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < repeats; repeat++) ET_CHECK(call());
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / repeats;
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
