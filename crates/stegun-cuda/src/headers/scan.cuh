// Running values along the middle of three axes. A thread takes one chunk of one sequence.

enum ScanKind { ScanSum, ScanProduct, ScanMin, ScanMax, ScanLinear };

// `Sequences::scan` fills this in. Only a linear scan has factors.
template <class T> struct Sequences {
  u64 threads, len, inner, chunk, chunks, is_reversed;
  const T *factors, *terms;
  T *results, *chunk_factors, *chunk_terms;
};

template <class T, ScanKind KIND> INLINE T following(const Sequences<T>& p, T before, i64 at) {
  const T x = p.terms[at];
  if constexpr (KIND == ScanSum) return op_add(before, x);
  else if constexpr (KIND == ScanProduct) return op_multiply(before, x);
  else if constexpr (KIND == ScanMin) return op_minimum(before, x);
  else if constexpr (KIND == ScanMax) return op_maximum(before, x);
  else return cast<bool>(p.factors[at]) && cast<bool>(before) ? op_add(op_multiply(p.factors[at], before), x) : x;
}

struct Chunk {
  u64 number, count;
  i64 first, stride;

  template <class T> INLINE Chunk(const Sequences<T>& p) {
    const u64 row = thread() / p.inner;
    number = row % p.chunks;
    const u64 start = number * p.chunk;
    count = op_minimum(p.chunk, p.len - start);
    first = (row / p.chunks * p.len + (p.is_reversed ? p.len - 1 - start : start)) * p.inner + thread() % p.inner;
    stride = p.is_reversed ? -i64(p.inner) : i64(p.inner);
  }
};

// The one entry that does to a running value what the whole chunk does.
template <class T, ScanKind KIND> INLINE void summarise(const Sequences<T>& p) {
  if (thread() >= p.threads) return;
  const Chunk chunk(p);
  T factor = p.factors[chunk.first], term = p.terms[chunk.first];
#pragma unroll 8
  for (u64 i = 1; i < chunk.count; ++i) {
    const i64 at = chunk.first + i64(i) * chunk.stride;
    if constexpr (KIND == ScanLinear) factor = op_chain_both(factor, p.factors[at]);
    term = following<T, KIND>(p, term, at);
  }
  if constexpr (KIND == ScanLinear) p.chunk_factors[thread()] = factor;
  p.chunk_terms[thread()] = term;
}

// A few entries are read before any is written, since the results may be the terms' own memory.
template <class T, ScanKind KIND> INLINE void scan(const Sequences<T>& p) {
  constexpr int BATCH = 16;
  if (thread() >= p.threads) return;
  const Chunk chunk(p);
  T value = chunk.number ? p.chunk_terms[thread() - p.inner] : p.terms[chunk.first];
  for (u64 start = 0; start < chunk.count; start += BATCH) {
    const i64 first = chunk.first + i64(start) * chunk.stride;
    T values[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      const bool has_before = chunk.number || start + i > 0;
      if (has_before && start + i < chunk.count) value = following<T, KIND>(p, value, first + i * chunk.stride);
      values[i] = value;
    }
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      if (start + i < chunk.count) p.results[first + i * chunk.stride] = values[i];
    }
  }
}

struct Integers {
  u64 len;
  i64* results;
};

INLINE void count(const Integers& p) {
  if (thread() < p.len) p.results[thread()] = thread();
}
