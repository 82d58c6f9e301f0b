operator:
  name: WeightQuantBatchMatmul
  category: Contraction
  difficulty: L3
  schema: weight_quant_batch_matmul(Tensor x, Tensor weight, Tensor antiquantScale, Tensor? antiquantOffset=None, Tensor? bias=None) -> Tensor y
  formula: y = x @ ((weight + antiquantOffset) * antiquantScale) + bias
  description: A product of floating activations and int8 weights that are dequantised on the way.
  shape_support: M rows, K inputs and N outputs.
  inputs:
  - name: x
    description: '[M, K].'
    dtype: [float16, bfloat16]
  - name: weight
    description: '[K, N].'
    dtype: [int8]
  - name: antiquantScale
    description: '[N] or [1, N], or [1] for all columns. Same dtype as x.'
    dtype: [float16, bfloat16]
  - name: antiquantOffset
    description: Optional. Same shape and dtype as antiquantScale.
    dtype: [float16, bfloat16]
  - name: bias
    description: Optional. [N]. float16 if x is, and float32 if x is bfloat16.
    dtype: [float16, float32]
  outputs:
  - name: y
    description: '[M, N]. Same dtype as x.'
    dtype: [float16, bfloat16]
