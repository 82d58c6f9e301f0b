operator:
  name: Scatter
  category: ScatterUpdate
  difficulty: L2
  schema: scatter(Tensor data, int dim, Tensor indices, Tensor updates, str? reduce=None) -> Tensor y
  formula: y = a copy of data; y[i, indices[i, j, k], k] receives updates[i, j, k], where j runs along dim
  description: Writes or combines updates into a copy of a tensor, with an index for each update.
  shape_support: Rank 1 to 5, the same for all three tensors.
  attrs:
  - name: dim
    type: int
    description: The axis that the indices run along. A negative one counts from the last.
  - name: reduce
    type: str
    default: null
    description: None or update overwrites. add, multiply, amin and amax combine with the value in place.
  inputs:
  - name: data
    description: The values to start from.
    dtype: [float16, float32, bfloat16, int32, int64]
  - name: indices
    description: Positions along dim.
    dtype: [int32, int64]
  - name: updates
    description: The shape of indices and the dtype of data.
    dtype: [float16, float32, bfloat16, int32, int64]
  outputs:
  - name: y
    description: Same shape and dtype as data.
    dtype: [float16, float32, bfloat16, int32, int64]
