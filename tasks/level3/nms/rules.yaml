version: 1
variables:
  n: row(float32, 64, 6000)
inputs:
  boxes:
    shape: [n, 4]
    dtype: float32
    range:
      # Small boxes have areas near the 1e-6 of the divisor. Areas must stay finite in float32.
      small: one_of([-0.003, 0.003], [-0.01, 0.01])
      ordinary: one_of([0, 1], [0, 640], [-1, 1], [-3, 3])
      boundary: [-1e18, 1e18]
      other: standard_range(float32)
  scores:
    shape: [n]
    dtype: float32
    range: one_of([0, 1], [0, 1], [-3, 3])
attrs:
  iou_threshold: one_of(0.05, 0.1, 0.3, 0.45, 0.5, 0.6, 0.7, 0.9, digits(uniform(0.15, 0.85), 2))
# The work grows with the pairs of boxes.
elements: [2.5e5, 2.5e7]
count: n * n
