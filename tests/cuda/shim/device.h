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
// As on a GPU, these give one NaN for all.
static inline float cvt_f32_f16(unsigned short x) {
  return (x & 0x7fff) > 0x7c00 ? __uint_as_float(0x7fffffff) : float(__builtin_bit_cast(_Float16, x));
}
static inline unsigned short cvt_f16_f32(float x) { return x != x ? 0x7fff : __builtin_bit_cast(unsigned short, _Float16(x)); }

// Threads run one after another.
template <class T> void atomicAdd(T* total, T value) { *total += value; }
template <class T> void atomicMin(T* least, T value) { *least = value < *least ? value : *least; }
template <class T> void atomicMax(T* most, T value) { *most = value > *most ? value : *most; }

// Follows the kernel's source.
#define DEFINE_LAUNCH                                                              \
  extern "C" void launch(unsigned blocks, unsigned threads, const void* words) {   \
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)                        \
      for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x)                  \
        stegun::stegun_stage(*(const stegun::Parameters*)words);                   \
  }
