// The attributes of QLinearAveragePool and QLinearGlobalAveragePool.
#pragma once

#include "lampo/ops/conv/pool/attrs.h"
#include "lampo/ops/conv/window/window.h"

namespace lampo::ops {

struct QLinearPoolAttrs {
  PoolAttrs pool;
  bool channels_last = false;

  void Visit(AttrVisitor& visit) {
    visit("channels_last", channels_last, "Whether images are [batch, spatial..., channels].");
    pool.kind = PoolKind::kAverage;
    pool.global = visit.op_type() == "QLinearGlobalAveragePool";
    if (pool.global) return;
    pool.window.VisitKernelShape(visit, /*required=*/true);
    pool.window.VisitStridesAndPads(visit);
    pool.window.VisitAutoPad(visit);
    pool.window.VisitCeilMode(visit);
    visit("count_include_pad", pool.count_include_pad, "Whether padding counts, as zeros.");
  }

  const WindowAttrs* window() const { return pool.global ? nullptr : &pool.window; }
  ImageLayout layout() const {
    return channels_last ? ImageLayout::kChannelsLast : ImageLayout::kChannelsFirst;
  }
};

}  // namespace lampo::ops
