operator:
  name: Gather
  category: IndexGather
  difficulty: L2
  schema: gather(Tensor x, Tensor index, int dim=0) -> Tensor y
  formula: y[i, j, k] = x[i, index[i, j, k], k], where j runs along dim
  description: Picks elements along one axis, with an index for each element of the result.
  shape_support: Rank 1 to 5, the same for x and index.
  attrs:
  - name: dim
    type: int
    default: 0
    description: The axis that the indices run along. A negative one counts from the last.
  inputs:
  - name: x
    description: The values to pick from.
    dtype: [float16, float32, bfloat16, int8, int32, int64]
  - name: index
    description: Positions along dim.
    dtype: [int8, int32, int64]
  outputs:
  - name: y
    description: The shape of index and the dtype of x.
    dtype: [float16, float32, bfloat16, int8, int32, int64]
