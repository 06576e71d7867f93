// Runs the program of export.py in the ExecuTorch runtime, on the kernels of kernels.cpp: main model.pte
#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>

#include <cmath>
#include <cstdio>

int main(int count, char** arguments) {
    if (count != 2) return std::puts("usage: main model.pte"), 2;
    executorch::extension::Module module(arguments[1]);
    float p[] = {0.0f, 0.5f, 1.0f};
    const auto results = module.forward(executorch::extension::from_blob(p, {3}));
    if (!results.ok()) return 1;

    const auto probit = results->at(0).toTensor(), logit = results->at(1).toTensor();
    const float *z = probit.const_data_ptr<float>(), *odds = logit.const_data_ptr<float>();
    for (int index = 0; index < probit.numel(); index++) {
        std::printf("p = %g: probit %g, logit %g\n", p[index], z[index], odds[index]);
    }
    const bool is_right = probit.numel() == 3 && std::abs(z[0] + 1.959964) < 1e-6 && std::abs(odds[2] - std::log(9)) < 1e-6;
    return is_right ? 0 : 1;
}
