/* stegun 0.1.0. Generated from the op table: do not edit.
 *
 * Each op writes into `out`, allocates nothing, and may be called from any thread. Inputs broadcast, and their dtypes
 * promote by category and then by width. After any status but STEGUN_OK, `out` and its data are untouched, and
 * `error` says why, unless it is NULL. NULL also stands for a bound of stegun_clamp that is absent.
 * An op of several results has an output for each, and no two may overlap. Unless the eps of stegun_logit is NULL or
 * negative, an x below it becomes eps, and otherwise one above 1 - eps becomes 1 - eps.
 *
 * A name that ends in _f64 or _f32 is the function on plain numbers, with the same bits. It cannot fail: outside its
 * domain it gives NaN, and leaves errno alone. Several results are stored through pointers, of which any may be NULL.
 */
#ifndef STEGUN_H
#define STEGUN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of this header. */
#define STEGUN_VERSION "0.1.0"
#define STEGUN_VERSION_MAJOR 0
#define STEGUN_VERSION_MINOR 1
#define STEGUN_VERSION_PATCH 0

/* STEGUN_VERSION of the library that is running. */
const char *stegun_version(void);

#define STEGUN_MAX_RANK 16

typedef int32_t StegunDType;
enum {
    STEGUN_BOOL = 0,
    STEGUN_INT8 = 1,
    STEGUN_INT16 = 2,
    STEGUN_INT32 = 3,
    STEGUN_INT64 = 4,
    STEGUN_UINT8 = 5,
    STEGUN_UINT16 = 6,
    STEGUN_UINT32 = 7,
    STEGUN_UINT64 = 8,
    STEGUN_FLOAT16 = 9,
    STEGUN_BFLOAT16 = 10,
    STEGUN_FLOAT32 = 11,
    STEGUN_FLOAT64 = 12,
    STEGUN_COMPLEX32 = 13,
    STEGUN_COMPLEX64 = 14,
    STEGUN_COMPLEX128 = 15,
};

typedef int32_t StegunStatus;
enum {
    STEGUN_OK = 0, /* The result was written. */
    STEGUN_BAD_ARGUMENT = 1, /* An argument is missing or malformed, or no op has that name. */
    STEGUN_BAD_DTYPE = 2, /* The dtypes do not promote, the op does not take them, or `out` cannot hold the result. */
    STEGUN_BAD_VALUE = 3, /* A scalar is out of range. */
    STEGUN_BAD_SHAPE = 4, /* The inputs do not broadcast, or a rank or size is too large. */
    STEGUN_BAD_OUT_SHAPE = 5, /* `out` has the wrong shape, or too little capacity. */
    STEGUN_OVERLAP = 6, /* `out` overlaps itself, another output, or an input that it is not. */
};

/* A tensor or a scalar. Prefer the constructors below: a dtype that is left zero means bool. */
typedef struct {
    /* The element at index zero. It need not be aligned. */
    const void *data;
    /* A scalar's is BOOL, INT64, UINT64, FLOAT64 or COMPLEX128. */
    StegunDType dtype;
    /* The number of axes. */
    size_t rank;
    /* The length of each axis. */
    const size_t *shape;
    /* In elements, and possibly 0 or negative. NULL means row-major order. */
    const ptrdiff_t *strides;
    /* Not zero for a plain number, which lifts only the category of the result. */
    int32_t is_scalar;
} StegunInput;

/* Where a result goes. It may be exactly an input, but may overlap nothing otherwise. */
typedef struct {
    /* The element at index zero. It need not be aligned. */
    void *data;
    /* The result is cast to this. */
    StegunDType dtype;
    /* The number of axes. */
    size_t rank;
    /* The length of each axis. */
    size_t shape[STEGUN_MAX_RANK];
    /* In elements. NULL means row-major order, which a bounded output always has. */
    const ptrdiff_t *strides;
    /* Zero if the shape must be the result's. Otherwise the call sets `rank` and `shape`. */
    int32_t is_bounded;
    /* How many elements a bounded output has room for. */
    size_t capacity;
} StegunOutput;

/* Why a call failed. A call that succeeds leaves it as it was. */
typedef struct {
    /* The op, the argument and the offending value or shape, ending in a zero byte. */
    char message[256];
} StegunError;

/* A row-major input. It points to `shape`, which must outlive it. */
static inline StegunInput stegun_input(StegunDType dtype, const void *data, size_t rank, const size_t *shape) {
    StegunInput input = {data, dtype, rank, shape, NULL, 0};
    return input;
}

/* A row-major output, whose shape must be the result's. */
static inline StegunOutput stegun_output(StegunDType dtype, void *data, size_t rank, const size_t *shape) {
    StegunOutput out = {data, dtype, rank, {0}, NULL, 0, 0};
    for (size_t axis = 0; shape && axis < rank && axis < STEGUN_MAX_RANK; axis++) out.shape[axis] = shape[axis];
    return out;
}

/* An output that takes the shape of any result of up to `capacity` elements. */
static inline StegunOutput stegun_bounded_output(StegunDType dtype, void *data, size_t capacity) {
    StegunOutput out = {data, dtype, 0, {0}, NULL, 1, capacity};
    return out;
}

#ifndef __cplusplus
/* The same in C11, with the dtype of the pointer, and then the length of each axis: STEGUN_INPUT(counts, 2, 3). An
 * input's shape lives until the end of the enclosing block. A pointer to any other type does not compile. */
#define STEGUN_INPUT(data, ...) stegun_input(STEGUN_DTYPE_OF(data), data, STEGUN_AXES_(__VA_ARGS__))
#define STEGUN_OUTPUT(data, ...) stegun_output(STEGUN_DTYPE_OF(data), data, STEGUN_AXES_(__VA_ARGS__))
#define STEGUN_BOUNDED_OUTPUT(data, capacity) stegun_bounded_output(STEGUN_DTYPE_OF(data), data, capacity)

#define STEGUN_DTYPE_OF(pointer) _Generic(*(pointer), _Bool: STEGUN_BOOL, \
    int8_t: STEGUN_INT8, int16_t: STEGUN_INT16, int32_t: STEGUN_INT32, int64_t: STEGUN_INT64, \
    uint8_t: STEGUN_UINT8, uint16_t: STEGUN_UINT16, uint32_t: STEGUN_UINT32, uint64_t: STEGUN_UINT64, \
    STEGUN_COMPLEX_TYPES_ float: STEGUN_FLOAT32, double: STEGUN_FLOAT64)
#ifdef __STDC_NO_COMPLEX__
#define STEGUN_COMPLEX_TYPES_
#else
#define STEGUN_COMPLEX_TYPES_ float _Complex: STEGUN_COMPLEX64, double _Complex: STEGUN_COMPLEX128,
#endif
#define STEGUN_AXES_(...) sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t), (size_t[]){__VA_ARGS__}

/* A number as an argument. It lives until the end of the enclosing block. */
#define STEGUN_INT(value) (&(StegunInput){.data = &(int64_t){value}, .dtype = STEGUN_INT64, .is_scalar = 1})
#define STEGUN_FLOAT(value) (&(StegunInput){.data = &(double){value}, .dtype = STEGUN_FLOAT64, .is_scalar = 1})
#endif

/* The op of one result with this name or alias. The eps of logit is a scalar input here. This links every op. */
StegunStatus stegun_apply(const char *name, const StegunInput *const *inputs, size_t count, StegunOutput *out,
                          StegunError *error);

/* Sets only the rank and shape of `out`, to those of a result of these inputs. NULL inputs are skipped. */
StegunStatus stegun_broadcast(const StegunInput *const *inputs, size_t count, StegunOutput *out, StegunError *error);

