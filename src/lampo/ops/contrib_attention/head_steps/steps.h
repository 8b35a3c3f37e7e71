// What onnxruntime's attention operators do to queries, keys and values before attending.
#pragma once

#include <algorithm>
#include <cstdint>

#include "lampo/base/function_ref.h"
#include "lampo/ops/transformer/heads/attend.h"

namespace lampo::ops {

/// How much of some cpu::HeadRows a step covers.
struct HeadExtent {
  int64_t batch = 0;
  int64_t heads = 0;
  int64_t rows = 0;
  int64_t size = 0;

  int64_t count() const { return batch * heads * rows * size; }
  /// Memory that holds just this, as [batch, heads, rows, size].
  template <typename T>
  cpu::HeadRows<T> Dense(T* data) const {
    return {data, heads * rows * size, rows * size, size};
  }
};

using ConstHeads = cpu::HeadRows<const float>;

inline ConstHeads ReadOnly(const cpu::HeadRows<float>& rows) {
  return {rows.data, rows.batch_stride, rows.head_stride, rows.row_stride};
}

/// The rows from this batch item, head and position on.
template <typename T>
cpu::HeadRows<T> HeadsFrom(cpu::HeadRows<T> rows, int64_t item, int64_t head, int64_t row) {
  rows.data = rows.Row(item, head, row);
  return rows;
}

/// `bias`, if any, is [heads, size] and is added on the way. Rows that are in place are left alone.
void CopyHeads(const HeadExtent& extent, ConstHeads from, cpu::HeadRows<float> to, ThreadPool& pool,
               const float* bias = nullptr);

/// What AfterPast does besides reading. Any pointer may be null.
struct HeadHistory {
  const float* bias = nullptr;  // for the fresh rows
  ConstHeads past;
  int64_t past_rows = 0;
  cpu::HeadRows<float> present;  // receives all the rows
};

/// The history in this input and output, of which the node may lack either. A cache of rank 5 holds
/// the keys in its first `half` and the values in its second.
HeadHistory HistoryOf(RuntimeContext& rt, int past, int present, int half = 0);

/// The past rows and then the fresh ones. If that takes a copy and there is no `present`, the copy
/// is in scratch memory.
ConstHeads AfterPast(RuntimeContext& rt, const HeadExtent& extent, ConstHeads fresh,
                     const HeadHistory& history);

/// The tables are [positions, pairs].
struct Rotation {
  const Tensor& cosines;
  const Tensor& sines;
  bool interleaved = false;
  FunctionRef<int64_t(int64_t item, int64_t row)> position;
};

/// The position `row` tokens after `first`, which is data and may be huge.
inline int64_t SaturatedPosition(int64_t first, int64_t row) {
  return std::min(first, INT64_MAX - row) + row;
}

/// Rotates the leading pairs of each row and copies the rest. Throws if the tables lack a position.
void RotateHeads(const HeadExtent& extent, const Rotation& rotation, ConstHeads from,
                 cpu::HeadRows<float> to, ThreadPool& pool);

/// What to add to the scores: `masked_score` for each key that the int32 input `mask` leaves out,
/// and the input `bias`. Either may be absent. Takes the memory that ScoreAddendsScratch declares.
ConstHeads ScoreAddends(RuntimeContext& rt, const AttendOptions& options, int mask,
                        float masked_score, int bias);

/// The rows of an input of rank 4 that is added to the scores; null if the node leaves it out.
ConstHeads ScoreBias(const RuntimeContext& rt, int bias);

}  // namespace lampo::ops
