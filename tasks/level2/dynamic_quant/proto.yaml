operator:
  name: DynamicQuant
  category: FusedComposite
  difficulty: L2
  schema: dynamic_quant(Tensor x) -> (Tensor y, Tensor scale)
  formula: scale = max(max|x|, 1e-12) / 127 and y = round(x / scale), for each row
  description: Symmetric int8 quantisation, with one scale for each row of the last axis.
  shape_support: Rank 2 to 5, with rows of 2 to 16384 elements.
  precision_thresholds:
    int8: 1.0
  attrs: []
  inputs:
  - name: x
    description: The values.
    dtype: [float16, bfloat16]
  outputs:
  - name: y
    description: Same shape as x.
    dtype: [int8]
  - name: scale
    description: The shape of x without its last axis.
    dtype: [float32]
