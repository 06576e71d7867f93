// Runs clamp.out, clamp.Tensor_out and logit.out beside ExecuTorch's own, over dtypes, shapes and bad arguments.
// They must agree in whether they refuse, in shape and in value, but for the differences that the docs list.
#include <executorch/runtime/platform/platform.h>

#include <cmath>
#include <cstring>
#include <map>
#include <sstream>

#include "executorch.h"

using executorch::aten::TensorShapeDynamism;
using executorch::runtime::isFloatingType;
using Sizes = std::vector<int>;
using Values = std::vector<double>;

const ScalarType DTYPES[] = {ScalarType::Bool, ScalarType::Byte, ScalarType::Char, ScalarType::Short, ScalarType::Int,
                             ScalarType::Long, ScalarType::Half, ScalarType::BFloat16, ScalarType::Float,
                             ScalarType::Double};
const double INF = INFINITY, UNTOUCHED = 1;

template <class Visit>
void with_type(ScalarType dtype, Visit visit) {
    executorch::runtime::KernelRuntimeContext context;
    ET_SWITCH_REALHBBF16_TYPES(dtype, context, "with_type", T, [&] { visit(T()); });
}

// The values in rotation. An integer dtype gets them truncated and wrapped, with 0 for what is not finite.
TensorPtr filled(ScalarType dtype, const Sizes& sizes, const Values& values,
                 TensorShapeDynamism dynamism = TensorShapeDynamism::STATIC) {
    TensorPtr tensor = executorch::extension::empty(sizes, dtype, dynamism);
    with_type(dtype, [&](auto zero) {
        using T = decltype(zero);
        for (ssize_t index = 0; index < tensor->numel(); index++) {
            const double value = values[index % values.size()];
            tensor->mutable_data_ptr<T>()[index] =
                isFloatingType(dtype) ? T(value) : T(std::isfinite(value) ? int64_t(value) : 0);
        }
    });
    return tensor;
}

struct Outcome {
    bool is_accepted;
    Sizes sizes;
    Values values;
};

Outcome contents(bool is_accepted, const Tensor& tensor) {
    Outcome outcome{is_accepted, {tensor.sizes().begin(), tensor.sizes().end()}, {}};
    with_type(tensor.scalar_type(), [&](auto zero) {
        const auto* data = tensor.const_data_ptr<decltype(zero)>();
        for (ssize_t index = 0; index < tensor.numel(); index++) outcome.values.push_back(double(data[index]));
    });
    return outcome;
}

struct Case {
    std::string name;
    std::vector<EValue> inputs;
    ScalarType dtype;
    Sizes sizes;
    TensorShapeDynamism dynamism = TensorShapeDynamism::STATIC;

    Outcome run(const char* library) const {
        const TensorPtr out = filled(dtype, sizes, {UNTOUCHED}, dynamism);
        return contents(Call(library + ("::" + name), inputs, *out)(), *out);
    }

    std::string describe() const {
        std::ostringstream text;
        text << name;
        for (const EValue& input : inputs) {
            text << ' ';
            if (input.isTensor()) text << executorch::runtime::toString(input.toTensor().scalar_type()) << "[]";
            else if (input.isDouble()) text << std::showpoint << input.toDouble();
            else if (input.isInt()) text << input.toInt();
            else text << (input.isNone() ? "None" : input.toBool() ? "True" : "False");
        }
        text << " -> " << executorch::runtime::toString(dtype);
        return text.str();
    }
};

std::map<std::string, int> tally;

bool agree(const Outcome& a, const Outcome& b, double tolerance) {
    if (!a.is_accepted || !b.is_accepted) return a.is_accepted == b.is_accepted;
    return a.sizes == b.sizes && std::equal(a.values.begin(), a.values.end(), b.values.begin(), [&](double x, double y) {
        return x == y || (std::isnan(x) && std::isnan(y)) ||
               (std::isfinite(y) && std::abs(x - y) <= tolerance * std::max(1.0, std::abs(y)));
    });
}

// `difference` names the listed reason for which this case may differ. Then `expected` must match instead.
void check(const Case& test, double tolerance = 0, const char* difference = nullptr, const Outcome* expected = nullptr) {
    const Outcome ours = test.run("stegun"), theirs = test.run("aten");
    const bool is_spoilt = !ours.is_accepted && (ours.sizes != test.sizes || ours.values != Values(ours.values.size(), UNTOUCHED));
    if (!is_spoilt && agree(ours, theirs, tolerance)) {
        tally[ours.is_accepted ? "same result" : "both refuse"]++;
    } else if (!is_spoilt && difference && agree(ours, *expected, tolerance)) {
        tally[std::string("deliberate: ") + difference]++;
    } else if (tally["FAILED"]++ < 40) {
        std::printf("%s\n", test.describe().c_str());
        for (const Outcome* outcome : {&ours, &theirs}) {
            std::printf("  %s:", outcome == &ours ? "stegun" : "  aten");
            if (!outcome->is_accepted) std::printf(" refused");
            else for (double value : outcome->values) std::printf(" %.9g", value);
            std::puts("");
        }
    }
}

const Values SAMPLES = {0, 1, -1, 2.5, 7, -129, 301, 0.25, 100, INF, -INF, NAN};

