operator:
  name: LSTM
  category: FusedComposite
  difficulty: L4
  schema: lstm(Tensor x, Tensor[] weight_ih, Tensor[] weight_hh, int inputSize, int hiddenSize, int numLayers, bool bias=True, bool batchFirst=False, float dropout=0.0, bool bidirectional=False, int projSize=0, Tensor[]? bias_ih=None, Tensor[]? bias_hh=None, Tensor[]? weight_hr=None, Tensor? h0=None, Tensor? c0=None) -> (Tensor y, Tensor hn, Tensor cn)
  formula: i, f, g, o = the four quarters of W_ih x + b_ih + W_hh h + b_hh; c' = sigmoid(f) * c + sigmoid(i) * tanh(g);
    h' = sigmoid(o) * tanh(c'), multiplied by W_hr if projSize > 0
  description: A stack of long short-term memory layers, in one or both directions, with an optional projection.
  shape_support: 'T steps of B sequences with I features, and L layers of H units in D directions. h has P channels: projSize
    if that is positive, and else H. Each list has L * D tensors.'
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
  - name: projSize
    type: int
    default: 0
    description: The size that h is projected to, or 0 for no projection.
  inputs:
  - name: x
    description: '[T, B, I].'
    dtype: [float32, float16, bfloat16]
  - name: weight_ih
    description: A list of [4 * H, I] for the first layer and [4 * H, D * P] for later ones.
    dtype: [float32, float16, bfloat16]
  - name: weight_hh
    description: A list of [4 * H, P].
    dtype: [float32, float16, bfloat16]
  - name: bias_ih
    description: Optional. A list of [4 * H]. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  - name: bias_hh
    description: Optional. A list of [4 * H]. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  - name: weight_hr
    description: A list of [P, H] if projSize > 0, and else absent.
    dtype: [float32, float16, bfloat16]
  - name: h0
    description: Optional. [L * D, B, P], the first h. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  - name: c0
    description: Optional. [L * D, B, H], the first c. Zeros if absent.
    dtype: [float32, float16, bfloat16]
  outputs:
  - name: y
    description: '[T, B, D * P]. Same dtype as x.'
    dtype: [float32, float16, bfloat16]
  - name: hn
    description: '[L * D, B, P], the final h. Same dtype as x.'
    dtype: [float32, float16, bfloat16]
  - name: cn
    description: '[L * D, B, H], the final c. Same dtype as x.'
    dtype: [float32, float16, bfloat16]
  precision_thresholds:
    float32: 0.05
    float16: 0.05
    bfloat16: 0.05
