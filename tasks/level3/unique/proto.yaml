operator:
  name: Unique
  category: SortSelect
  difficulty: L3
  schema: unique(Tensor x, bool return_inverse) -> (Tensor y, Tensor inverse)
  formula: y = the distinct values of x, ascending; y[inverse[i]] = x[i]
  description: The distinct values of a tensor, in ascending order.
  shape_support: Rank 1 to 5, with any sizes.
  precision_thresholds:
    bfloat16: 0
    float16: 0
    float32: 0
    int8: 0
    int32: 0
    int64: 0
    uint8: 0
  attrs:
  - name: return_inverse
    type: bool
    description: Whether inverse is returned too.
  inputs:
  - name: x
    description: The values, taken as one flat list.
    dtype: [bfloat16, float16, float32, int8, int32, int64, uint8]
  outputs:
  - name: y
    description: Rank 1, with the dtype of x. Its length depends on the data.
    dtype: [bfloat16, float16, float32, int8, int32, int64, uint8]
  - name: inverse
    description: Same shape as x. The position of each element in y. Only with return_inverse.
    dtype: [int64]
