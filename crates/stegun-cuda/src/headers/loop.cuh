// Which elements a thread handles: packets of WIDTH neighbours along the last axis. Indices have 64 bits.

constexpr int LAST = RANK - 1;
constexpr bool LAST_IS_REDUCED = REDUCED >> LAST;

struct Access {
  char* data;
  // Of the buffer. For a store they are 0, unless each lane has a copy of it.
  u64 bytes;
  i64 strides[RANK];
};

// `Launch::words` fills this in.
struct Parameters {
  u64 kept_packets, reduced_packets, lanes;
  u64 shape[RANK];
  Access accesses[ACCESSES];
  u64 scalars[SCALARS + 1][2];
};

template <class T> using Packet = Pack<typename Storage<T>::type, WIDTH>;

template <class T> INLINE T scalar(const u64* words) {
  typename Storage<T>::type value;
  memcpy(&value, words, sizeof value);
  return value;
}

template <class Value, class T = typename Storage<Value>::type> INLINE Value at_position(const Access& table, u64 position) {
  return position < table.bytes / sizeof(T) ? ((const T*)table.data)[position] : T{};
}

// Strided, misaligned and partial packets. Inlined, their addresses would take registers from every kernel.
// Past the end of the axis, the last element repeats.
template <class T> OUTLINED Pack<T, WIDTH> gather(const char* first, i64 stride, int count) {
  Pack<T, WIDTH> packet;
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) packet.at[i] = *(const T*)(first + op_minimum(i, count - 1) * stride);
  return packet;
}

template <class T> OUTLINED void scatter(char* first, i64 stride, int count, Pack<T, WIDTH> packet) {
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) {
    if (i < count) *(T*)(first + i * stride) = packet.at[i];
  }
}

struct Cursor {
  u64 index[RANK], lane, next;
  // The elements of this packet that exist.
  int count;
  bool has_work;

  // Neighbouring threads differ along the last axis, so that their accesses coalesce.
  INLINE Cursor(const Parameters& p) {
    const u64 thread = stegun::thread();
    has_work = thread < p.kept_packets * p.lanes;
    next = lane = REDUCED == 0 ? 0 : LAST_IS_REDUCED ? thread % p.lanes : thread / p.kept_packets;
    locate<~REDUCED>(p, REDUCED == 0 ? thread : LAST_IS_REDUCED ? thread / p.lanes : thread % p.kept_packets);
  }

  // Moves to the lane's next packet along the reduced axes.
  INLINE bool advance(const Parameters& p) {
    if (REDUCED == 0) return next++ == 0;
    if (next >= p.reduced_packets) return false;
    locate<REDUCED>(p, next);
    next += p.lanes;
    return true;
  }

  template <u64 AXES> INLINE void locate(const Parameters& p, u64 packet) {
#pragma unroll
    for (int axis = LAST; axis >= 0; --axis) {
      if (!(AXES >> axis & 1)) continue;
      const u64 extent = axis == LAST ? (p.shape[LAST] + WIDTH - 1) / WIDTH : p.shape[axis];
      const bool is_outermost = (AXES & ((1ull << axis) - 1)) == 0;
      index[axis] = is_outermost ? packet : packet % extent;
      if (!is_outermost) packet /= extent;
    }
    if (AXES >> LAST & 1) {
      index[LAST] *= WIDTH;
      count = int(op_minimum(p.shape[LAST] - index[LAST], u64(WIDTH)));
    }
  }

  template <u64 AXES = ~0ull> INLINE char* place(const Access& access) const {
    i64 offset = 0;
#pragma unroll
    for (int axis = 0; axis < RANK; ++axis) {
      if (AXES >> axis & 1) offset += i64(index[axis]) * access.strides[axis];
    }
    return access.data + offset;
  }

  template <class T> INLINE bool is_whole(const char* first, i64 stride) const {
    return count == WIDTH && stride == sizeof(T) && u64(first) % alignof(Pack<T, WIDTH>) == 0;
  }

  template <class Value, class T = typename Storage<Value>::type> INLINE Pack<T, WIDTH> load(const Access& access) const {
    const char* first = place(access);
    const i64 stride = access.strides[LAST];
    return is_whole<T>(first, stride) ? *(const Pack<T, WIDTH>*)first : gather<T>(first, stride, count);
  }

  template <class T> INLINE void store(const Access& access, const Pack<T, WIDTH>& packet) const {
    put(place(access), access.strides[LAST], packet);
  }

  template <class T> INLINE void put(char* first, i64 stride, const Pack<T, WIDTH>& packet) const {
    if (is_whole<T>(first, stride)) *(Pack<T, WIDTH>*)first = packet;
    else scatter(first, stride, count, packet);
  }
};

// A thread's share of a reduction: one value if the last axis is reduced, and otherwise a packet of them.
template <class T, Reduction KIND> struct Running {
  Packet<T> totals;

  INLINE Running() {
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) totals.at[i] = identity<T, KIND>();
  }

  INLINE void take(const Cursor& at, int i, T value) {
    auto& total = totals.at[LAST_IS_REDUCED ? 0 : i];
    if (i >= at.count) return;
    total = KIND == Sum ? op_add<T>(total, value) : KIND == Min ? op_minimum<T>(total, value) : op_maximum<T>(total, value);
  }

  INLINE void store(const Cursor& at, const Access& access) const {
    char* first = at.place<~REDUCED>(access) + at.lane * access.bytes;
    if (LAST_IS_REDUCED) *(typename Storage<T>::type*)first = totals.at[0];
    else at.put(first, access.strides[LAST], totals);
  }
};
