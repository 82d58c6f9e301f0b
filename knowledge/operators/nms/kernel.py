"""Model-written. One launch, after which the host reads back how many boxes were kept."""

import torch
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_BOXES = 8192  # One core sorts so many in UB.


def nms(boxes: torch.Tensor, scores: torch.Tensor, iou_threshold: float) -> torch.Tensor:
    count = scores.numel()
    require(boxes.shape == (count, 4), "boxes must be [N, 4], and scores [N]")
    require(boxes.dtype == scores.dtype == torch.float32, "boxes and scores must be float32")
    require(count <= MOST_BOXES, f"there are {count} boxes, and there may be {MOST_BOXES}")
    kept = boxes.new_empty(count, dtype=torch.int64)
    if count == 0:
        return kept
    blocks = (count + 63) // 64
    words, total = boxes.new_empty(blocks, blocks, 64, dtype=torch.int64), boxes.new_empty(1, dtype=torch.int32)
    launch("nms_launch", boxes.contiguous(), scores.contiguous(), words, kept, total, count, float(iou_threshold))
    return kept[: total.cpu().tolist()[0]]
