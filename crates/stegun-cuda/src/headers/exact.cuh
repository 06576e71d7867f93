// The exact ops of the table, which are C++'s own operators with the edge cases of `stegun_ops::loops`.

#define UNARY(name) template <class T> INLINE T op_##name(T x)
#define BINARY(name) template <class T> INLINE T op_##name(T a, T b)
#define PREDICATE(name, ...) template <class T> INLINE bool op_##name(__VA_ARGS__)

INLINE f32 fused(f32 a, f32 b, f32 c) { return fmaf(a, b, c); }
INLINE f64 fused(f64 a, f64 b, f64 c) { return fma(a, b, c); }

// Integers wrap, which C++ promises only of unsigned ones.
BINARY(add) {
  if constexpr (is_complex<T>) return {a.re + b.re, a.im + b.im};
  else if constexpr (is_float<T>) return a + b;
  else return T(u64(a) + u64(b));
}
BINARY(subtract) {
  if constexpr (is_complex<T>) return {a.re - b.re, a.im - b.im};
  else if constexpr (is_float<T>) return a - b;
  else return T(u64(a) - u64(b));
}
BINARY(multiply) {
  if constexpr (is_complex<T>) return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  else if constexpr (is_float<T>) return a * b;
  else return T(u64(a) * u64(b));
}
UNARY(square) { return op_multiply(x, x); }
UNARY(positive) { return x; }
UNARY(conjugate) {
  if constexpr (is_complex<T>) return {x.re, -x.im};
  else return x;
}
template <class T> INLINE T op_imaginary(Complex<T> z) { return z.im; }
template <class T> INLINE Complex<T> op_from_parts(T re, T im) { return {re, im}; }
UNARY(negative) {
  if constexpr (is_complex<T>) return {-x.re, -x.im};
  else if constexpr (is_float<T>) return -x;
  else return T(0 - u64(x));
}
PREDICATE(signbit, T x) {
  if constexpr (is_float<T>) return bits(x) >> (8 * sizeof(T) - 1);
  else return is_signed<T> && i64(x) < 0;
}
UNARY(absolute) {
  if constexpr (is_float<T>) return from_bits(bits(x) << 1 >> 1);
  else return op_signbit(x) ? op_negative(x) : x;
}
BINARY(copysign) { return from_bits(bits(op_absolute(a)) | (bits(b) & bits(T(-0.0)))); }
UNARY(sign) { return x > T(0) ? T(1) : op_signbit(x) && x != T(0) && x == x ? T(-1) : op_absolute(x); }
BINARY(chain) {
  if constexpr (is_complex<T>) return a.re == 0 && a.im == 0 ? a : op_multiply(a, b);
  else return a == 0 ? T(0) : a * b;
}
BINARY(chain_both) {
  if constexpr (is_complex<T>) return a.re == 0 && a.im == 0 ? a : b.re == 0 && b.im == 0 ? b : op_multiply(a, b);
  else return a == 0 || b == 0 ? T(0) : a * b;
}

BINARY(divide) {
  if constexpr (is_complex<T>) {
    if (b.re == 0 && b.im == 0) return {a.re / op_absolute(b.re), a.im / op_absolute(b.re)};
    if (op_absolute(b.re) >= op_absolute(b.im)) {
      const auto ratio = b.im / b.re, scale = 1 / (b.re + b.im * ratio);
      return {(a.re + a.im * ratio) * scale, (a.im - a.re * ratio) * scale};
    }
    const auto ratio = b.re / b.im, scale = 1 / (b.im + b.re * ratio);
    return {(a.re * ratio + a.im) * scale, (a.im * ratio - a.re) * scale};
  } else {
    return a / b;
  }
}
UNARY(reciprocal) {
  if constexpr (is_complex<T>) return op_divide(T{1, 0}, x);
  else if constexpr (is_float<T>) return 1 / x;
  else return op_absolute(x) == 1 ? x : 0;
}
BINARY(integer_power) {
  if (op_signbit(b) && op_absolute(a) != 1) return 0;
  u64 product = 1;
  for (u64 base = a, exponent = b; exponent != 0; exponent >>= 1, base *= base) product *= exponent & 1 ? base : 1;
  return T(product);
}

