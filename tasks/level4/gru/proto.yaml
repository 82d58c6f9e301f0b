operator:
  name: GRU
  category: FusedComposite
  difficulty: L4
  schema: gru(Tensor x, Tensor[] weight_ih, Tensor[] weight_hh, int inputSize, int hiddenSize, int numLayers, bool bias=True, bool batchFirst=False, float dropout=0.0, bool bidirectional=False, Tensor[]? bias_ih=None, Tensor[]? bias_hh=None, Tensor? h0=None) -> (Tensor y, Tensor hn)
  formula: r = sigmoid(W_ir x + b_ir + W_hr h + b_hr); z = sigmoid(W_iz x + b_iz + W_hz h + b_hz); n = tanh(W_in x + b_in
    + r * (W_hn h + b_hn)); h' = (1 - z) * n + z * h
  description: A stack of gated recurrent units, in one or both directions.
  shape_support: T steps of B sequences with I features, and L layers of H units in D directions. Each list has L * D tensors.
  attrs:
  - name: inputSize
    type: int
    description: I, the features of x.
  - name: hiddenSize
    type: int
    description: H, the units of a layer.
  - name: numLayers
    type: int
    description: L, the number of layers.
  - name: bias
    type: bool
    default: true
    description: Whether bias_ih and bias_hh are used.
  - name: batchFirst
    type: bool
    default: false
    description: Whether axes 0 and 1 of x and y are swapped. The states keep their layout.
  - name: dropout
    type: float
    default: 0.0
    description: 'Ignored: dropout is never applied.'
  - name: bidirectional
    type: bool
    default: false
    description: Whether D is 2 rather than 1.
  inputs:
  - name: x
    description: '[T, B, I].'
    dtype: [float32, float16, bfloat16]
  - name: weight_ih
    description: A list of [3 * H, I] for the first layer and [3 * H, D * H] for later ones.
    dtype: [float32, float16, bfloat16]
  - name: weight_hh
    description: A list of [3 * H, H].
    dtype: [float32, float16, bfloat16]
  - name: bias_ih
    description: Optional. A list of [3 * H]. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  - name: bias_hh
    description: Optional. A list of [3 * H]. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  - name: h0
    description: Optional. [L * D, B, H], the first states. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  outputs:
  - name: y
    description: '[T, B, D * H]. Same dtype as x.'
    dtype: [float32, float16, bfloat16]
  - name: hn
    description: '[L * D, B, H], the final states. Same dtype as x.'
    dtype: [float32, float16, bfloat16]
  precision_thresholds:
    float32: 0.05
    float16: 0.05
    bfloat16: 0.05
