"""Model-written. One launch, after which the host reads back how many boxes were kept."""

import torch
from cann_bench.runtime.native import launch

MOST_BOXES = 6144  # As in kernel.asc.


def nms(boxes: torch.Tensor, scores: torch.Tensor, iou_threshold: float) -> torch.Tensor:
    count = scores.numel()
    if boxes.shape != (count, 4) or boxes.dtype != torch.float32 or scores.dtype != torch.float32:
        raise ValueError("boxes must be float32[N, 4], and scores float32[N]")
    if count > MOST_BOXES:
        raise ValueError(f"there are {count} boxes, and there may be {MOST_BOXES}")
    kept = boxes.new_empty(count, dtype=torch.int64)
    if count == 0:
        return kept
    blocks = (count + 63) // 64
    words, total = boxes.new_empty(blocks, blocks, 64, dtype=torch.int64), boxes.new_empty(1, dtype=torch.int32)
    launch("nms_launch", boxes.contiguous(), scores.contiguous(), words, kept, total, count, float(iou_threshold))
    return kept[: total.cpu().tolist()[0]]