#define FROM_MATH(name)                         \
  UNARY(name) {                                 \
    if constexpr (is<T, f32>) return name##f(x); \
    else if constexpr (is<T, f64>) return name(x); \
    else return x;                              \
  }
FROM_MATH(sqrt) FROM_MATH(floor) FROM_MATH(ceil) FROM_MATH(trunc) FROM_MATH(rint)

BINARY(fmod) {
  if constexpr (is<T, f32>) return fmodf(a, b);
  else if constexpr (is<T, f64>) return fmod(a, b);
  else return b == 0 || (is_signed<T> && b == T(-1)) ? 0 : a % b;
}
template <class T> INLINE bool borrows(T rest, T divisor) { return rest != 0 && op_signbit(rest) != op_signbit(divisor); }
BINARY(remainder) {
  const T rest = op_fmod(a, b);
  if constexpr (is_float<T>) {
    if (rest == 0) return op_copysign(rest, b);
  }
  return borrows(rest, b) ? op_add(rest, b) : rest;
}
BINARY(floor_divide) {
  const T rest = op_fmod(a, b);
  if constexpr (is_float<T>) {
    const T quotient = (a - rest) / b - T(borrows(rest, b)), below = op_floor(quotient);
    return b == 0 ? a / b : quotient == 0 ? op_copysign(quotient, a / b) : quotient - below > T(0.5) ? below + 1 : below;
  } else {
    return b == 0 ? 0 : is_signed<T> && b == T(-1) ? op_negative(a) : a / b - borrows(rest, b);
  }
}

PREDICATE(equal, T a, T b) {
  if constexpr (is_complex<T>) return a.re == b.re && a.im == b.im;
  else return a == b;
}
PREDICATE(not_equal, T a, T b) { return !op_equal(a, b); }
PREDICATE(less, T a, T b) { return a < b; }
PREDICATE(less_equal, T a, T b) { return a <= b; }
PREDICATE(greater, T a, T b) { return a > b; }
PREDICATE(greater_equal, T a, T b) { return a >= b; }
BINARY(minimum) { return a < b || a != a ? a : b; }
BINARY(maximum) { return a > b || a != a ? a : b; }
BINARY(fmin) { return a < b || b != b ? a : b; }
BINARY(fmax) { return a > b || b != b ? a : b; }
template <class T> INLINE T op_clamp(T x, T least, T most) { return op_minimum(most, op_maximum(least, x)); }
template <class T> INLINE T op_select(bool condition, T a, T b) { return condition ? a : b; }

PREDICATE(logical_and, T a, T b) { return cast<bool>(a) && cast<bool>(b); }
PREDICATE(logical_or, T a, T b) { return cast<bool>(a) || cast<bool>(b); }
PREDICATE(logical_xor, T a, T b) { return cast<bool>(a) != cast<bool>(b); }
PREDICATE(logical_not, T x) { return !cast<bool>(x); }
BINARY(bitwise_and) { return a & b; }
BINARY(bitwise_or) { return a | b; }
BINARY(bitwise_xor) { return a ^ b; }
UNARY(invert) { return x ^ T(~0ull); }
BINARY(left_shift) { return u64(b) < 8 * sizeof(T) ? T(u64(a) << b) : 0; }
BINARY(right_shift) { return u64(b) < 8 * sizeof(T) ? a >> b : op_signbit(a) ? T(-1) : 0; }

PREDICATE(isnan, T x) { return !op_equal(x, x); }
PREDICATE(isinf, T x) {
  if constexpr (is_complex<T>) return op_isinf(x.re) || op_isinf(x.im);
  else if constexpr (is_float<T>) return op_absolute(x) == T(INFINITE);
  else return false;
}
PREDICATE(isfinite, T x) { return !op_isnan(x) && !op_isinf(x); }
UNARY(spacing) {
  if constexpr (is_float<T>) {
    return op_isfinite(x) ? from_bits(bits(x + 0) + 1) - x : x - x;
  } else {
    const f32 wide = cast<f32>(x);
    const T next = {u16(is<T, bf16> ? x.pattern + 1 : wide < 0 ? x.pattern - 1 : (x.pattern & 0x7fff) + 1)};
    return cast<T>(op_isfinite(wide) ? cast<f32>(next) - wide : wide - wide);
  }
}
