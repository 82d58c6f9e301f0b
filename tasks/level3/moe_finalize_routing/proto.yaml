operator:
  name: MoeFinalizeRouting
  category: FusedComposite
  difficulty: L3
  schema: moe_finalize_routing(Tensor expanded_permuted_rows, Tensor expanded_src_to_dst_row, Tensor? skip1=None, Tensor? skip2=None, Tensor? bias=None, Tensor? scales=None, Tensor? expert_for_source_row=None, int drop_pad_mode=0) -> Tensor out
  formula: >-
    out[r] = skip1[r] + skip2[r] + the sum over k of scales[r, k] * (rows[d(r, k)] + bias[expert_for_source_row[r, k]])
  description: "The last step of a mixture-of-experts layer: each token collects the weighted results of its experts."
  shape_support: There are R tokens of H elements, and each chose K of E experts. An expert has room for C tokens.
  attrs:
  - name: drop_pad_mode
    type: int
    default: 0
    description: 0 to 3. It gives the layout of the rows and of their numbers.
  inputs:
  - name: expanded_permuted_rows
    description: "[R * K, H] in modes 0 and 2, and [E, C, H] in modes 1 and 3. The experts' results."
    dtype: [float32, float16, bfloat16]
  - name: expanded_src_to_dst_row
    description: "[R * K]. The row that holds the result of each choice, or -1."
    dtype: [int32]
  - name: skip1
    description: "[R, H], optional. A residual."
    dtype: [float32, float16, bfloat16]
  - name: skip2
    description: "[R, H], optional. A second residual."
    dtype: [float32, float16, bfloat16]
  - name: bias
    description: "[E, H], optional. One row for each expert."
    dtype: [float32, float16, bfloat16]
  - name: scales
    description: "[R, K], optional. The weight of each choice."
    dtype: [float32, float16, bfloat16]
  - name: expert_for_source_row
    description: "[R, K], optional. The expert of each choice."
    dtype: [int32]
  outputs:
  - name: out
    description: "[R, H], with the dtype of expanded_permuted_rows."
    dtype: [float32, float16, bfloat16]
