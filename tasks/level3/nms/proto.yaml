operator:
  name: NMS
  category: SortSelect
  difficulty: L3
  schema: nms(Tensor boxes, Tensor scores, float iou_threshold) -> Tensor keep_indices
  formula: >-
    visit the boxes by descending score, and keep each one whose IoU with every box kept so far is <= iou_threshold
  description: Non-maximum suppression, which keeps the best of each group of overlapping boxes.
  shape_support: N is at most 6000.
  attrs:
  - name: iou_threshold
    type: float
    description: The most that two kept boxes may overlap. Between 0 and 1.
  inputs:
  - name: boxes
    description: "[N, 4]. Each row is x1, y1, x2, y2."
    dtype: [float32]
  - name: scores
    description: "[N]. Higher is better, and it may be negative."
    dtype: [float32]
  outputs:
  - name: keep_indices
    description: Rank 1. The rows of the kept boxes, best first. Its length depends on the data.
    dtype: [int64]
