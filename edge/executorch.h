// Calling a kernel through ExecuTorch's registry, as its interpreter does.
#pragma once

#include <executorch/extension/tensor/tensor.h>
#include <executorch/runtime/kernel/kernel_includes.h>
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/runtime.h>

#include <cstdio>
#include <string>
#include <vector>

using executorch::aten::ScalarType;
using executorch::aten::Tensor;
using executorch::extension::TensorPtr;
using executorch::runtime::EValue;

class Call {
  public:
    Call(const std::string& name, std::vector<EValue> inputs, const Tensor& out)
        : kernel_(executorch::runtime::get_op_function_from_registry(name.c_str()).get()), values_(std::move(inputs)) {
        values_.insert(values_.end(), 2, out);  // The last slot takes the returned tensor.
        for (EValue& value : values_) stack_.push_back(&value);
    }

    // Whether the kernel accepted its arguments.
    bool operator()() {
        executorch::runtime::KernelRuntimeContext context;
        kernel_(context, {stack_.data(), stack_.size()});
        return context.failure_state() == executorch::runtime::Error::Ok;
    }

  private:
    executorch::runtime::OpFunction kernel_;
    std::vector<EValue> values_;
    std::vector<EValue*> stack_;
};
