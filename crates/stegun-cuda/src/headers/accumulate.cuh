// Values combined into the positions that they name. Only integers meet in atomics, so their order cannot show.
//
// A sum of floats takes two passes. The first finds the largest term of each position. The second adds each term as
// two integer limbs, in units that follow from the largest. That is the idea of Demmel and Nguyen, "Parallel
// reproducible summation" (IEEE Transactions on Computers 64, 2015).

// `accumulate` fills this in.
template <class T> struct Terms {
  u64 count, len, copies, limb_bits;
  const u64* positions;
  const typename Storage<T>::type* values;
  typename Storage<T>::type* results;
  u64* limbs;

  // Whether this thread has a term, and its position is inside the results.
  INLINE bool has_term() const { return thread() < count && positions[thread()] < len; }
};

template <class T, Reduction KIND> INLINE void start(const Terms<T>& p) {
  if (thread() < p.len) p.results[thread()] = identity<T, KIND>();
}

// Most terms change nothing, and a look at the result spares them the atomic.
template <Reduction KIND, class T> INLINE void improve(T* result, T value) {
  const T seen = *(volatile T*)result;
  if (KIND == Min && value < seen) atomicMin(result, value);
  if (KIND == Max && value > seen) atomicMax(result, value);
}

template <class T, Reduction KIND> INLINE void outdo(const Terms<T>& p) {
  if (!p.has_term()) return;
  const T value = p.values[thread()];
  if constexpr (!is<T, bool>) improve<KIND>(p.results + p.positions[thread()], value);
  else if (value != identity<T, KIND>()) p.results[p.positions[thread()]] = value;
}

// Magnitudes are in the order of their bits, with NaN last. The results hold the largest until `total`.
INLINE void measure(const Terms<f64>& p) {
  if (p.has_term()) improve<Max>((u64*)p.results + p.positions[thread()], bits(p.values[thread()]) << 1 >> 1);
}

// The exponent of the unit of the high limb.
INLINE int high_unit(f64 largest, int limb_bits) { return int(bits(largest) >> 52) - 1022 - limb_bits; }

template <class T> INLINE void add(const Terms<T>& p) {
  if (!p.has_term()) return;
  const u64 position = p.positions[thread()], place = thread() % p.copies * p.len + position;
  const T value = p.values[thread()];
  if constexpr (is_float<T>) {
    const f64 largest = p.results[position];
    // Beside an infinite term, the limbs count the infinities of each sign.
    i64 high = value == INFINITE, low = value == -INFINITE;
    if (op_isfinite(largest)) {
      const f64 scaled = scalbn(value, -high_unit(largest, p.limb_bits));
      high = i64(rint(scaled));
      low = i64(rint(scalbn(scaled - f64(high), int(p.limb_bits))));
    }
    if (high) atomicAdd(p.limbs + 2 * place, u64(high));
    if (low) atomicAdd(p.limbs + 2 * place + 1, u64(low));
  } else if (value) {
    atomicAdd(p.limbs + place, value);
  }
}

template <class T> INLINE void total(const Terms<T>& p) {
  constexpr int LIMBS = is_float<T> ? 2 : 1;
  if (thread() >= p.len) return;
  u64 sums[2] = {};
#pragma unroll 8
  for (u64 copy = 0; copy < p.copies; ++copy) {
    for (int limb = 0; limb < LIMBS; ++limb) sums[limb] += p.limbs[LIMBS * (copy * p.len + thread()) + limb];
  }
  T& result = p.results[thread()];
  if constexpr (!is_float<T>) {
    result = sums[0];
  } else if (op_isfinite(result)) {
    const int width = p.limb_bits;
    const i64 high = i64(sums[0]) + (i64(sums[1]) >> width), low = sums[1] & ((1ull << width) - 1);
    const f64 head = f64(high), tail = f64(high - i64(head)) + scalbn(f64(low), -width);
    result = scalbn(head + tail, high_unit(result, width));
  } else {
    result = (sums[0] ? result : 0) - (sums[1] ? result : 0) + (op_isnan(result) ? result : 0);
  }
}
