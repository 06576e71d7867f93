// What CUDA gives a kernel, for the host's compiler.
#include <math.h>
#include <string.h>

#define __device__
#define __global__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(threads)
#define __grid_constant__

static struct { unsigned x; } blockIdx, threadIdx;

static inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
static inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
static inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
static inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
static inline float widen_f16(unsigned short x) { return __builtin_bit_cast(_Float16, x); }
static inline unsigned short round_to_f16(float x) { return __builtin_bit_cast(unsigned short, _Float16(x)); }

// Follows the kernel's source.
#define DEFINE_LAUNCH                                                              \
  extern "C" void launch(unsigned blocks, unsigned threads, const void* words) {   \
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)                        \
      for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x)                  \
        stegun::stegun_stage(*(const stegun::Parameters*)words);                   \
  }