/* a + b. Integers wrap, and bool gives a or b. */
StegunStatus stegun_add(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a - b. Integers wrap. */
StegunStatus stegun_subtract(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a * b. Integers wrap, and bool gives a and b. */
StegunStatus stegun_multiply(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a / b. */
StegunStatus stegun_divide(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The floor of a / b. An integer divided by 0 gives 0. */
StegunStatus stegun_floor_divide(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The remainder of `floor_divide`, with the sign of b. An integer divided by 0 leaves 0. */
StegunStatus stegun_remainder(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* `floor_divide` and `remainder`. */
StegunStatus stegun_divmod(const StegunInput *a, const StegunInput *b, StegunOutput *floor_divide, StegunOutput *remainder, StegunError *error);

/* The remainder of a / b truncated, with the sign of a. An integer divided by 0 leaves 0. */
StegunStatus stegun_fmod(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* -x. Integers wrap. */
StegunStatus stegun_negative(const StegunInput *x, StegunOutput *out, StegunError *error);

/* x itself. */
StegunStatus stegun_positive(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The complex conjugate. */
StegunStatus stegun_conjugate(const StegunInput *z, StegunOutput *out, StegunError *error);

/* The imaginary part of a complex number. A cast gives the real part. */
StegunStatus stegun_imaginary(const StegunInput *z, StegunOutput *out, StegunError *error);

/* The complex number with these parts. */
StegunStatus stegun_from_parts(const StegunInput *re, const StegunInput *im, StegunOutput *out, StegunError *error);

/* |x| for real x. The most negative integer gives itself. */
StegunStatus stegun_absolute(const StegunInput *x, StegunOutput *out, StegunError *error);

/* -1, 0 or 1 for real x. Both zeros give +0. */
StegunStatus stegun_sign(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The magnitude of a with the sign of b. */
StegunStatus stegun_copysign(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* x * x. Integers wrap. */
StegunStatus stegun_square(const StegunInput *x, StegunOutput *out, StegunError *error);

/* 1 / x. For an integer it is truncated, and 0 gives 0. */
StegunStatus stegun_reciprocal(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The square root. That of a real x is correctly rounded. */
StegunStatus stegun_sqrt(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The smaller of a and b, or NaN if either is NaN. */
StegunStatus stegun_minimum(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The larger of a and b, or NaN if either is NaN. */
StegunStatus stegun_maximum(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The smaller of a and b, ignoring a NaN. */
StegunStatus stegun_fmin(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The larger of a and b, ignoring a NaN. */
StegunStatus stegun_fmax(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* x limited to [min, max]. The lower bound applies first, so min > max gives max.
 * NaN in x or in a bound gives NaN. */
StegunStatus stegun_clamp(const StegunInput *x, const StegunInput *min, const StegunInput *max, StegunOutput *out, StegunError *error);

/* Whether a == b. */
StegunStatus stegun_equal(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether a != b. */
StegunStatus stegun_not_equal(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether a < b. */
StegunStatus stegun_less(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether a <= b. */
StegunStatus stegun_less_equal(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether a > b. */
StegunStatus stegun_greater(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether a >= b. */
StegunStatus stegun_greater_equal(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a where the condition holds, otherwise b. */
StegunStatus stegun_select(const StegunInput *condition, const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether both of a and b are not zero. */
StegunStatus stegun_logical_and(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether a or b is not zero. */
StegunStatus stegun_logical_or(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether exactly one of a and b is not zero. */
StegunStatus stegun_logical_xor(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* Whether x is zero. */
StegunStatus stegun_logical_not(const StegunInput *x, StegunOutput *out, StegunError *error);

/* a & b. */
StegunStatus stegun_bitwise_and(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a | b. */
StegunStatus stegun_bitwise_or(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a ^ b. */
StegunStatus stegun_bitwise_xor(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* x with every bit flipped. Bool gives not x. */
StegunStatus stegun_invert(const StegunInput *x, StegunOutput *out, StegunError *error);

/* a << b. A count that is negative or past the width shifts every bit out. */
StegunStatus stegun_left_shift(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* a >> b, keeping the sign. A count that is negative or past the width shifts every bit out. */
StegunStatus stegun_right_shift(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The largest integer that is not above x. */
StegunStatus stegun_floor(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The smallest integer that is not below x. */
StegunStatus stegun_ceil(const StegunInput *x, StegunOutput *out, StegunError *error);

/* x without its fraction. */
StegunStatus stegun_trunc(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The integer nearest to x, with ties to even. */
StegunStatus stegun_rint(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The step from x to the next float away from zero, as NumPy gives it. NaN at the infinities. */
StegunStatus stegun_spacing(const StegunInput *x, StegunOutput *out, StegunError *error);

/* Whether x is neither infinite nor NaN. */
StegunStatus stegun_isfinite(const StegunInput *x, StegunOutput *out, StegunError *error);

/* Whether x is infinite. */
StegunStatus stegun_isinf(const StegunInput *x, StegunOutput *out, StegunError *error);

/* Whether x is NaN. */
StegunStatus stegun_isnan(const StegunInput *x, StegunOutput *out, StegunError *error);

/* Whether the sign bit of real x is set. */
StegunStatus stegun_signbit(const StegunInput *x, StegunOutput *out, StegunError *error);

/* An integer to an integer power, wrapping. A negative power is truncated, and is 0 for base 0. */
StegunStatus stegun_integer_power(const StegunInput *base, const StegunInput *exponent, StegunOutput *out, StegunError *error);

/* The product of a cotangent and a slope, but exactly 0 where the cotangent is 0. */
StegunStatus stegun_chain(const StegunInput *cotangent, const StegunInput *slope, StegunOutput *out, StegunError *error);

/* The product of a cotangent and a tangent, but exactly 0 where either is 0. */
StegunStatus stegun_chain_both(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The exponential, e^x. */
StegunStatus stegun_exp(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_exp_f64(double x);
float stegun_exp_f32(float x);

/* The natural logarithm. */
StegunStatus stegun_log(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_f64(double x);
float stegun_log_f32(float x);

/* The logarithm to base 2. */
StegunStatus stegun_log2(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log2_f64(double x);
float stegun_log2_f32(float x);

/* The logarithm to base 10. */
StegunStatus stegun_log10(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log10_f64(double x);
float stegun_log10_f32(float x);

/* ln(e^x + e^y). */
StegunStatus stegun_logaddexp(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_logaddexp_f64(double x, double y);
float stegun_logaddexp_f32(float x, float y);

/* x to the power y, with the special cases of C99. */
StegunStatus stegun_power(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_power_f64(double x, double y);
float stegun_power_f32(float x, float y);

/* The real cube root. */
StegunStatus stegun_cbrt(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_cbrt_f64(double x);
float stegun_cbrt_f32(float x);

/* √(x² + y²). It is infinite if either argument is, even beside a NaN. */
StegunStatus stegun_hypot(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_hypot_f64(double x, double y);
float stegun_hypot_f32(float x, float y);

/* The sine. */
StegunStatus stegun_sin(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_sin_f64(double x);
float stegun_sin_f32(float x);

/* The cosine. */
StegunStatus stegun_cos(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_cos_f64(double x);
float stegun_cos_f32(float x);

/* The tangent. */
StegunStatus stegun_tan(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_tan_f64(double x);
float stegun_tan_f32(float x);

/* The inverse sine, on [-1, 1]. */
StegunStatus stegun_arcsin(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arcsin_f64(double x);
float stegun_arcsin_f32(float x);

/* The inverse cosine, on [-1, 1]. */
StegunStatus stegun_arccos(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arccos_f64(double x);
float stegun_arccos_f32(float x);

/* The inverse tangent. */
StegunStatus stegun_arctan(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arctan_f64(double x);
float stegun_arctan_f32(float x);

/* The angle of the point (x, y), in [-π, π]. */
StegunStatus stegun_arctan2(const StegunInput *y, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arctan2_f64(double y, double x);
float stegun_arctan2_f32(float y, float x);

/* The hyperbolic sine. */
StegunStatus stegun_sinh(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_sinh_f64(double x);
float stegun_sinh_f32(float x);

/* The hyperbolic cosine. */
StegunStatus stegun_cosh(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_cosh_f64(double x);
float stegun_cosh_f32(float x);

/* The hyperbolic tangent. */
StegunStatus stegun_tanh(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_tanh_f64(double x);
float stegun_tanh_f32(float x);

/* The inverse hyperbolic sine. */
StegunStatus stegun_arcsinh(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arcsinh_f64(double x);
float stegun_arcsinh_f32(float x);

/* The inverse hyperbolic cosine, from 1. */
StegunStatus stegun_arccosh(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arccosh_f64(double x);
float stegun_arccosh_f32(float x);

/* The inverse hyperbolic tangent, on [-1, 1]. */
StegunStatus stegun_arctanh(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_arctanh_f64(double x);
float stegun_arctanh_f32(float x);

/* Degrees to radians. */
StegunStatus stegun_deg2rad(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_deg2rad_f64(double x);
float stegun_deg2rad_f32(float x);

/* Radians to degrees. */
StegunStatus stegun_rad2deg(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_rad2deg_f64(double x);
float stegun_rad2deg_f32(float x);

/* The derivative of `logaddexp` in x. It is 1/2 at equal infinities. */
StegunStatus stegun_logaddexp_slope_x(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `power` in x. */
StegunStatus stegun_power_slope_x(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `power` in y. It is 0 at (0, 0), as in PyTorch. */
StegunStatus stegun_power_slope_y(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `hypot` in x, taken as 0 at the origin. */
StegunStatus stegun_hypot_slope_x(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `hypot` in y, taken as 0 at the origin. */
StegunStatus stegun_hypot_slope_y(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `arctan2` in y, taken as 0 at the origin. */
StegunStatus stegun_arctan2_slope_y(const StegunInput *y, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `arctan2` in x, taken as 0 at the origin. */
StegunStatus stegun_arctan2_slope_x(const StegunInput *y, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `arcsin`. */
StegunStatus stegun_arcsin_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `arctanh`. */
StegunStatus stegun_arctanh_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* 2^x. */
StegunStatus stegun_exp2(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_exp2_f64(double x);
float stegun_exp2_f32(float x);

/* e^x - 1, accurate near 0. */
StegunStatus stegun_expm1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_expm1_f64(double x);
float stegun_expm1_f32(float x);

/* ln(1 + x), accurate near 0. */
StegunStatus stegun_log1p(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log1p_f64(double x);
float stegun_log1p_f32(float x);

/* The logistic function, 1 / (1 + e^-x). */
StegunStatus stegun_expit(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_expit_f64(double x);
float stegun_expit_f32(float x);

/* ln expit(x), accurate in both tails. */
StegunStatus stegun_log_expit(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_expit_f64(double x);
float stegun_log_expit_f32(float x);

/* The log-odds, ln(p / (1 - p)), on [0, 1]. */
StegunStatus stegun_logit(const StegunInput *p, const double *eps, StegunOutput *out, StegunError *error);
double stegun_logit_f64(double p);
float stegun_logit_f32(float p);

/* sin(πx) / (πx). It is 0 at the infinities, where NumPy and PyTorch give NaN. */
StegunStatus stegun_sinc(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_sinc_f64(double x);
float stegun_sinc_f32(float x);

/* -x ln x; 0 at 0, and -inf below. */
StegunStatus stegun_entr(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_entr_f64(double x);
float stegun_entr_f32(float x);

/* x ln(x / y) for positive x and y; 0 for x = 0 and y >= 0; otherwise inf. */
StegunStatus stegun_rel_entr(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_rel_entr_f64(double x, double y);
float stegun_rel_entr_f32(float x, float y);

/* x ln y, and 0 where x is 0 and y is not NaN. */
StegunStatus stegun_xlogy(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_xlogy_f64(double x, double y);
float stegun_xlogy_f32(float x, float y);

/* x ln(1 + y), and 0 where x is 0 and y is not NaN. */
StegunStatus stegun_xlog1py(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_xlog1py_f64(double x, double y);
float stegun_xlog1py_f32(float x, float y);

/* Lambert's W: the solution w of w e^w = x on branch k. A complex x takes every branch. A real x has a
 * real result: k = 0 takes x >= -1/e, k = -1 takes -1/e <= x <= 0, and elsewhere it is NaN, where SciPy's is
 * complex. The float nearest to -1/e gives -1. */
StegunStatus stegun_lambertw(const StegunInput *x, const StegunInput *k, StegunOutput *out, StegunError *error);
double stegun_lambertw_f64(double x, double k);
float stegun_lambertw_f32(float x, double k);

/* The derivative of `expit`. */
StegunStatus stegun_expit_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `sinc`. */
StegunStatus stegun_sinc_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `rel_entr` in x. */
StegunStatus stegun_rel_entr_slope_x(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `lambertw`. */
StegunStatus stegun_lambertw_slope(const StegunInput *x, const StegunInput *k, StegunOutput *out, StegunError *error);

/* The derivative of `exp2`. */
StegunStatus stegun_exp2_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `logit`. */
StegunStatus stegun_logit_slope(const StegunInput *p, StegunOutput *out, StegunError *error);

/* The error function: 2/√π times the integral of exp(-t²) from 0 to x. */
StegunStatus stegun_erf(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_erf_f64(double x);
float stegun_erf_f32(float x);

/* The complementary error function, 1 - erf(x). */
StegunStatus stegun_erfc(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_erfc_f64(double x);
float stegun_erfc_f32(float x);

/* The scaled complementary error function, exp(x²) erfc(x). */
StegunStatus stegun_erfcx(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_erfcx_f64(double x);
float stegun_erfcx_f32(float x);

/* The inverse of `erf`, on [-1, 1]. */
StegunStatus stegun_erfinv(const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_erfinv_f64(double y);
float stegun_erfinv_f32(float y);

/* The inverse of `erfc`, on [0, 2]. */
StegunStatus stegun_erfcinv(const StegunInput *z, StegunOutput *out, StegunError *error);
double stegun_erfcinv_f64(double z);
float stegun_erfcinv_f32(float z);

/* The standard normal distribution function, Φ(x). */
StegunStatus stegun_ndtr(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_ndtr_f64(double x);
float stegun_ndtr_f32(float x);

/* The inverse of `ndtr`, on [0, 1]. */
StegunStatus stegun_ndtri(const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_ndtri_f64(double p);
float stegun_ndtri_f32(float p);

/* ln Φ(x), accurate in both tails. */
StegunStatus stegun_log_ndtr(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_ndtr_f64(double x);
float stegun_log_ndtr_f32(float x);

/* The derivative of `erf`. */
StegunStatus stegun_erf_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `erfcx`. */
StegunStatus stegun_erfcx_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `erfinv`. */
StegunStatus stegun_erfinv_slope(const StegunInput *y, StegunOutput *out, StegunError *error);

/* The derivative of `erfcinv`. */
StegunStatus stegun_erfcinv_slope(const StegunInput *z, StegunOutput *out, StegunError *error);

/* The standard normal density. */
StegunStatus stegun_ndtr_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `ndtri`. */
StegunStatus stegun_ndtri_slope(const StegunInput *p, StegunOutput *out, StegunError *error);

/* The derivative of `log_ndtr`. */
StegunStatus stegun_log_ndtr_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `erfcx`. */
StegunStatus stegun_erfcx_curvature(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `log_ndtr`. */
StegunStatus stegun_log_ndtr_curvature(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The modified Bessel function I₀. It is finite up to |x| = 713.98, where SciPy and PyTorch
 * overflow from 709.8. */
StegunStatus stegun_i0(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_i0_f64(double x);
float stegun_i0_f32(float x);

/* exp(-|x|) I₀(x). */
StegunStatus stegun_i0e(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_i0e_f64(double x);
float stegun_i0e_f32(float x);

/* The modified Bessel function I₁. */
StegunStatus stegun_i1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_i1_f64(double x);
float stegun_i1_f32(float x);

/* exp(-|x|) I₁(x). */
StegunStatus stegun_i1e(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_i1e_f64(double x);
float stegun_i1e_f32(float x);

/* The modified Bessel function K₀, for x ≥ 0. */
StegunStatus stegun_modified_bessel_k0(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_modified_bessel_k0_f64(double x);
float stegun_modified_bessel_k0_f32(float x);

/* The modified Bessel function K₁, for x ≥ 0. */
StegunStatus stegun_modified_bessel_k1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_modified_bessel_k1_f64(double x);
float stegun_modified_bessel_k1_f32(float x);

/* exp(x) K₀(x), for x ≥ 0. */
StegunStatus stegun_scaled_modified_bessel_k0(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_scaled_modified_bessel_k0_f64(double x);
float stegun_scaled_modified_bessel_k0_f32(float x);

/* exp(x) K₁(x), for x ≥ 0. */
StegunStatus stegun_scaled_modified_bessel_k1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_scaled_modified_bessel_k1_f64(double x);
float stegun_scaled_modified_bessel_k1_f32(float x);

/* The Kaiser window of shape `beta` at a `position` from 0 to `last`: I₀(β √(1 - t²)) / I₀(β),
 * where t = 2 position / last - 1. A window of one point is 1. */
StegunStatus stegun_kaiser(const StegunInput *position, const StegunInput *last, const StegunInput *beta, StegunOutput *out, StegunError *error);

/* The derivative of `i1`. */
StegunStatus stegun_i1_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `i0e`, taken as 0 at the kink. */
StegunStatus stegun_i0e_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `i1e`. */
StegunStatus stegun_i1e_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `scaled_modified_bessel_k0`. */
StegunStatus stegun_scaled_modified_bessel_k0_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `scaled_modified_bessel_k1`. */
StegunStatus stegun_scaled_modified_bessel_k1_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `i0e`. */
StegunStatus stegun_i0e_curvature(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `i1e`, taken as 0 where it jumps. */
StegunStatus stegun_i1e_curvature(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `scaled_modified_bessel_k0`. */
StegunStatus stegun_scaled_modified_bessel_k0_curvature(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `scaled_modified_bessel_k1`. */
StegunStatus stegun_scaled_modified_bessel_k1_curvature(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The Bessel function J₀. It is 0 at the infinities, where SciPy gives NaN. */
StegunStatus stegun_bessel_j0(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_bessel_j0_f64(double x);
float stegun_bessel_j0_f32(float x);

/* The Bessel function J₁. It is 0 at the infinities, where SciPy gives NaN. */
StegunStatus stegun_bessel_j1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_bessel_j1_f64(double x);
float stegun_bessel_j1_f32(float x);

/* The Bessel function Y₀, for x ≥ 0. It is 0 at infinity, where SciPy gives NaN. */
StegunStatus stegun_bessel_y0(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_bessel_y0_f64(double x);
float stegun_bessel_y0_f32(float x);

/* The Bessel function Y₁, for x ≥ 0. It is 0 at infinity, where SciPy gives NaN. */
StegunStatus stegun_bessel_y1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_bessel_y1_f64(double x);
float stegun_bessel_y1_f32(float x);

/* The spherical Bessel function j₀(x) = sin(x) / x. */
StegunStatus stegun_spherical_bessel_j0(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_spherical_bessel_j0_f64(double x);
float stegun_spherical_bessel_j0_f32(float x);

/* The Airy functions and their derivatives: Ai, Ai', Bi and Bi'. They are NaN below -1e9, and at a
 * complex x whose modulus is over 1e9. */
StegunStatus stegun_airy(const StegunInput *x, StegunOutput *airy_ai, StegunOutput *airy_ai_prime, StegunOutput *airy_bi, StegunOutput *airy_bi_prime, StegunError *error);
void stegun_airy_f64(double x, double *airy_ai, double *airy_ai_prime, double *airy_bi, double *airy_bi_prime);
void stegun_airy_f32(float x, float *airy_ai, float *airy_ai_prime, float *airy_bi, float *airy_bi_prime);

/* `airy`, scaled: with ζ = 2/3 x^1.5, Ai and Ai' are multiplied by e^ζ, and Bi and Bi' by e^-|Re ζ|,
 * which is not analytic. At a negative real x the first two are not real, and are NaN. At a
 * complex x there, the sign of the zero picks the side of their cut. All are NaN where `airy` is. */
StegunStatus stegun_airye(const StegunInput *x, StegunOutput *airye_ai, StegunOutput *airye_ai_prime, StegunOutput *airye_bi, StegunOutput *airye_bi_prime, StegunError *error);
void stegun_airye_f64(double x, double *airye_ai, double *airye_ai_prime, double *airye_bi, double *airye_bi_prime);
void stegun_airye_f32(float x, float *airye_ai, float *airye_ai_prime, float *airye_bi, float *airye_bi_prime);

/* The Airy function Ai. It is NaN below -1e9. */
StegunStatus stegun_airy_ai(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airy_ai_f64(double x);
float stegun_airy_ai_f32(float x);

/* The derivative of Ai. It is NaN below -1e9. */
StegunStatus stegun_airy_ai_prime(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airy_ai_prime_f64(double x);
float stegun_airy_ai_prime_f32(float x);

/* The Airy function Bi. It is NaN below -1e9. */
StegunStatus stegun_airy_bi(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airy_bi_f64(double x);
float stegun_airy_bi_f32(float x);

/* The derivative of Bi. It is NaN below -1e9. */
StegunStatus stegun_airy_bi_prime(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airy_bi_prime_f64(double x);
float stegun_airy_bi_prime_f32(float x);

/* The scaled Ai of `airye`. */
StegunStatus stegun_airye_ai(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airye_ai_f64(double x);
float stegun_airye_ai_f32(float x);

/* The scaled Ai' of `airye`. */
StegunStatus stegun_airye_ai_prime(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airye_ai_prime_f64(double x);
float stegun_airye_ai_prime_f32(float x);

/* The scaled Bi of `airye`. */
StegunStatus stegun_airye_bi(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airye_bi_f64(double x);
float stegun_airye_bi_f32(float x);

/* The scaled Bi' of `airye`. */
StegunStatus stegun_airye_bi_prime(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_airye_bi_prime_f64(double x);
float stegun_airye_bi_prime_f32(float x);

/* The derivative of `bessel_j1`. */
StegunStatus stegun_bessel_j1_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `spherical_bessel_j0`. */
StegunStatus stegun_spherical_bessel_j0_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `airy_ai_prime`. */
StegunStatus stegun_airy_ai_prime_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* Γ(x). It is NaN at the negative integers. */
StegunStatus stegun_gamma(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gamma_f64(double x);
float stegun_gamma_f32(float x);

/* ln |Γ(x)|. It is inf at -inf, where SciPy gives -inf. */
StegunStatus stegun_gammaln(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gammaln_f64(double x);
float stegun_gammaln_f32(float x);

/* ln |Γ(a) Γ(b) / Γ(a + b)|. */
StegunStatus stegun_betaln(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);
double stegun_betaln_f64(double a, double b);
float stegun_betaln_f32(float a, float b);

/* ψ(x), the derivative of `gammaln`. It is NaN at the negative integers. */
StegunStatus stegun_digamma(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_digamma_f64(double x);
float stegun_digamma_f32(float x);

/* The nth derivative of `digamma`, for an integer n from 0 to 2^20. For n from 1, a pole gives inf if n
 * is odd and -inf if it is even. */
StegunStatus stegun_polygamma(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_polygamma_f64(double n, double x);
float stegun_polygamma_f32(double n, float x);

/* The Hurwitz zeta function: the sum of (q + k)^-s over k from 0, for s >= 1. A negative q needs an
 * integer s. */
StegunStatus stegun_zeta(const StegunInput *s, const StegunInput *q, StegunOutput *out, StegunError *error);
double stegun_zeta_f64(double s, double q);
float stegun_zeta_f32(float s, float q);

/* The regularised lower incomplete gamma function P(a, x): the integral of t^(a - 1) e^-t / Γ(a)
 * from 0 to x, for a >= 0 and x >= 0. */
StegunStatus stegun_gammainc(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gammainc_f64(double a, double x);
float stegun_gammainc_f32(float a, float x);

/* The regularised upper incomplete gamma function, Q(a, x) = 1 - P(a, x). */
StegunStatus stegun_gammaincc(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gammaincc_f64(double a, double x);
float stegun_gammaincc_f32(float a, float x);

/* The chi-squared distribution function of v degrees of freedom. As in SciPy, halving a subnormal
 * argument can round it. That affects the value only in f64, and the derivatives at both widths. */
StegunStatus stegun_chdtr(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_chdtr_f64(double v, double x);
float stegun_chdtr_f32(float v, float x);

/* The chi-squared survival function, 1 - `chdtr(v, x)`. */
StegunStatus stegun_chdtrc(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_chdtrc_f64(double v, double x);
float stegun_chdtrc_f32(float v, float x);

/* The x at which `gammainc(a, x)` is p. At a = 0 and a = inf it is the limit, where SciPy gives NaN. */
StegunStatus stegun_gammaincinv(const StegunInput *a, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_gammaincinv_f64(double a, double p);
float stegun_gammaincinv_f32(float a, float p);

/* The logarithm of the gamma function of dimension d: d (d - 1) ln(π) / 4 plus the sum of
 * ln Γ(a - j/2) over j below d. Below a = (d - 1)/2 it is NaN, where SciPy raises an error. */
StegunStatus stegun_multigammaln(const StegunInput *a, const StegunInput *d, StegunOutput *out, StegunError *error);
double stegun_multigammaln_f64(double a, double d);
float stegun_multigammaln_f32(float a, double d);

/* The derivative of `gamma`. */
StegunStatus stegun_gamma_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `betaln` in a. */
StegunStatus stegun_betaln_slope_a(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* The derivative of `digamma`. */
StegunStatus stegun_digamma_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `zeta` in s. */
StegunStatus stegun_zeta_slope_s(const StegunInput *s, const StegunInput *q, StegunOutput *out, StegunError *error);

/* The derivative of `zeta` in q. */
StegunStatus stegun_zeta_slope_q(const StegunInput *s, const StegunInput *q, StegunOutput *out, StegunError *error);

/* The derivative of `gammainc` in a. */
StegunStatus stegun_gammainc_slope_a(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `gammainc` in x: the density of the gamma distribution. */
StegunStatus stegun_gammainc_slope_x(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The derivative of `gammaincinv` in a. */
StegunStatus stegun_gammaincinv_slope_a(const StegunInput *a, const StegunInput *p, StegunOutput *out, StegunError *error);

/* The derivative of `gammaincinv` in p. */
StegunStatus stegun_gammaincinv_slope_p(const StegunInput *a, const StegunInput *p, StegunOutput *out, StegunError *error);

/* The derivative of `multigammaln`. */
StegunStatus stegun_multigammaln_slope(const StegunInput *a, const StegunInput *d, StegunOutput *out, StegunError *error);

/* The second derivative of `betaln` in a. */
StegunStatus stegun_betaln_curvature_a(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);

/* ln x - ψ(a), for a >= 0: the derivative in a of the logarithm of the gamma density. */
StegunStatus stegun_gamma_score(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The Chebyshev polynomial of the first kind: cos(nθ) at x = cos θ.
 * Under PyTorch's names a degree is truncated toward zero, a negative one gives 0, and one above
 * 2^20 gives NaN. The polynomials' bounds hold up to degree 100. */
StegunStatus stegun_chebyshev_polynomial_t(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_chebyshev_polynomial_t_f64(double x, double n);
float stegun_chebyshev_polynomial_t_f32(float x, double n);

/* The Chebyshev polynomial of the second kind: sin((n + 1)θ) / sin θ at x = cos θ. */
StegunStatus stegun_chebyshev_polynomial_u(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_chebyshev_polynomial_u_f64(double x, double n);
float stegun_chebyshev_polynomial_u_f32(float x, double n);

/* The Chebyshev polynomial of the third kind: cos((n + 1/2)θ) / cos(θ/2) at x = cos θ. */
StegunStatus stegun_chebyshev_polynomial_v(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_chebyshev_polynomial_v_f64(double x, double n);
float stegun_chebyshev_polynomial_v_f32(float x, double n);

/* The Chebyshev polynomial of the fourth kind: sin((n + 1/2)θ) / sin(θ/2) at x = cos θ. */
StegunStatus stegun_chebyshev_polynomial_w(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_chebyshev_polynomial_w_f64(double x, double n);
float stegun_chebyshev_polynomial_w_f32(float x, double n);

/* `chebyshev_polynomial_t` at 2x - 1, without rounding that. */
StegunStatus stegun_shifted_chebyshev_polynomial_t(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_shifted_chebyshev_polynomial_t_f64(double x, double n);
float stegun_shifted_chebyshev_polynomial_t_f32(float x, double n);

/* `chebyshev_polynomial_u` at 2x - 1, without rounding that. */
StegunStatus stegun_shifted_chebyshev_polynomial_u(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_shifted_chebyshev_polynomial_u_f64(double x, double n);
float stegun_shifted_chebyshev_polynomial_u_f32(float x, double n);

/* `chebyshev_polynomial_v` at 2x - 1, without rounding that. */
StegunStatus stegun_shifted_chebyshev_polynomial_v(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_shifted_chebyshev_polynomial_v_f64(double x, double n);
float stegun_shifted_chebyshev_polynomial_v_f32(float x, double n);

/* `chebyshev_polynomial_w` at 2x - 1, without rounding that. */
StegunStatus stegun_shifted_chebyshev_polynomial_w(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_shifted_chebyshev_polynomial_w_f64(double x, double n);
float stegun_shifted_chebyshev_polynomial_w_f32(float x, double n);

/* The physicists' Hermite polynomial, orthogonal under the weight exp(-x²). */
StegunStatus stegun_hermite_polynomial_h(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_hermite_polynomial_h_f64(double x, double n);
float stegun_hermite_polynomial_h_f32(float x, double n);

/* The probabilists' Hermite polynomial, orthogonal under the weight exp(-x²/2). */
StegunStatus stegun_hermite_polynomial_he(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_hermite_polynomial_he_f64(double x, double n);
float stegun_hermite_polynomial_he_f32(float x, double n);

/* The Laguerre polynomial, orthogonal under the weight exp(-x) for x > 0. */
StegunStatus stegun_laguerre_polynomial_l(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_laguerre_polynomial_l_f64(double x, double n);
float stegun_laguerre_polynomial_l_f32(float x, double n);

/* The Legendre polynomial, orthogonal on [-1, 1]. */
StegunStatus stegun_legendre_polynomial_p(const StegunInput *x, const StegunInput *n, StegunOutput *out, StegunError *error);
double stegun_legendre_polynomial_p_f64(double x, double n);
float stegun_legendre_polynomial_p_f32(float x, double n);

/* `chebyshev_polynomial_t(x, n)`, where degree -n stands for n.
 * Under SciPy's names, but for Hermite's polynomials, a fractional degree gives the hypergeometric
 * function that continues the polynomial. That may decline as `hyp1f1` and `hyp2f1` do, and is NaN for
 * a real x on its branch cut. */
StegunStatus stegun_eval_chebyt(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_chebyt_f64(double n, double x);
float stegun_eval_chebyt_f32(double n, float x);

/* `chebyshev_polynomial_u(x, n)`, where degree -n gives minus that of degree n - 2. */
StegunStatus stegun_eval_chebyu(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_chebyu_f64(double n, double x);
float stegun_eval_chebyu_f32(double n, float x);

/* `shifted_chebyshev_polynomial_t(x, n)`, where degree -n stands for n. */
StegunStatus stegun_eval_sh_chebyt(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_sh_chebyt_f64(double n, double x);
float stegun_eval_sh_chebyt_f32(double n, float x);

/* `shifted_chebyshev_polynomial_u(x, n)`, where degree -n gives minus that of degree n - 2. */
StegunStatus stegun_eval_sh_chebyu(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_sh_chebyu_f64(double n, double x);
float stegun_eval_sh_chebyu_f32(double n, float x);

/* `hermite_polynomial_h(x, n)`, where a negative degree gives NaN. */
StegunStatus stegun_eval_hermite(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_hermite_f64(double n, double x);
float stegun_eval_hermite_f32(double n, float x);

/* `hermite_polynomial_he(x, n)`, where a negative degree gives NaN. */
StegunStatus stegun_eval_hermitenorm(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_hermitenorm_f64(double n, double x);
float stegun_eval_hermitenorm_f32(double n, float x);

/* `laguerre_polynomial_l(x, n)`. */
StegunStatus stegun_eval_laguerre(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_laguerre_f64(double n, double x);
float stegun_eval_laguerre_f32(double n, float x);

/* `legendre_polynomial_p(x, n)`, where degree -n stands for n - 1. */
StegunStatus stegun_eval_legendre(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_legendre_f64(double n, double x);
float stegun_eval_legendre_f32(double n, float x);

/* The derivative of Gegenbauer's polynomial, for a positive multiple alpha of 1/2 up to 16. */
StegunStatus stegun_gegenbauer_slope(const StegunInput *x, const StegunInput *alpha, const StegunInput *n, StegunOutput *out, StegunError *error);

/* The derivative in x of Gegenbauer's polynomial at 2x - 1. */
StegunStatus stegun_shifted_gegenbauer_slope(const StegunInput *x, const StegunInput *alpha, const StegunInput *n, StegunOutput *out, StegunError *error);

/* The derivative of the generalised Laguerre polynomial, for a multiple alpha of 1/2 from 0 to 16. */
StegunStatus stegun_laguerre_slope(const StegunInput *x, const StegunInput *alpha, const StegunInput *n, StegunOutput *out, StegunError *error);

/* The Bessel function J of a real order. A negative real x needs a whole order. It is 0 at infinity.
 * For a complex x, every Bessel function takes its value on the negative axis from above, whatever
 * the sign of the zero. All are NaN where they oscillate at an order over 1e18, and may be beside
 * the turning point at an order over 1e14. */
StegunStatus stegun_jv(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_jv_f64(double v, double x);
float stegun_jv_f32(float v, float x);

/* `jv` times e^-|Im x|, which is not analytic. For a real x it is `jv`. */
StegunStatus stegun_jve(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_jve_f64(double v, double x);
float stegun_jve_f32(float v, float x);

/* The Bessel function Y of a real order. A real x must not be negative. It is 0 at infinity, and has
 * the limits on its order that `jv` has. */
StegunStatus stegun_yv(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_yv_f64(double v, double x);
float stegun_yv_f32(float v, float x);

/* `yv` times e^-|Im x|, which is not analytic. For a real x it is `yv`. */
StegunStatus stegun_yve(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_yve_f64(double v, double x);
float stegun_yve_f32(float v, float x);

/* The modified Bessel function I of a real order. A negative real x needs a whole order. A complex x
 * has the limits on the order that `jv` has. */
StegunStatus stegun_iv(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_iv_f64(double v, double x);
float stegun_iv_f32(float v, float x);

/* `iv` times e^-|Re x|, which is not analytic. */
StegunStatus stegun_ive(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_ive_f64(double v, double x);
float stegun_ive_f32(float v, float x);

/* The modified Bessel function K of a real order. A real x must not be negative. A complex x has the
 * limits on the order that `jv` has. */
StegunStatus stegun_kv(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_kv_f64(double v, double x);
float stegun_kv_f32(float v, float x);

/* `kv` times e^x. */
StegunStatus stegun_kve(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_kve_f64(double v, double x);
float stegun_kve_f32(float v, float x);

/* The Hankel function J + iY of a real order. It is NaN at 0, and has the limits on its order that
 * `jv` has. */
StegunStatus stegun_hankel1(const StegunInput *v, const StegunInput *z, StegunOutput *out, StegunError *error);

/* `hankel1` times e^-iz. */
StegunStatus stegun_hankel1e(const StegunInput *v, const StegunInput *z, StegunOutput *out, StegunError *error);

/* The Hankel function J - iY of a real order. It is NaN at 0, with an infinite imaginary part at order
 * 0 as in SciPy, and has the limits on its order that `jv` has. */
StegunStatus stegun_hankel2(const StegunInput *v, const StegunInput *z, StegunOutput *out, StegunError *error);

/* `hankel2` times e^iz. */
StegunStatus stegun_hankel2e(const StegunInput *v, const StegunInput *z, StegunOutput *out, StegunError *error);

/* The Struve function H of a real order. A negative x needs a whole order. It may be NaN at an order
 * below -2^20 or over 1e18. */
StegunStatus stegun_struve(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_struve_f64(double v, double x);
float stegun_struve_f32(float v, float x);

/* The modified Struve function L of a real order. A negative x needs a whole order. It may be NaN at
 * an order below -2^20 or over 1e300. */
StegunStatus stegun_modstruve(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_modstruve_f64(double v, double x);
float stegun_modstruve_f32(float v, float x);

/* The Bessel function Y of a whole order, for x ≥ 0. The order is truncated toward zero. */
StegunStatus stegun_yn(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_yn_f64(double n, double x);
float stegun_yn_f32(double n, float x);

/* The modified Bessel function K of a whole order, for x ≥ 0. The order is truncated toward zero. */
StegunStatus stegun_kn(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_kn_f64(double n, double x);
float stegun_kn_f32(double n, float x);

/* The logarithm of `iv`, for x ≥ 0, which keeps its digits where that overflows or underflows. It is
 * NaN where a negative order makes I negative. Beside its zero, errors count in ULPs of 1. */
StegunStatus stegun_log_iv(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_iv_f64(double v, double x);
float stegun_log_iv_f32(float v, float x);

/* The logarithm of `kv`, for x ≥ 0, which keeps its digits where that overflows or underflows.
 * Beside its zero, errors count in ULPs of 1. */
StegunStatus stegun_log_kv(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_kv_f64(double v, double x);
float stegun_log_kv_f32(float v, float x);

/* `iv(v, x) / iv(v - 1, x)`, for v ≥ 0. It is odd in x. At v = p/2 it is the mean resultant length of
 * the von Mises-Fisher distribution in p dimensions. */
StegunStatus stegun_iv_ratio(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_iv_ratio_f64(double v, double x);
float stegun_iv_ratio_f32(float v, float x);

/* The spherical Bessel function jₙ(x) = √(π/2x) J(n + 1/2, x). The order of a spherical function is
 * truncated toward zero, and a negative one gives NaN. */
StegunStatus stegun_spherical_jn(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_spherical_jn_f64(double n, double x);
float stegun_spherical_jn_f32(double n, float x);

/* The spherical Bessel function yₙ(x) = √(π/2x) Y(n + 1/2, x). It is NaN at a complex 0. */
StegunStatus stegun_spherical_yn(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_spherical_yn_f64(double n, double x);
float stegun_spherical_yn_f32(double n, float x);

/* The modified spherical Bessel function iₙ(x) = √(π/2x) I(n + 1/2, x). */
StegunStatus stegun_spherical_in(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_spherical_in_f64(double n, double x);
float stegun_spherical_in_f32(double n, float x);

/* The modified spherical Bessel function kₙ(x) = √(π/2x) K(n + 1/2, x). It is NaN at a complex 0. */
StegunStatus stegun_spherical_kn(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_spherical_kn_f64(double n, double x);
float stegun_spherical_kn_f32(double n, float x);

/* The beta function, Γ(a) Γ(b) / Γ(a + b). A pole gives inf. Where the poles of Γ(a) and Γ(a + b)
 * cancel, it is the limit in a. */
StegunStatus stegun_beta(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);
double stegun_beta_f64(double a, double b);
float stegun_beta_f32(float a, float b);

/* Pochhammer's symbol, Γ(z + m) / Γ(z), which is z (z + 1) .. (z + m - 1) for a whole m. A pole gives
 * inf. Where both are poles it is the limit in z, and has no derivative in m. */
StegunStatus stegun_poch(const StegunInput *z, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_poch_f64(double z, double m);
float stegun_poch_f32(float z, float m);

/* The binomial coefficient of real arguments, Γ(n + 1) / (Γ(k + 1) Γ(n - k + 1)). It is NaN where n is
 * a negative integer. */
StegunStatus stegun_binom(const StegunInput *n, const StegunInput *k, StegunOutput *out, StegunError *error);
double stegun_binom_f64(double n, double k);
float stegun_binom_f32(float n, float k);

/* The regularised incomplete beta function I(x; a, b): the integral of t^(a - 1) (1 - t)^(b - 1) /
 * B(a, b) from 0 to x, for a >= 0, b >= 0 and x from 0 to 1. A shape of 0 or inf gives the limit. */
StegunStatus stegun_betainc(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_betainc_f64(double a, double b, double x);
float stegun_betainc_f32(float a, float b, float x);

/* 1 - `betainc(a, b, x)`. */
StegunStatus stegun_betaincc(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_betaincc_f64(double a, double b, double x);
float stegun_betaincc_f32(float a, float b, float x);

/* The logarithm of `betainc(a, b, x)`, which keeps its digits where that underflows or is near 1. */
StegunStatus stegun_log_betainc(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_betainc_f64(double a, double b, double x);
float stegun_log_betainc_f32(float a, float b, float x);

/* The x at which `betainc(a, b, x)` is y. A shape of 0 or inf gives the limit, where SciPy gives NaN. */
StegunStatus stegun_betaincinv(const StegunInput *a, const StegunInput *b, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_betaincinv_f64(double a, double b, double y);
float stegun_betaincinv_f32(float a, float b, float y);

/* The x at which `betaincc(a, b, x)` is y, with the same limits. */
StegunStatus stegun_betainccinv(const StegunInput *a, const StegunInput *b, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_betainccinv_f64(double a, double b, double y);
float stegun_betainccinv_f32(float a, float b, float y);

/* The logarithm of `betaincc(a, b, x)`. */
StegunStatus stegun_log_betaincc(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The logarithm of `gammainc(a, x)`, which keeps its digits where that underflows or is near 1. */
StegunStatus stegun_log_gammainc(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_gammainc_f64(double a, double x);
float stegun_log_gammainc_f32(float a, float x);

/* The same for `gammaincc(a, x)`. */
StegunStatus stegun_log_gammaincc(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_log_gammaincc_f64(double a, double x);
float stegun_log_gammaincc_f32(float a, float x);

/* The x at which `gammaincc(a, x)` is y. At a = 0 and a = inf it is the limit, where SciPy gives NaN. */
StegunStatus stegun_gammainccinv(const StegunInput *a, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_gammainccinv_f64(double a, double y);
float stegun_gammainccinv_f32(float a, float y);

/* 1 / Γ(x), which is 0 at the poles of Γ and, as in SciPy, at -inf. */
StegunStatus stegun_rgamma(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_rgamma_f64(double x);
float stegun_rgamma_f32(float x);

/* The sign of Γ(x). It is NaN at the negative integers. */
StegunStatus stegun_gammasgn(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gammasgn_f64(double x);
float stegun_gammasgn_f32(float x);

/* The principal branch of ln Γ(x), which is analytic off the negative real axis. There the sign of a
 * zero imaginary part picks the side, and a real x gives NaN. */
StegunStatus stegun_loggamma(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_loggamma_f64(double x);
float stegun_loggamma_f32(float x);

/* Riemann's zeta function, for every real s. `zeta(s)` is this. */
StegunStatus stegun_riemann_zeta(const StegunInput *s, StegunOutput *out, StegunError *error);
double stegun_riemann_zeta_f64(double s);
float stegun_riemann_zeta_f32(float s);

/* Riemann's zeta function less 1. */
StegunStatus stegun_zetac(const StegunInput *s, StegunOutput *out, StegunError *error);
double stegun_zetac_f64(double s);
float stegun_zetac_f32(float s);

/* The derivative of `rgamma`. */
StegunStatus stegun_rgamma_slope(const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `gammainc` in a. */
StegunStatus stegun_gammainc_curvature_a(const StegunInput *a, const StegunInput *x, StegunOutput *out, StegunError *error);

/* The second derivative of `gammaincinv` in a. */
StegunStatus stegun_gammaincinv_curvature_a(const StegunInput *a, const StegunInput *p, StegunOutput *out, StegunError *error);

/* Student's t distribution function of df > 0 degrees of freedom. An infinite df gives the normal
 * one. */
StegunStatus stegun_stdtr(const StegunInput *df, const StegunInput *t, StegunOutput *out, StegunError *error);
double stegun_stdtr_f64(double df, double t);
float stegun_stdtr_f32(float df, float t);

/* The t at which `stdtr(df, t)` is p. At p = 0 it is -inf, where SciPy gives inf. */
StegunStatus stegun_stdtrit(const StegunInput *df, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_stdtrit_f64(double df, double p);
float stegun_stdtrit_f32(float df, float p);

/* The x at which `chdtrc(v, x)` is p. */
StegunStatus stegun_chdtri(const StegunInput *v, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_chdtri_f64(double v, double p);
float stegun_chdtri_f32(float v, float p);

/* The distribution function of the F ratio, for positive degrees of freedom and x >= 0. One of those
 * may be infinite, where SciPy gives NaN. */
StegunStatus stegun_fdtr(const StegunInput *dfn, const StegunInput *dfd, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_fdtr_f64(double dfn, double dfd, double x);
float stegun_fdtr_f32(float dfn, float dfd, float x);

/* 1 - `fdtr(dfn, dfd, x)`. */
StegunStatus stegun_fdtrc(const StegunInput *dfn, const StegunInput *dfd, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_fdtrc_f64(double dfn, double dfd, double x);
float stegun_fdtrc_f32(float dfn, float dfd, float x);

/* The x at which `fdtr(dfn, dfd, x)` is p. */
StegunStatus stegun_fdtri(const StegunInput *dfn, const StegunInput *dfd, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_fdtri_f64(double dfn, double dfd, double p);
float stegun_fdtri_f32(float dfn, float dfd, float p);

/* The gamma distribution function of rate a and shape b: `gammainc(b, a x)`, with an exact product.
 * No argument may be negative. */
StegunStatus stegun_gdtr(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gdtr_f64(double a, double b, double x);
float stegun_gdtr_f32(float a, float b, float x);

/* 1 - `gdtr(a, b, x)`. */
StegunStatus stegun_gdtrc(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_gdtrc_f64(double a, double b, double x);
float stegun_gdtrc_f32(float a, float b, float x);

/* The x at which `gdtr(a, b, x)` is p, for a positive finite rate. */
StegunStatus stegun_gdtrix(const StegunInput *a, const StegunInput *b, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_gdtrix_f64(double a, double b, double p);
float stegun_gdtrix_f32(float a, float b, float p);

/* The chance of at most k Poisson events of mean m. k is rounded down, and may not be negative. */
StegunStatus stegun_pdtr(const StegunInput *k, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_pdtr_f64(double k, double m);
float stegun_pdtr_f32(float k, float m);

/* The chance of more than k: 1 - `pdtr(k, m)`. */
StegunStatus stegun_pdtrc(const StegunInput *k, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_pdtrc_f64(double k, double m);
float stegun_pdtrc_f32(float k, float m);

/* The mean m at which `pdtr(k, m)` is y, with k rounded toward zero. At y = 1 it is 0, where SciPy
 * gives NaN. */
StegunStatus stegun_pdtri(const StegunInput *k, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_pdtri_f64(double k, double y);
float stegun_pdtri_f32(float k, float y);

/* The chance of at most k successes in n trials of chance p. k is rounded down and n toward zero. It
 * is NaN unless k is from 0 to n. */
StegunStatus stegun_bdtr(const StegunInput *k, const StegunInput *n, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_bdtr_f64(double k, double n, double p);
float stegun_bdtr_f32(float k, float n, float p);

/* The chance of more than k: 1 - `bdtr(k, n, p)`, and 1 for a negative k. */
StegunStatus stegun_bdtrc(const StegunInput *k, const StegunInput *n, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_bdtrc_f64(double k, double n, double p);
float stegun_bdtrc_f32(float k, float n, float p);

/* The p at which `bdtr(k, n, p)` is y, for a k from 0 to n - 1. */
StegunStatus stegun_bdtri(const StegunInput *k, const StegunInput *n, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_bdtri_f64(double k, double n, double y);
float stegun_bdtri_f32(float k, float n, float y);

/* The chance of at most k failures before the nth success, in trials of chance p. Both k and n are
 * rounded toward zero, and must then be at least 0 and 1. */
StegunStatus stegun_nbdtr(const StegunInput *k, const StegunInput *n, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_nbdtr_f64(double k, double n, double p);
float stegun_nbdtr_f32(float k, float n, float p);

/* The chance of more than k: 1 - `nbdtr(k, n, p)`. */
StegunStatus stegun_nbdtrc(const StegunInput *k, const StegunInput *n, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_nbdtrc_f64(double k, double n, double p);
float stegun_nbdtrc_f32(float k, float n, float p);

/* The p at which `nbdtr(k, n, p)` is y. */
StegunStatus stegun_nbdtri(const StegunInput *k, const StegunInput *n, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_nbdtri_f64(double k, double n, double y);
float stegun_nbdtri_f32(float k, float n, float y);

/* The real k at which `gammaincc(k + 1, m)`, which extends `pdtr`, is p; or 0 if that k is negative.
 * It is NaN at p = 1. Errors count in ULPs of at least 1. */
StegunStatus stegun_pdtrik(const StegunInput *p, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_pdtrik_f64(double p, double m);
float stegun_pdtrik_f32(float p, float m);

/* The same for `betaincc(k + 1, n - k, p)`, which extends `bdtr`, and a real n > 0. It is n at y =
 * 1. */
StegunStatus stegun_bdtrik(const StegunInput *y, const StegunInput *n, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_bdtrik_f64(double y, double n, double p);
float stegun_bdtrik_f32(float y, float n, float p);

/* The same for `betainc(n, k + 1, p)`, which extends `nbdtr`, and a real n > 0. It is NaN at y = 1.
 * At p = 0 and p = 1 it is inf and 0, where SciPy gives 0 and 1e100. */
StegunStatus stegun_nbdtrik(const StegunInput *y, const StegunInput *n, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_nbdtrik_f64(double y, double n, double p);
float stegun_nbdtrik_f32(float y, float n, float p);

/* The noncentral chi-squared distribution function, for x >= 0, a finite df > 0 and a noncentrality
 * nc >= 0. Beyond nc = 1e6 it may be NaN, unless a tail underflows. */
StegunStatus stegun_chndtr(const StegunInput *x, const StegunInput *df, const StegunInput *nc, StegunOutput *out, StegunError *error);
double stegun_chndtr_f64(double x, double df, double nc);
float stegun_chndtr_f32(float x, float df, float nc);

/* The x at which `chndtr(x, df, nc)` is p. Beyond nc = 1e6 it may be NaN. */
StegunStatus stegun_chndtrix(const StegunInput *p, const StegunInput *df, const StegunInput *nc, StegunOutput *out, StegunError *error);
double stegun_chndtrix_f64(double p, double df, double nc);
float stegun_chndtrix_f32(float p, float df, float nc);

/* The noncentral F distribution function, for a finite dfn > 0, dfd > 0, nc >= 0 and f >= 0. Beyond
 * nc = 1e6 it may be NaN, unless a tail underflows. */
StegunStatus stegun_ncfdtr(const StegunInput *dfn, const StegunInput *dfd, const StegunInput *nc, const StegunInput *f, StegunOutput *out, StegunError *error);
double stegun_ncfdtr_f64(double dfn, double dfd, double nc, double f);
float stegun_ncfdtr_f32(float dfn, float dfd, float nc, float f);

/* The f at which `ncfdtr(dfn, dfd, nc, f)` is p. Beyond nc = 1e6 it may be NaN. */
StegunStatus stegun_ncfdtri(const StegunInput *dfn, const StegunInput *dfd, const StegunInput *nc, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_ncfdtri_f64(double dfn, double dfd, double nc, double p);
float stegun_ncfdtri_f32(float dfn, float dfd, float nc, float p);

/* The noncentral t distribution function, for df > 0 and a finite noncentrality nc. Where |nc| is
 * over 1,000 or df is under 1e-100 it may be NaN. */
StegunStatus stegun_nctdtr(const StegunInput *df, const StegunInput *nc, const StegunInput *t, StegunOutput *out, StegunError *error);
double stegun_nctdtr_f64(double df, double nc, double t);
float stegun_nctdtr_f32(float df, float nc, float t);

/* The t at which `nctdtr(df, nc, t)` is p, over the same domain. At p = 0 it is -inf, where SciPy
 * gives inf. Errors count in ULPs of at least 1. */
StegunStatus stegun_nctdtrit(const StegunInput *df, const StegunInput *nc, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_nctdtrit_f64(double df, double nc, double p);
float stegun_nctdtrit_f32(float df, float nc, float p);

/* 1 - `chndtr(x, df, nc)`. */
StegunStatus stegun_chndtrc(const StegunInput *x, const StegunInput *df, const StegunInput *nc, StegunOutput *out, StegunError *error);

/* 1 - `ncfdtr(dfn, dfd, nc, f)`. */
StegunStatus stegun_ncfdtrc(const StegunInput *dfn, const StegunInput *dfd, const StegunInput *nc, const StegunInput *f, StegunOutput *out, StegunError *error);

/* Dawson's integral: exp(-x²) times the integral of exp(t²) from 0 to x. */
StegunStatus stegun_dawsn(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_dawsn_f64(double x);
float stegun_dawsn_f32(float x);

/* The imaginary error function, -i erf(ix). */
StegunStatus stegun_erfi(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_erfi_f64(double x);
float stegun_erfi_f32(float x);

/* Faddeeva's function, exp(-z²) erfc(-iz). */
StegunStatus stegun_wofz(const StegunInput *z, StegunOutput *out, StegunError *error);

/* The convolution of a normal density of deviation `sigma` with a Cauchy density of half-width `gamma`. */
StegunStatus stegun_voigt_profile(const StegunInput *x, const StegunInput *sigma, const StegunInput *gamma, StegunOutput *out, StegunError *error);
double stegun_voigt_profile_f64(double x, double sigma, double gamma);
float stegun_voigt_profile_f32(float x, float sigma, float gamma);

/* Fresnel's integrals S and C, of sin(πt²/2) and cos(πt²/2) from 0 to x. */
StegunStatus stegun_fresnel(const StegunInput *x, StegunOutput *fresnel_s, StegunOutput *fresnel_c, StegunError *error);
void stegun_fresnel_f64(double x, double *fresnel_s, double *fresnel_c);
void stegun_fresnel_f32(float x, float *fresnel_s, float *fresnel_c);

/* Owen's T: the integral of exp(-h² (1 + t²) / 2) / (2π (1 + t²)) from 0 to a. */
StegunStatus stegun_owens_t(const StegunInput *h, const StegunInput *a, StegunOutput *out, StegunError *error);
double stegun_owens_t_f64(double h, double a);
float stegun_owens_t_f32(float h, float a);

/* The inverse of `log_ndtr`, for y <= 0. */
StegunStatus stegun_ndtri_exp(const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_ndtri_exp_f64(double y);
float stegun_ndtri_exp_f32(float y);

/* The survival function of Kolmogorov's distribution, the limit of √n times the two-sided statistic. */
StegunStatus stegun_kolmogorov(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_kolmogorov_f64(double x);
float stegun_kolmogorov_f32(float x);

/* The inverse of `kolmogorov`, on [0, 1]. */
StegunStatus stegun_kolmogi(const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_kolmogi_f64(double p);
float stegun_kolmogi_f32(float p);

/* Fresnel's sine integral. */
StegunStatus stegun_fresnel_s(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_fresnel_s_f64(double x);
float stegun_fresnel_s_f32(float x);

/* Fresnel's cosine integral. */
StegunStatus stegun_fresnel_c(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_fresnel_c_f64(double x);
float stegun_fresnel_c_f32(float x);

/* The exponential integral E₁, of exp(-t) / t from x to infinity. A real x must not be negative. */
StegunStatus stegun_exp1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_exp1_f64(double x);
float stegun_exp1_f32(float x);

/* The exponential integral Ei: the principal value of the integral of exp(t) / t up to x. */
StegunStatus stegun_expi(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_expi_f64(double x);
float stegun_expi_f32(float x);

/* The integral of exp(-xt) / t^n over t from 1, for n, x >= 0. A fractional n is truncated. */
StegunStatus stegun_expn(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_expn_f64(double n, double x);
float stegun_expn_f32(double n, float x);

/* The sine and cosine integrals Si and Ci. For a negative real x, Ci is the real part of its value. */
StegunStatus stegun_sici(const StegunInput *x, StegunOutput *sici_si, StegunOutput *sici_ci, StegunError *error);
void stegun_sici_f64(double x, double *sici_si, double *sici_ci);
void stegun_sici_f32(float x, float *sici_si, float *sici_ci);

/* The hyperbolic sine and cosine integrals Shi and Chi. For a negative real x, Chi is the real part of its value. */
StegunStatus stegun_shichi(const StegunInput *x, StegunOutput *shichi_shi, StegunOutput *shichi_chi, StegunError *error);
void stegun_shichi_f64(double x, double *shichi_shi, double *shichi_chi);
void stegun_shichi_f32(float x, float *shichi_shi, float *shichi_chi);

/* Spence's function, the dilogarithm of 1 - x. A real x must not be negative. */
StegunStatus stegun_spence(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_spence_f64(double x);
float stegun_spence_f32(float x);

/* Wright's ω, the solution of ω + ln ω = x. */
StegunStatus stegun_wrightomega(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_wrightomega_f64(double x);
float stegun_wrightomega_f32(float x);

/* The sine integral, of sin(t) / t from 0 to x. */
StegunStatus stegun_sici_si(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_sici_si_f64(double x);
float stegun_sici_si_f32(float x);

/* The cosine integral, of -cos(t) / t from x to infinity. */
StegunStatus stegun_sici_ci(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_sici_ci_f64(double x);
float stegun_sici_ci_f32(float x);

/* The hyperbolic sine integral, of sinh(t) / t from 0 to x. */
StegunStatus stegun_shichi_shi(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_shichi_shi_f64(double x);
float stegun_shichi_shi_f32(float x);

/* The hyperbolic cosine integral, whose derivative is cosh(x) / x. */
StegunStatus stegun_shichi_chi(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_shichi_chi_f64(double x);
float stegun_shichi_chi_f32(float x);

/* The complete elliptic integral of the first kind, K, of the parameter m = k² <= 1. */
StegunStatus stegun_ellipk(const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipk_f64(double m);
float stegun_ellipk_f32(float m);

/* K(1 - p), which keeps its digits for a small p. */
StegunStatus stegun_ellipkm1(const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_ellipkm1_f64(double p);
float stegun_ellipkm1_f32(float p);

/* The complete elliptic integral of the second kind, E, of m <= 1. */
StegunStatus stegun_ellipe(const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipe_f64(double m);
float stegun_ellipe_f32(float m);

/* The integral of 1 / √(1 - m sin² t) from 0 to `phi`. An m above 1 is allowed while the root stays real. */
StegunStatus stegun_ellipkinc(const StegunInput *phi, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipkinc_f64(double phi, double m);
float stegun_ellipkinc_f32(float phi, float m);

/* The integral of √(1 - m sin² t) from 0 to `phi`. An m above 1 is allowed while the root stays real. */
StegunStatus stegun_ellipeinc(const StegunInput *phi, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipeinc_f64(double phi, double m);
float stegun_ellipeinc_f32(float phi, float m);

/* Jacobi's sn, cn and dn, and the amplitude, for m from 0 to 1. Unless m is 0 or 1, they are NaN past |u| = 1e18. */
StegunStatus stegun_ellipj(const StegunInput *u, const StegunInput *m, StegunOutput *ellipj_sn, StegunOutput *ellipj_cn, StegunOutput *ellipj_dn, StegunOutput *ellipj_ph, StegunError *error);
void stegun_ellipj_f64(double u, double m, double *ellipj_sn, double *ellipj_cn, double *ellipj_dn, double *ellipj_ph);
void stegun_ellipj_f32(float u, float m, float *ellipj_sn, float *ellipj_cn, float *ellipj_dn, float *ellipj_ph);

/* The arithmetic-geometric mean of two numbers of one sign. */
StegunStatus stegun_agm(const StegunInput *a, const StegunInput *b, StegunOutput *out, StegunError *error);
double stegun_agm_f64(double a, double b);
float stegun_agm_f32(float a, float b);

/* Carlson's degenerate integral R_C, for x >= 0. For a negative y it is the principal value. */
StegunStatus stegun_elliprc(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_elliprc_f64(double x, double y);
float stegun_elliprc_f32(float x, float y);

/* Carlson's integral of the first kind, R_F, of arguments that are not negative. */
StegunStatus stegun_elliprf(const StegunInput *x, const StegunInput *y, const StegunInput *z, StegunOutput *out, StegunError *error);
double stegun_elliprf_f64(double x, double y, double z);
float stegun_elliprf_f32(float x, float y, float z);

/* Carlson's integral of the second kind, R_D. It may be NaN where the arguments differ by a factor over 1e480. */
StegunStatus stegun_elliprd(const StegunInput *x, const StegunInput *y, const StegunInput *z, StegunOutput *out, StegunError *error);
double stegun_elliprd_f64(double x, double y, double z);
float stegun_elliprd_f32(float x, float y, float z);

/* Carlson's symmetric integral of the second kind, R_G, over the domain of `elliprd`. */
StegunStatus stegun_elliprg(const StegunInput *x, const StegunInput *y, const StegunInput *z, StegunOutput *out, StegunError *error);
double stegun_elliprg_f64(double x, double y, double z);
float stegun_elliprg_f32(float x, float y, float z);

/* Carlson's integral of the third kind, R_J, over the domain of `elliprd`. For a negative p it is the principal
 * value, whose error counts against its largest term. */
StegunStatus stegun_elliprj(const StegunInput *x, const StegunInput *y, const StegunInput *z, const StegunInput *p, StegunOutput *out, StegunError *error);
double stegun_elliprj_f64(double x, double y, double z, double p);
float stegun_elliprj_f32(float x, float y, float z, float p);

/* Jacobi's sn. */
StegunStatus stegun_ellipj_sn(const StegunInput *u, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipj_sn_f64(double u, double m);
float stegun_ellipj_sn_f32(float u, float m);

/* Jacobi's cn. */
StegunStatus stegun_ellipj_cn(const StegunInput *u, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipj_cn_f64(double u, double m);
float stegun_ellipj_cn_f32(float u, float m);

/* Jacobi's dn. */
StegunStatus stegun_ellipj_dn(const StegunInput *u, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipj_dn_f64(double u, double m);
float stegun_ellipj_dn_f32(float u, float m);

/* Jacobi's amplitude, whose sine is sn. */
StegunStatus stegun_ellipj_ph(const StegunInput *u, const StegunInput *m, StegunOutput *out, StegunError *error);
double stegun_ellipj_ph_f64(double u, double m);
float stegun_ellipj_ph_f32(float u, float m);

/* The confluent limit function: the sum of x^k / ((v)_k k!). It is NaN where v is 0 or a negative
 * integer.
 * It is NaN for x below about -1e35, where the phase of its oscillation is lost.
 * Each hypergeometric function estimates its own error, and gives NaN where no method meets the bound. */
StegunStatus stegun_hyp0f1(const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_hyp0f1_f64(double v, double x);
float stegun_hyp0f1_f32(float v, float x);

/* Kummer's function M: the sum of (a)_k x^k / ((b)_k k!).
 * Where b is 0 or a negative integer it is infinite, unless a negative integer a ends the sum first. */
StegunStatus stegun_hyp1f1(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_hyp1f1_f64(double a, double b, double x);
float stegun_hyp1f1_f32(float a, float b, float x);

/* Gauss's function: the sum of (a)_k (b)_k x^k / ((c)_k k!), continued to the plane that is cut from 1
 * to infinity. On the cut, the sign of a zero imaginary part picks the side.
 * A real x > 1 gives NaN unless the function is a polynomial there. SciPy gives infinity.
 * Where c is 0 or a negative integer it is infinite, unless a negative integer a or b ends the sum
 * first. */
StegunStatus stegun_hyp2f1(const StegunInput *a, const StegunInput *b, const StegunInput *c, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_hyp2f1_f64(double a, double b, double c, double x);
float stegun_hyp2f1_f32(float a, float b, float c, float x);

/* Tricomi's function U: the solution of Kummer's equation that goes as x^-a for a large x.
 * It is NaN for x < 0. */
StegunStatus stegun_hyperu(const StegunInput *a, const StegunInput *b, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_hyperu_f64(double a, double b, double x);
float stegun_hyperu_f32(float a, float b, float x);

/* The generalised Laguerre polynomial, orthogonal under the weight x^alpha exp(-x) for x > 0.
 * It is NaN unless alpha > -1, and 0 for a negative integer degree.
 * In this family a fractional degree gives the hypergeometric function that continues the polynomial,
 * which may decline as `hyp1f1` and `hyp2f1` do. A degree above 2^20 gives NaN. */
StegunStatus stegun_eval_genlaguerre(const StegunInput *n, const StegunInput *alpha, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_genlaguerre_f64(double n, double alpha, double x);
float stegun_eval_genlaguerre_f32(double n, float alpha, float x);

/* Gegenbauer's polynomial, orthogonal under the weight (1 - x²)^(alpha - 1/2).
 * It is 0 for a negative integer degree, and for a positive one if alpha is 0. */
StegunStatus stegun_eval_gegenbauer(const StegunInput *n, const StegunInput *alpha, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_gegenbauer_f64(double n, double alpha, double x);
float stegun_eval_gegenbauer_f32(double n, float alpha, float x);

/* Jacobi's polynomial, orthogonal under the weight (1 - x)^alpha (1 + x)^beta.
 * It is 0 for a negative integer degree. If alpha or beta is -1 or less, it is NaN where its recurrence
 * is unstable. */
StegunStatus stegun_eval_jacobi(const StegunInput *n, const StegunInput *alpha, const StegunInput *beta, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_jacobi_f64(double n, double alpha, double beta, double x);
float stegun_eval_jacobi_f32(double n, float alpha, float beta, float x);

/* The monic Jacobi polynomial that is orthogonal on [0, 1] under the weight (1 - x)^(p - q) x^(q - 1). */
StegunStatus stegun_eval_sh_jacobi(const StegunInput *n, const StegunInput *p, const StegunInput *q, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_sh_jacobi_f64(double n, double p, double q, double x);
float stegun_eval_sh_jacobi_f32(double n, float p, float q, float x);

/* `eval_legendre` at 2x - 1, without rounding that. */
StegunStatus stegun_eval_sh_legendre(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_sh_legendre_f64(double n, double x);
float stegun_eval_sh_legendre_f32(double n, float x);

/* Chebyshev's polynomial of the first kind on [-2, 2]: twice `eval_chebyt` at x / 2. */
StegunStatus stegun_eval_chebyc(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_chebyc_f64(double n, double x);
float stegun_eval_chebyc_f32(double n, float x);

/* Chebyshev's polynomial of the second kind on [-2, 2]: `eval_chebyu` at x / 2. */
StegunStatus stegun_eval_chebys(const StegunInput *n, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_eval_chebys_f64(double n, double x);
float stegun_eval_chebys_f32(double n, float x);

/* Ferrers' associated Legendre function of whole order m and real degree v, with the phase (-1)^m of
 * Condon and Shortley. It is NaN for |x| > 1 unless m is 0, and where |m| or |v| is above 2^20. */
StegunStatus stegun_lpmv(const StegunInput *m, const StegunInput *v, const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_lpmv_f64(double m, double v, double x);
float stegun_lpmv_f32(double m, float v, float x);

/* The spherical harmonic of degree n and order m, at the polar angle theta and the azimuth phi, with
 * the phase of Condon and Shortley. It is 0 where |m| > n. */
StegunStatus stegun_sph_harm_y(const StegunInput *n, const StegunInput *m, const StegunInput *theta, const StegunInput *phi, StegunOutput *out, StegunError *error);

/* (e^x - 1) / x. */
StegunStatus stegun_exprel(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_exprel_f64(double x);
float stegun_exprel_f32(float x);

/* 10^x. */
StegunStatus stegun_exp10(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_exp10_f64(double x);
float stegun_exp10_f32(float x);

/* cos x - 1. */
StegunStatus stegun_cosm1(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_cosm1_f64(double x);
float stegun_cosm1_f32(float x);

/* ln(1 + e^x). */
StegunStatus stegun_softplus(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_softplus_f64(double x);
float stegun_softplus_f32(float x);

/* The sine of an angle in degrees. */
StegunStatus stegun_sindg(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_sindg_f64(double x);
float stegun_sindg_f32(float x);

/* The cosine of an angle in degrees. */
StegunStatus stegun_cosdg(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_cosdg_f64(double x);
float stegun_cosdg_f32(float x);

/* The tangent of an angle in degrees. It is inf at a pole. */
StegunStatus stegun_tandg(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_tandg_f64(double x);
float stegun_tandg_f32(float x);

/* The cotangent of an angle in degrees. It is inf at a pole. */
StegunStatus stegun_cotdg(const StegunInput *x, StegunOutput *out, StegunError *error);
double stegun_cotdg_f64(double x);
float stegun_cotdg_f32(float x);

/* The Box-Cox transform (x^λ - 1) / λ, for x >= 0. At λ = 0 it is ln x. */
StegunStatus stegun_boxcox(const StegunInput *x, const StegunInput *lmbda, StegunOutput *out, StegunError *error);
double stegun_boxcox_f64(double x, double lmbda);
float stegun_boxcox_f32(float x, float lmbda);

/* `boxcox` of 1 + x. */
StegunStatus stegun_boxcox1p(const StegunInput *x, const StegunInput *lmbda, StegunOutput *out, StegunError *error);
double stegun_boxcox1p_f64(double x, double lmbda);
float stegun_boxcox1p_f32(float x, float lmbda);

/* The inverse of `boxcox` in x. */
StegunStatus stegun_inv_boxcox(const StegunInput *y, const StegunInput *lmbda, StegunOutput *out, StegunError *error);
double stegun_inv_boxcox_f64(double y, double lmbda);
float stegun_inv_boxcox_f32(float y, float lmbda);

/* The inverse of `boxcox1p` in x. */
StegunStatus stegun_inv_boxcox1p(const StegunInput *y, const StegunInput *lmbda, StegunOutput *out, StegunError *error);
double stegun_inv_boxcox1p_f64(double y, double lmbda);
float stegun_inv_boxcox1p_f32(float y, float lmbda);

/* x^y - 1, accurate where the power is near 1. A negative x needs a whole y. */
StegunStatus stegun_powm1(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_powm1_f64(double x, double y);
float stegun_powm1_f32(float x, float y);

/* x ln(x / y) - x + y for positive x and y; y for x = 0 and y >= 0; otherwise inf. */
StegunStatus stegun_kl_div(const StegunInput *x, const StegunInput *y, StegunOutput *out, StegunError *error);
double stegun_kl_div_f64(double x, double y);
float stegun_kl_div_f32(float x, float y);

/* Huber's loss: r² / 2 up to |r| = δ, and δ (|r| - δ/2) beyond. It is inf for a negative δ. */
StegunStatus stegun_huber(const StegunInput *delta, const StegunInput *r, StegunOutput *out, StegunError *error);
double stegun_huber_f64(double delta, double r);
float stegun_huber_f32(float delta, float r);

/* δ² (√(1 + (r/δ)²) - 1). It is inf for a negative δ. */
StegunStatus stegun_pseudo_huber(const StegunInput *delta, const StegunInput *r, StegunOutput *out, StegunError *error);
double stegun_pseudo_huber_f64(double delta, double r);
float stegun_pseudo_huber_f32(float delta, float r);

/* An angle of degrees, minutes and seconds, in radians. */
StegunStatus stegun_radian(const StegunInput *d, const StegunInput *m, const StegunInput *s, StegunOutput *out, StegunError *error);
double stegun_radian_f64(double d, double m, double s);
float stegun_radian_f32(float d, float m, float s);

#ifdef __cplusplus
}
#endif

#endif
