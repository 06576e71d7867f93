// Registers stegun's ops as ExecuTorch out kernels. Linking this file is all that a runtime has to do.
#include <executorch/extension/kernel_util/make_boxed_from_unboxed_functor.h>
#include <executorch/runtime/kernel/kernel_includes.h>

#include <algorithm>
#include <optional>

#include "stegun.h"

namespace {

using executorch::aten::Scalar;
using executorch::aten::ScalarType;
using executorch::aten::Tensor;
using executorch::runtime::Error;
using executorch::runtime::KernelRuntimeContext;

StegunDType dtype_of(const Tensor& tensor) {
    switch (tensor.scalar_type()) {
        case ScalarType::Bool: return STEGUN_BOOL;
        case ScalarType::Char: return STEGUN_INT8;
        case ScalarType::Short: return STEGUN_INT16;
        case ScalarType::Int: return STEGUN_INT32;
        case ScalarType::Long: return STEGUN_INT64;
        case ScalarType::Byte: return STEGUN_UINT8;
        case ScalarType::UInt16: return STEGUN_UINT16;
        case ScalarType::UInt32: return STEGUN_UINT32;
        case ScalarType::UInt64: return STEGUN_UINT64;
        case ScalarType::Half: return STEGUN_FLOAT16;
        case ScalarType::BFloat16: return STEGUN_BFLOAT16;
        case ScalarType::Float: return STEGUN_FLOAT32;
        case ScalarType::Double: return STEGUN_FLOAT64;
        case ScalarType::ComplexHalf: return STEGUN_COMPLEX32;
        case ScalarType::ComplexFloat: return STEGUN_COMPLEX64;
        case ScalarType::ComplexDouble: return STEGUN_COMPLEX128;
        default: return -1;  // stegun refuses it
    }
}

// ExecuTorch's sizes and strides are 32 bits wide, so they are copied. stegun refuses a rank past the limit.
void copy_layout(const Tensor& tensor, size_t* shape, ptrdiff_t* strides) {
    for (ssize_t axis = 0; axis < std::min<ssize_t>(tensor.dim(), STEGUN_MAX_RANK); axis++) {
        shape[axis] = tensor.sizes()[axis];
        strides[axis] = tensor.strides()[axis];
    }
}

// An argument of ExecuTorch's, as one of stegun's.
class Input {
  public:
    Input(const Tensor& tensor) { describe(tensor); }
    template <class T>
    Input(const std::optional<T>& value) {
        if (value) describe(*value);
    }
    Input(const Input&) = delete;
    operator const StegunInput*() const { return is_given_ ? &input_ : nullptr; }

  private:
    void describe(const Tensor& tensor) {
        copy_layout(tensor, shape_, strides_);
        input_ = {tensor.const_data_ptr(), dtype_of(tensor), size_t(tensor.dim()), shape_, strides_, 0};
        is_given_ = true;
    }
    void describe(const Scalar& scalar) {
        input_ = {&value_, STEGUN_FLOAT64, 0, nullptr, nullptr, 1};
        if (scalar.isBoolean()) input_.dtype = STEGUN_BOOL, value_.flag = scalar.to<bool>();
        else if (scalar.isIntegral(false)) input_.dtype = STEGUN_INT64, value_.integer = scalar.to<int64_t>();
        else value_.real = scalar.to<double>();
        is_given_ = true;
    }

    bool is_given_ = false;
    StegunInput input_;
    size_t shape_[STEGUN_MAX_RANK];
    ptrdiff_t strides_[STEGUN_MAX_RANK];
    union { bool flag; int64_t integer; double real; } value_;
};

// Runs `op`. It objects to the shape of `out` only once every other check has passed, and then `out` is resized.
template <class Op>
Tensor& run(KernelRuntimeContext& context, std::initializer_list<const StegunInput*> inputs, Tensor& out, Op op) {
    StegunOutput output;
    StegunError error;
    ptrdiff_t strides[STEGUN_MAX_RANK];
    auto attempt = [&] {
        output.data = out.mutable_data_ptr(), output.dtype = dtype_of(out), output.rank = out.dim();
        output.strides = strides, output.is_bounded = 0, output.capacity = 0;
        copy_layout(out, output.shape, strides);
        return op(inputs.begin(), &output, &error);
    };
    StegunStatus status = attempt();
    if (status == STEGUN_BAD_OUT_SHAPE && stegun_broadcast(inputs.begin(), inputs.size(), &output, &error) == STEGUN_OK) {
        Tensor::SizesType sizes[STEGUN_MAX_RANK];
        std::copy_n(output.shape, output.rank, sizes);
        if (executorch::runtime::resize_tensor(out, {sizes, output.rank}) == Error::Ok) status = attempt();
    }
    ET_KERNEL_CHECK_MSG(context, status == STEGUN_OK, InvalidArgument, out, "%s", error.message);
    return out;
}

template <auto op>
Tensor& unary(KernelRuntimeContext& context, const Tensor& x, Tensor& out) {
    return run(context, {Input(x)}, out, [](auto in, auto... rest) { return op(in[0], rest...); });
}

template <class Bound>
Tensor& clamp(KernelRuntimeContext& context, const Tensor& x, const std::optional<Bound>& min,
              const std::optional<Bound>& max, Tensor& out) {
    return run(context, {Input(x), Input(min), Input(max)}, out,
               [](auto in, auto... rest) { return stegun_clamp(in[0], in[1], in[2], rest...); });
}

Tensor& logit(KernelRuntimeContext& context, const Tensor& x, std::optional<double> eps, Tensor& out) {
    return run(context, {Input(x)}, out,
               [&](auto in, auto... rest) { return stegun_logit(in[0], eps ? &*eps : nullptr, rest...); });
}

}  // namespace

EXECUTORCH_LIBRARY(stegun, "clamp.out", clamp<Scalar>);
EXECUTORCH_LIBRARY(stegun, "clamp.Tensor_out", clamp<Tensor>);
EXECUTORCH_LIBRARY(stegun, "logit.out", logit);
EXECUTORCH_LIBRARY(stegun, "ndtri.out", unary<stegun_ndtri>);
