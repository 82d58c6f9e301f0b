operator:
  name: AddRmsNormDynamicQuant
  category: FusedComposite
  difficulty: L3
  schema: add_rms_norm_dynamic_quant(Tensor x1, Tensor x2, Tensor gamma, float epsilon) -> (Tensor y, Tensor xOut, Tensor scaleOut)
  formula: s = x1 + x2, n = s / sqrt(mean(s^2) + epsilon) * gamma, and (y, scaleOut) = n quantised by row
  description: A residual addition, RMS normalisation and int8 quantisation, over each row of the last axis.
  shape_support: Rank 2 to 5, with rows of 2 to 16384 elements.
  precision_thresholds:
    int8: 1
  attrs:
  - name: epsilon
    type: float
    description: Added to the mean square. From 1e-6 to 1e-3.
  inputs:
  - name: x1
    description: The first addend.
    dtype: [float16, bfloat16]
  - name: x2
    description: The second, with the shape and dtype of x1.
    dtype: [float16, bfloat16]
  - name: gamma
    description: One factor for each element of a row, in the dtype of x1. It is finite, and may be negative.
    dtype: [float16, bfloat16]
  outputs:
  - name: y
    description: The quantised n. Same shape as x1.
    dtype: [int8]
  - name: xOut
    description: s, with the shape and dtype of x1.
    dtype: [float16, bfloat16]
  - name: scaleOut
    description: The shape of x1 without its last axis.
    dtype: [float32]