void scalar_bounds() {
    const std::vector<EValue> bounds = {EValue(), true, false, int64_t(-1), int64_t(0), int64_t(5), int64_t(256),
                                        int64_t(1) << 31, 2.2, -0.5, 7e4, 3.41e38, INF, -INF, double(NAN)};
    for (ScalarType dtype : DTYPES) {
        const TensorPtr x = filled(dtype, {3, 4}, SAMPLES);
        for (const EValue& min : bounds)
            for (const EValue& max : bounds)
                for (ScalarType out : DTYPES) check({"clamp.out", {*x, min, max}, out, {3, 4}});
    }
}

void tensor_bounds() {
    for (ScalarType dtype : DTYPES)
        for (ScalarType low : DTYPES)
            for (ScalarType high : DTYPES) {
                const TensorPtr x = filled(dtype, {3, 4}, SAMPLES), min = filled(low, {3, 1}, {-129, 1.5, 0}),
                                max = filled(high, {4}, {300, 2, 0, NAN});
                for (ScalarType out : DTYPES) {
                    check({"clamp.Tensor_out", {*x, *min, *max}, out, {3, 4}});
                    if (low != high) continue;
                    check({"clamp.Tensor_out", {*x, *min, EValue()}, out, {3, 4}});
                    check({"clamp.Tensor_out", {*x, EValue(), *max}, out, {3, 4}});
                    check({"clamp.Tensor_out", {*x, EValue(), EValue()}, out, {3, 4}});
                }
            }
}

void shapes() {
    const std::vector<Sizes> all = {{}, {0}, {1}, {4}, {2, 2}, {3, 1}, {3, 2}, {1, 2}, {0, 2}, {10, 10}, {2, 3, 2}};
    for (const Sizes& first : all)
        for (const Sizes& out : all)
            for (auto dynamism : {TensorShapeDynamism::STATIC, TensorShapeDynamism::DYNAMIC_BOUND}) {
                const TensorPtr x = filled(ScalarType::Float, first, {0.1, 0.4, 0.9, 0.7, 0.2});
                check({"clamp.out", {*x, 0.3, 0.8}, ScalarType::Float, out, dynamism});
                check({"logit.out", {*x, EValue()}, ScalarType::Float, out, dynamism}, 1e-6);
                for (const Sizes& second : all) {
                    const TensorPtr min = filled(ScalarType::Float, second, {0.5, 0.3, 0.8});
                    check({"clamp.Tensor_out", {*x, *min, EValue()}, ScalarType::Float, out, dynamism});
                }
            }
}

// The documented result: limit and compute in the input's float dtype, then cast to that of out.
Outcome documented_logit(const Tensor& x, double eps, ScalarType out) {
    const ScalarType dtype = isFloatingType(x.scalar_type()) ? x.scalar_type()
                             : out == ScalarType::Double   ? out : ScalarType::Float;
    const ScalarType working = dtype == ScalarType::Double ? dtype : ScalarType::Float;
    const Values limits = contents(true, *filled(working, {2}, {eps, 1 - eps})).values;
    Outcome outcome = contents(true, x);
    for (double& p : outcome.values) {
        if (eps >= 0) p = p < limits[0] ? limits[0] : p > limits[1] ? limits[1] : p;
        p = std::log(p / (1.0L - p));
    }
    return contents(true, *filled(out, outcome.sizes, contents(true, *filled(working, outcome.sizes, outcome.values)).values));
}

void logits() {
    const Values samples = {0, 1, 0.5, 0.25, 0.75, 1e-3, 1e-12, 1 - 1e-10, -1, 2, 4, INF, -INF, NAN};
    for (ScalarType dtype : DTYPES)
        for (ScalarType out : DTYPES)
            for (const EValue& eps : {EValue(), EValue(0.0), EValue(1e-10), EValue(1e-4), EValue(0.1), EValue(0.5),
                                      EValue(0.6), EValue(1.5), EValue(-1.0), EValue(-1e-10), EValue(double(NAN))}) {
                const TensorPtr x = filled(dtype, {2, 7}, samples);
                const double limit = eps.isNone() ? -1 : eps.toDouble();
                const bool is_half = out == ScalarType::Half || out == ScalarType::BFloat16;
                const bool is_mixed = isFloatingType(dtype) && (dtype == ScalarType::Double) != (out == ScalarType::Double);
                const char* difference = !isFloatingType(out) ? nullptr
                                         : is_half  ? "logit writes half types"
                                         : is_mixed ? "logit computes in the input's dtype"
                                         : limit < 0 ? "a negative eps is no eps" : nullptr;
                const Outcome expected = documented_logit(*x, limit, out);
                const double tolerance = is_half ? 8e-3 : out == ScalarType::Double && !is_mixed ? 1e-15 : 5e-7;
                check({"logit.out", {*x, eps}, out, {2, 7}}, tolerance, difference, &expected);
            }
}

int main() {
    // Most cases are refusals, and each would be logged.
    executorch::runtime::register_pal(executorch::runtime::PalImpl::create([](auto...) {}, __FILE__));
    executorch::runtime::runtime_init();
    scalar_bounds();
    tensor_bounds();
    shapes();
    logits();
    for (const auto& [verdict, count] : tally) std::printf("%7d %s\n", count, verdict.c_str());
    return tally.count("FAILED");
}
