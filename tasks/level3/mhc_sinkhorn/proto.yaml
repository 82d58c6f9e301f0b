operator:
  name: MhcSinkhorn
  category: VVFusion
  difficulty: L3
  schema: mhc_sinkhorn(Tensor comb, int iter_step=20, float eps=1e-6) -> Tensor comb_out
  formula: comb_out = softmax(comb) + eps, normalised by columns and then iter_step - 1 times by rows and by columns
  description: Sinkhorn iterations, which bring each small square matrix close to a doubly stochastic one.
  shape_support: comb is [B, n, n], with n from 2 to 16.
  attrs:
  - name: iter_step
    type: int
    default: 20
    description: The number of column normalisations, from 1 to 40.
  - name: eps
    type: float
    default: 1.0e-6
    description: Added to the softmax and to each divisor. From 1e-8 to 1e-3.
  inputs:
  - name: comb
    description: The logits, as [B, n, n].
    dtype: [float32]
  outputs:
  - name: comb_out
    description: Same shape as comb.
    dtype: [float32]
