operator:
  name: TopK
  category: SortSelect
  difficulty: L3
  schema: top_k(Tensor x, int k, int dim, bool largest) -> (Tensor y, Tensor idx)
  formula: >-
    y[i, j, m] = the element of rank j in the line x[i, :, m], for j < k; idx[i, j, m] = its position in that line
  description: The k largest or smallest elements along one axis, in order, and their positions.
  shape_support: Rank 1 to 5, with any sizes.
  attrs:
  - name: k
    type: int
    description: How many to take from each line, from 1 to the size along dim.
  - name: dim
    type: int
    description: The axis to search. A negative one counts from the last.
  - name: largest
    type: bool
    description: True takes the largest, in descending order. False takes the smallest, in ascending order.
  inputs:
  - name: x
    description: The values to search.
    dtype: [int8, uint8, int32, int64, float16, float32, bfloat16]
  outputs:
  - name: y
    description: The dtype and shape of x, but with size k along dim.
    dtype: [int8, uint8, int32, int64, float16, float32, bfloat16]
  - name: idx
    description: Same shape as y. Positions along dim.
    dtype: [int64]
    compare: false
    index_gather: {input: x, dim_attr: dim, value_output: y}
