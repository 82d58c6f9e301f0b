operator:
  name: EngramGateFusion
  category: VVFusion
  difficulty: L3
  schema: engram_gate_fusion(Tensor keys, Tensor hidden_states, Tensor value, Tensor norm1_weight, Tensor norm2_weight, Tensor conv_norm_weight, Tensor conv_weight, Tensor? conv_state=None, int hc_mult=4, int hidden_size=1024, int kernel_size=4, int dilation=3, float norm_eps=1e-5) -> (Tensor output, Tensor conv_state_out)
  formula: R(x, w) = x / sqrt(mean(x^2) + norm_eps) * w; r = sum(R(keys, norm1_weight) * R(hidden_states, norm2_weight))
    / sqrt(D); u = sigmoid(sign(r) * sqrt(max(abs(r), 1e-6))) * value; output = u + silu(conv(R(u, conv_norm_weight)))
  description: The gate and the short causal convolution of an Engram memory layer, with the convolution state that decoding
    carries from call to call.
  shape_support: B sequences of L tokens, with HC branches of D channels. P = (kernel_size - 1) * dilation is the length
    of the state.
  attrs:
  - name: hc_mult
    type: int
    default: 4
    description: HC, the number of branches.
  - name: hidden_size
    type: int
    default: 1024
    description: D, the channels of a branch.
  - name: kernel_size
    type: int
    default: 4
    description: The number of taps.
  - name: dilation
    type: int
    default: 3
    description: The distance between taps, in tokens.
  - name: norm_eps
    type: float
    default: 1.0e-5
    description: Added to the mean square in all three norms.
  inputs:
  - name: keys
    description: '[B, L, HC, D].'
    dtype: [bfloat16]
  - name: hidden_states
    description: '[B, L, HC, D].'
    dtype: [bfloat16]
  - name: value
    description: '[B, L, D], shared by the branches.'
    dtype: [bfloat16]
  - name: norm1_weight
    description: '[HC, D], for keys.'
    dtype: [float32]
  - name: norm2_weight
    description: '[HC, D], for hidden_states.'
    dtype: [float32]
  - name: conv_norm_weight
    description: '[HC, D], for u.'
    dtype: [float32]
  - name: conv_weight
    description: '[HC * D, 1, kernel_size], one filter for each channel.'
    dtype: [float32]
  - name: conv_state
    description: Optional. [B, HC * D, P], oldest first. Zeros if absent.
    dtype: [bfloat16]
  outputs:
  - name: output
    description: '[B, L, HC, D].'
    dtype: [bfloat16]
  - name: conv_state_out
    description: '[B, HC * D, P], the state for the next call.'
    dtype: [bfloat16]
