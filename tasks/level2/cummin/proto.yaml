operator:
  name: Cummin
  category: Reduction
  difficulty: L2
  schema: cummin(Tensor input, int dim) -> (Tensor values, Tensor indices)
  formula: >-
    values[i, j, k] = the least of input[i, 0, k] to input[i, j, k], where j runs along dim; indices[i, j, k] = a
    position p <= j for which input[i, p, k] = values[i, j, k]
  description: The running minimum along one axis, and where it was found.
  shape_support: Rank 1 to 5, with any sizes.
  attrs:
  - name: dim
    type: int
    description: The axis to scan. A negative one counts from the last.
  inputs:
  - name: input
    description: The values to scan.
    dtype: [float16, float32, int32, bfloat16]
  outputs:
  - name: values
    description: Same shape and dtype as input.
    dtype: [float16, float32, int32, bfloat16]
  - name: indices
    description: Same shape as input. Positions along dim.
    dtype: [int64]
    compare: false
    index_gather: {input: input, dim_attr: dim, value_output: values}
