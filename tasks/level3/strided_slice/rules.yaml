version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int8, uint8, int32, int64)
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  dims: shape(rank, dtype)

  # The axes from gap_at on, gap of them, are left over: by an ellipsis, or by lists that end early.
  ellipsis: rank > 1 and one_of(True, False, False)
  gap: integer(0, rank - 1) if ellipsis else one_of(0, 0, integer(0, rank - 1))
  gap_at: integer(0, rank - gap) if ellipsis else rank - gap
  listed: "[a for a in range(rank) if a < gap_at or a >= gap_at + gap]"
  shrunk: listed[integer(0, len(listed) - 1)] if rank > 1 and one_of(True, False, False) else None

  # Each entry is an input axis, -1 for the ellipsis or -2 for a new axis.
  with_ellipsis: insert(listed, gap_at, -1) if ellipsis else listed
  entries: >-
    insert(with_ellipsis, integer(0, len(with_ellipsis)), -2) if one_of(True, False, False, False) else with_ellipsis
  places: range(len(entries))
  sliced: "[i for i in places if entries[i] >= 0 and entries[i] != shrunk]"

  # Bounds for each input axis, which are then written in any of the ways that mean the same.
  first: "[floor(n * one_of(0, uniform(0.05, 0.4), uniform(0.05, 0.4))) for n in dims]"
  last: "[n - one_of(0, min(1, n // 3), floor(n * uniform(0.05, 0.4))) for n in dims]"
  begin: "[0 if a < 0 else first[a] - one_of(0, 0, dims[a]) for a in entries]"
  end: >-
    [0 if a < 0 else
     first[a] + 1 if a == shrunk else
     last[a] - one_of(0, dims[a]) if last[a] < dims[a] else
     one_of(1, 1, 2) * dims[a]
     for a in entries]
  strides: "[one_of(1, 1, 1, 1, 2, 2, 3, integer(4, 9)) if i in sliced else 1 for i in places]"
  open_begin: "[i for i in sliced if one_of(True, False, False, False, False)]"
  open_end: "[i for i in sliced if one_of(True, False, False, False, False)]"
inputs:
  x:
    shape: dims
    dtype: dtype
attrs:
  begin: begin
  end: end
  strides: strides
  begin_mask: sum([1 << i for i in open_begin])
  end_mask: sum([1 << i for i in open_end])
  ellipsis_mask: sum([1 << i for i in places if entries[i] == -1])
  shrink_axis_mask: sum([1 << i for i in places if entries[i] == shrunk])
  new_axis_mask: sum([1 << i for i in places if entries[i] == -2])
require:
# Something is left out, so the result is not a plain copy.
- >-
  (shrunk != None and dims[shrunk] > 1) or
  any([dims[entries[i]] > 1 and (strides[i] > 1 or (first[entries[i]] > 0 and i not in open_begin)) for i in sliced])
- prod(strides) <= 16
