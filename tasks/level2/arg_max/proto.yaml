operator:
  name: ArgMax
  category: SortSelect
  difficulty: L2
  schema: arg_max(Tensor input, int dim, bool keepdim=false) -> Tensor indices
  formula: indices[i, k] = a j for which input[i, j, k] is largest, where j runs along dim
  description: The position of the largest element along one axis.
  shape_support: Rank 1 to 5, with any sizes.
  attrs:
  - name: dim
    type: int
    description: The axis to search. A negative one counts from the last.
  - name: keepdim
    type: bool
    default: false
    description: Whether dim stays in the result, with size 1.
  inputs:
  - name: input
    description: The values to search.
    dtype: [float16, float32, bfloat16, int32, int64]
  outputs:
  - name: indices
    description: The shape of input without dim, or with 1 there if keepdim.
    dtype: [int64]
    compare: false
    index_gather: {input: input, dim_attr: dim, value_reduce: amax, keepdim_attr: keepdim}
