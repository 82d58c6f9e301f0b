operator:
  name: MoeGatingTopKSoftmax
  category: LayoutTransform
  difficulty: L3
  schema: moe_gating_top_k_softmax(Tensor x, Tensor? finished=None, int k=1) -> (Tensor y, Tensor expert_idx, Tensor row_idx)
  formula: >-
    y[r], expert_idx[r] = the k largest values of softmax(x[r]), descending, and their positions; row_idx[r, j] = j * R
    + r
  description: >-
    The gate of a mixture-of-experts layer: a softmax over the experts, of which each token takes the best k.
  shape_support: >-
    x has rank 2 or 3. Its last axis holds E experts, from 4 to 1024, and its other axes hold R rows in all.
  attrs:
  - name: k
    type: int
    default: 1
    description: How many experts each row takes, from 1 to E.
  inputs:
  - name: x
    description: "[..., E]. The logits."
    dtype: [float16, bfloat16, float32]
  - name: finished
    description: The shape of x without its last axis, optional. True for rows that go to no expert.
    dtype: [bool]
  outputs:
  - name: y
    description: "[..., k], with the dtype of x. The chosen probabilities."
    dtype: [float16, bfloat16, float32]
  - name: expert_idx
    description: "[..., k]. The chosen experts, or E in a finished row."
    dtype: [int32]
    compare: false
    index_gather: {input: x, dim: -1, value_reference: true}
  - name: row_idx
    description: "[..., k]. The place of each choice in a list ordered by j and then by row."
    dtype: [int32]
