operator:
  name: MoeReRouting
  category: LayoutTransform
  difficulty: L3
  schema: moe_re_routing(Tensor tokens, Tensor expert_token_num_per_rank, Tensor? per_token_scales=None, int expert_token_num_type=1, int idx_type=0) -> (Tensor permute_tokens, Tensor permute_per_token_scales, Tensor permute_token_idx, Tensor expert_token_num)
  formula: >-
    permute_tokens[i] = tokens[permute_token_idx[i]], which puts blocks ordered by (rank, expert) in the order (expert,
    rank)
  description: Regroups by expert the tokens that a mixture-of-experts layer has received from several ranks.
  shape_support: There are A tokens of H elements, from N ranks and for E experts. N and E are each 1 to 64.
  attrs:
  - name: expert_token_num_type
    type: int
    default: 1
    description: 1 asks for the count of each expert. Any other value gives zeros. It is 1 in every case.
  - name: idx_type
    type: int
    default: 0
    description: Not read. It is 0 in every case.
  inputs:
  - name: tokens
    description: "[A, H]. Blocks of rows, ordered by rank and then by expert."
    dtype: [float16, bfloat16, int8]
  - name: expert_token_num_per_rank
    description: "[N, E]. The number of rows in each block."
    dtype: [int32, int64]
  - name: per_token_scales
    description: "[A], optional. One scale for each token."
    dtype: [float32]
  outputs:
  - name: permute_tokens
    description: "[A, H], with the dtype of tokens."
    dtype: [float16, bfloat16, int8]
  - name: permute_per_token_scales
    description: "[A]. The scales in the new order, or zeros if there are none."
    dtype: [float32]
  - name: permute_token_idx
    description: "[A]. The input row of each output row."
    dtype: [int32]
  - name: expert_token_num
    description: "[E]. The rows of each expert. The counts are int64 for either input dtype."
    dtype: [int32, int64]
