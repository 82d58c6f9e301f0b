operator:
  name: QuantMatmul
  category: Contraction
  difficulty: L3
  schema: quant_matmul(Tensor x1, Tensor x2, Tensor scale, *, Tensor? offset=None, Tensor? pertoken_scale=None, Tensor? bias=None, str? output_dtype=None) -> Tensor out
  formula: sums = x1 @ x2 + (bias if it is int32); out = (sums * scale + offset) * pertoken_scale[row] + (bias if it is
    floating)
  description: A product of int8 matrices, scaled back to floating point.
  shape_support: x1 and x2 have rank 2 to 5. Their leading axes are batch axes, which broadcast as in torch.matmul.
  attrs:
  - name: output_dtype
    type: str
    default: null
    description: '"float16" or "bfloat16". None means float16.'
  inputs:
  - name: x1
    description: '[..., M, K].'
    dtype: [int8]
  - name: x2
    description: '[..., K, N].'
    dtype: [int8]
  - name: scale
    description: '[N], or [1] for all columns.'
    dtype: [float32, bfloat16]
  - name: offset
    description: Optional. Same shape as scale.
    dtype: [float32]
  - name: pertoken_scale
    description: Optional. [M], shared by all batches.
    dtype: [float32]
  - name: bias
    description: Optional. [N]. Its dtype says where it is added.
    dtype: [int32, bfloat16, float16, float32]
  outputs:
  - name: out
    description: '[..., M, N], in output_dtype.'
    dtype: [float16, bfloat16]
