// The dtypes, and the conversions of `stegun_ops::cast_kernel`.

#define INLINE __device__ __forceinline__
#define OUTLINED __device__ __noinline__
// NVRTC has no <math.h>, and before 12.4 no `__builtin_bit_cast`.
#define INFINITE (1e308 * 10)

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;
struct f16 { u16 pattern; };
struct bf16 { u16 pattern; };
template <class T> struct Complex { T re, im; };
using c32 = Complex<f16>;
using c64 = Complex<f32>;
using c128 = Complex<f64>;

template <class A, class B> constexpr bool is = false;
template <class A> constexpr bool is<A, A> = true;
template <class T> constexpr bool is_float = is<T, f32> || is<T, f64>;
template <class T> constexpr bool is_half = is<T, f16> || is<T, bf16>;
template <class T> constexpr bool is_complex = is<T, c32> || is<T, c64> || is<T, c128>;
template <class T> constexpr bool is_signed = is<T, i8> || is<T, i16> || is<T, i32> || is<T, i64>;

// In memory a bool is any byte.
template <class T> struct Storage { using type = T; };
template <> struct Storage<bool> { using type = u8; };

// Aligned as far as its size allows, so that it moves in the widest accesses.
template <class T, int N> struct alignas(N * sizeof(T) % 16 ? (N * sizeof(T)) & (0 - N * sizeof(T)) : 16) Pack {
  T at[N];
};

INLINE u32 bits(f32 x) { return __float_as_uint(x); }
INLINE u64 bits(f64 x) { return u64(__double_as_longlong(x)); }
INLINE f32 from_bits(u32 x) { return __uint_as_float(x); }
INLINE f64 from_bits(u64 x) { return __longlong_as_double(i64(x)); }

#ifdef __CUDA_ARCH__
#if __CUDA_ARCH__ < 700
#undef __grid_constant__
#define __grid_constant__
#endif
INLINE f32 cvt_f32_f16(u16 x) {
  f32 y;
  asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x));
  return y;
}
INLINE u16 cvt_f16_f32(f32 x) {
  u16 y;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y) : "f"(x));
  return y;
}
#endif

// The instructions give every NaN a plus sign.
INLINE f32 widen_f16(u16 x) { return from_bits(bits(cvt_f32_f16(x)) | u32(x & 0x8000) << 16); }
INLINE u16 round_to_f16(f32 x) { return cvt_f16_f32(x) | (bits(x) >> 16 & 0x8000); }
INLINE u16 round_to_bf16(f32 x) { return (x != x ? bits(x) | 0x400000 : bits(x) + 0x7fff + (bits(x) >> 16 & 1)) >> 16; }

INLINE f32 round_to_odd(f64 x) {
  const f32 near = f32(x);
  return from_bits((bits(near) - (fabs(f64(near)) > fabs(x))) | (f64(near) != x));
}

template <class To, class From> INLINE To cast(From x) {
  if constexpr (is<To, From>) {
    return x;
  } else if constexpr (is_complex<From>) {
    if constexpr (is_complex<To>) return {cast<decltype(To::re)>(x.re), cast<decltype(To::re)>(x.im)};
    else if constexpr (is<To, bool>) return cast<bool>(x.re) || cast<bool>(x.im);
    else return cast<To>(x.re);
  } else if constexpr (is_complex<To>) {
    return {cast<decltype(To::re)>(x), {}};
  } else if constexpr (is<From, f16>) {
    return cast<To>(widen_f16(x.pattern));
  } else if constexpr (is<From, bf16>) {
    return cast<To>(from_bits(u32(x.pattern) << 16));
  } else if constexpr (is_half<To>) {
    if constexpr (!is<From, f32>) return cast<To>(round_to_odd(f64(x)));
    else return {is<To, f16> ? round_to_f16(x) : round_to_bf16(x)};
  } else if constexpr (is_float<From> && !is_float<To> && !is<To, bool>) {
    if (is<To, u64> && x > 0) return To(x >= From(0x1p64) ? ~0ull : u64(x));
    return To(x != x ? 0ull : x >= From(0x1p63) ? ~0ull >> 1 : x <= From(-0x1p63) ? 1ull << 63 : u64(i64(x)));
  } else {
    return To(x);
  }
}

enum Reduction { Sum, Min, Max };

template <class T, Reduction KIND> INLINE T identity() {
  if (KIND == Sum || (KIND == Max && (is<T, bool> || is<T, u64>))) return T(0);
  return cast<T>(KIND == Min ? INFINITE : -INFINITE);
}

INLINE u64 thread() { return u64(blockIdx.x) * THREADS + threadIdx.x; }
