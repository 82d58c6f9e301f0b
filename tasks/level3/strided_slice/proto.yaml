operator:
  name: StridedSlice
  category: LayoutTransform
  difficulty: L3
  schema: strided_slice(Tensor x, int[] begin, int[] end, int[] strides, int begin_mask, int end_mask, int ellipsis_mask, int shrink_axis_mask, int new_axis_mask) -> Tensor y
  formula: >-
    y = x[begin[0]:end[0]:strides[0], begin[1]:end[1]:strides[1], ...], with entry i changed by bit i of each mask
  description: A copy of a strided part of a tensor, described by lists of bounds and by bit masks, as in TensorFlow.
  shape_support: Rank 1 to 5, with any sizes.
  attrs:
  - name: begin
    type: int[]
    description: The first position of each entry.
  - name: end
    type: int[]
    description: The position that each entry stops before.
  - name: strides
    type: int[]
    description: The step of each entry, at least 1.
  - name: begin_mask
    type: int
    default: 0
    description: Entries that start at 0.
  - name: end_mask
    type: int
    default: 0
    description: Entries that run to the end of their axis.
  - name: ellipsis_mask
    type: int
    default: 0
    description: The entry that stands for all axes left over.
  - name: shrink_axis_mask
    type: int
    default: 0
    description: Entries that pick one position and drop their axis.
  - name: new_axis_mask
    type: int
    default: 0
    description: Entries that insert an axis of size 1.
  inputs:
  - name: x
    description: The values to slice.
    dtype: [int8, uint8, int32, int64, float16, float32, bfloat16]
  outputs:
  - name: y
    description: The dtype of x, with the shape that the entries give.
    dtype: [int8, uint8, int32, int64, float16, float32, bfloat16]
