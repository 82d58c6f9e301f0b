"""The reference for NMS. desc.md specifies it."""

import zlib

import torch

# No IoU is this close to the threshold, as a fraction of it. Float32 errs by less than a twentieth of that.
THRESHOLD_MARGIN = 2e-5


def nms(boxes: torch.Tensor, scores: torch.Tensor, iou_threshold: float) -> torch.Tensor:
    order = scores.argsort(descending=True, stable=True)
    removes = (~(pairwise_iou(boxes[order]) <= iou_threshold)).triu(1)
    # A box's fate depends on better boxes alone, so each round settles at least one more, and the greedy result is
    # the only fixed point.
    kept = torch.ones_like(order, dtype=torch.bool)
    while True:
        survivors = ~removes[kept].any(0)
        if survivors.equal(kept):
            return order[kept]
        kept = survivors


def pairwise_iou(boxes: torch.Tensor) -> torch.Tensor:
    x1, y1, x2, y2 = boxes.T.contiguous()

    def overlap(low: torch.Tensor, high: torch.Tensor) -> torch.Tensor:
        return (torch.minimum(high[:, None], high) - torch.maximum(low[:, None], low)).clamp(min=0)

    area = (x2 - x1) * (y2 - y1)
    intersection = overlap(x1, x2) * overlap(y1, y2)
    return intersection / (area[:, None] + area - intersection + 1e-6)


def get_input(boxes: torch.Tensor, scores: torch.Tensor, iou_threshold: float, **_: object) -> list[torch.Tensor]:
    """Makes the boxes well formed, and the result independent of ties and of rounding."""
    scores = scores + scores.argsort(stable=True).argsort() * 2.0**-21  # At least 2 ULP apart, below 4.
    boxes = thin_out_special_values(boxes, scores)
    boxes = torch.cat([torch.minimum(boxes[:, :2], boxes[:, 2:]), torch.maximum(boxes[:, :2], boxes[:, 2:])], 1)
    distance = (pairwise_iou(boxes.double()) - iou_threshold).abs()
    borderline = (distance < THRESHOLD_MARGIN * iou_threshold).triu().any(0)
    # The other boxes are clear of each other and of their own copies, so a copy of one is clear too.
    clear = boxes[~borderline & boxes.isfinite().all(1)]
    boxes[borderline] = clear[torch.arange(int(borderline.sum())) % len(clear)]
    return [boxes, scores]


def thin_out_special_values(boxes: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    """Keeps a tenth of the NaN and infinite coordinates, and none in the best box, which would remove all others."""
    generator = torch.Generator().manual_seed(zlib.crc32(str(scores[:256].tolist()).encode()))
    fresh, chance = torch.rand(2, *boxes.shape, generator=generator)
    chance[scores.argmax()] = 1
    return torch.where(boxes.isfinite() | (chance < 0.1), boxes, fresh * 2 - 1)
