operator:
  name: DequantSwigluQuant
  category: FusedComposite
  difficulty: L3
  schema: dequant_swiglu_quant(Tensor x, Tensor? weight_scale=None, Tensor? activation_scale=None, Tensor? quant_scale=None, bool activate_left=False) -> (Tensor y, Tensor scale)
  formula: z = silu(gate) * value * quant_scale for the halves of the dequantised x, and (y, scale) = z quantised by row
  description: Dequantisation, a gated linear unit with the SiLU activation, and int8 quantisation of each row.
  shape_support: x is [T, 2H], with T up to 65536 and 2H from 64 to 16384.
  precision_thresholds:
    int8: 1.0
  attrs:
  - name: activate_left
    type: bool
    default: false
    description: Whether the gate is the left half, rather than the right.
  inputs:
  - name: x
    description: Both halves, as [T, 2H].
    dtype: [int32, bfloat16, float16]
  - name: weight_scale
    description: "[1, 2H] if x is int32, else None."
    dtype: [float32]
    optional: true
  - name: activation_scale
    description: "[T] if x is int32, else None."
    dtype: [float32]
    optional: true
  - name: quant_scale
    description: "[1, H], or None for no factor."
    dtype: [float32]
    optional: true
  outputs:
  - name: y
    description: "[T, H]."
    dtype: [int8]
  - name: scale
    description: "[T]."
    dtype: [float32]
