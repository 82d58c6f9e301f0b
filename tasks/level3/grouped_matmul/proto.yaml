operator:
  name: GroupedMatmul
  category: Contraction
  difficulty: L3
  schema: grouped_matmul(Tensor x, Tensor weight, Tensor? bias, int[] group_list, int split_item=0, bool transpose_weight=False) -> Tensor[] y
  formula: y[rows of group g] = x[rows of group g] @ weight[g] + bias[g]
  description: One matrix product for each group of rows, each with its own weights, as in a mixture of experts.
  shape_support: M rows in E groups, K inputs and N outputs.
  attrs:
  - name: group_list
    type: int[]
    description: The end of each group, as a cumulative count of rows.
  - name: split_item
    type: int
    default: 0
    description: 0 or 1 returns a tensor for each group. 2 or 3 returns one for all.
  - name: transpose_weight
    type: bool
    default: false
    description: Whether each matrix of weight is stored transposed.
  inputs:
  - name: x
    description: '[M, K].'
    dtype: [float16, bfloat16, float32]
  - name: weight
    description: '[E, K, N], or [E, N, K] with transpose_weight. Same dtype as x.'
    dtype: [float16, bfloat16, float32]
  - name: bias
    description: Optional. [E, N].
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: A list of E tensors [rows of the group, N], or of one tensor [M, N]. Same dtype as x.
    dtype: [float16, bfloat16, float32]
