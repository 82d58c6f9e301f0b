version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int32, int64)
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  rows: row(dtype, 2, 8000000) if rank == 1 else size(2, 65536)
  inner: "[] if rank == 1 else [size(2, 128) for a in range(rank - 2)] + [row(dtype, 8, 8192)]"
  # Rows for each segment. With many, one NaN or infinity would reach every sum.
  load: one_of(0.5, 1) if kind in ['infinite', 'nan'] else one_of(0.25, 1, 1, 4, 32, 1000, 65536)
  segments: ceil(rows / load)
  # No sum overflows, even in the fullest segment.
  limit: largest(dtype) / (2 * rows / segments + 20)
  wanted: limit if kind == 'boundary' else max([abs(bound) for bound in standard_range(dtype)])
  reach: digits(min(wanted, limit), 2) if is_float(dtype) else int(min(wanted, limit))
inputs:
  data:
    shape: "[rows] + inner"
    dtype: dtype
    range:
      infinite nan zero: standard_range(dtype)
      asymmetric: ["-reach / 4 if is_float(dtype) else -reach // 4", reach]
      other: [-reach, reach]
  segment_ids:
    shape: [rows]
    dtype: one_of(int32, int64)
    range: [0, segments - 1]
attrs:
  num_segments: segments
elements: [1e6, 1e8]
count: max(rows, segments) * prod(inner)
