operator:
  name: ApplyAdamW
  category: FusedComposite
  difficulty: L2
  schema: >-
    apply_adam_w(Tensor var, Tensor grad, Tensor m, Tensor v, float lr, float beta1, float beta2, float weight_decay,
    float epsilon=1e-8, int step=1, bool maximize=false) -> Tensor y
  formula: y = var - lr * (m_hat / (sqrt(v_hat) + epsilon) + weight_decay * var)
  description: One step of the AdamW optimiser. It returns the new parameters only.
  shape_support: Rank 1 to 5, with any sizes. All five tensors have one shape and one dtype.
  attrs:
  - name: lr
    type: float
    required: true
    description: The learning rate.
  - name: beta1
    type: float
    required: true
    description: The decay of m.
  - name: beta2
    type: float
    required: true
    description: The decay of v.
  - name: weight_decay
    type: float
    required: true
    description: The share of var that joins the update.
  - name: epsilon
    type: float
    default: 1.0e-8
    description: Is added to the square root.
  - name: step
    type: int
    default: 1
    description: The number of this step, from 1.
  - name: maximize
    type: bool
    default: false
    description: Whether the update is added to var instead of subtracted.
  inputs:
  - name: var
    description: The parameters.
    dtype: [float16, bfloat16, float32]
  - name: grad
    description: Their gradient.
    dtype: [float16, bfloat16, float32]
  - name: m
    description: The running mean of the gradient, before this step.
    dtype: [float16, bfloat16, float32]
  - name: v
    description: The running mean of its square, before this step.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: The new parameters.
    dtype: [float16, bfloat16, float32]
  precision_thresholds:
    float32: 0.005
    float16: 0.01
    bfloat16: 0.01
