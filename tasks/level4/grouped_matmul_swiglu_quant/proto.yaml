operator:
  name: GroupedMatmulSwigluQuant
  category: FusedComposite
  difficulty: L4
  schema: grouped_matmul_swiglu_quant(Tensor x, Tensor weight, Tensor weight_scale, Tensor x_scale, Tensor group_list) -> (Tensor y, Tensor y_scale)
  formula: d[row] = (x[row] @ weight[g]) * x_scale[row] * weight_scale[g], where g is the group of the row; z = silu(d[:,
    :N/2]) * d[:, N/2:]; y_scale[row] = max(max(abs(z[row])), 2^-126) / 127; y[row] = round(z[row] / y_scale[row])
  description: 'The first half of a quantised mixture-of-experts layer: an int8 product for each group of rows, SwiGLU,
    and quantisation of each row to int8.'
  shape_support: M rows in E groups, K inputs, and an even number N of columns.
  attrs:
  - name: group_list
    type: int[]
    description: The end of each group, as a cumulative count of rows. It arrives as a Python list, although the schema
      says Tensor.
  inputs:
  - name: x
    description: '[M, K].'
    dtype: [int8]
  - name: weight
    description: '[E, K, N].'
    dtype: [int8]
  - name: weight_scale
    description: '[E, N].'
    dtype: [float32]
  - name: x_scale
    description: '[M].'
    dtype: [float32]
  outputs:
  - name: y
    description: '[M, N / 2].'
    dtype: [int8]
  - name: y_scale
    description: '[M].'
    dtype: [float32]
  precision_thresholds:
    int8: 1
    float32: 0.001
