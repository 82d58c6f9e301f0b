# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 36ea5cb6
cases:
- operator: "MLA"
  case_id: 1
  input_shape: [[1, 167, 12, 448], [1, 167, 12, 64], [1, 181, 1, 448], [1, 181, 1, 64], [1, 181, 1, 448]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: 0.0, inputLayout: "BSND", is_causal: true}
  value_range: [[-5.22, 5.22], [-5.22, 5.22], [-2, 2], [-2, 2], [0.0625, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 2
  input_shape: [[5, 16, 3, 128], [5, 16, 3, 64], [5, 2, 384, 128], [5, 2, 384, 64], [5, 2, 384, 128]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 2, scaleValue: 0.111, inputLayout: "BNSD", is_causal: false}
  value_range: [[-3.9, 3.9], [-3.9, 3.9], [-1, 1], [-1, 1], [-2, -0.125]]
  note: small, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 3
  input_shape: [[7, 64, 2, 448], [7, 64, 2, 32], [7, 1, 171, 448], [7, 1, 171, 32], [7, 1, 171, 448]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BNSD", is_causal: false}
  value_range: [[-7.05, 7.05], [-7.05, 7.05], [-1, 1], [-1, 1], [-4, -0.25]]
  note: small, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 4
  input_shape: [[1, 62, 54, 448], [1, 62, 54, 64], [1, 62, 1, 448], [1, 62, 1, 64], [1, 62, 1, 448]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: 0.04419, inputLayout: "BSND", is_causal: true}
  value_range: [[-3.59, 3.59], [-3.59, 3.59], [-2, 2], [-2, 2], [0.25, 4]]
  note: small, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 5
  input_shape: [[13, 4, 32, 448], [13, 4, 32, 64], [13, 163, 1, 448], [13, 163, 1, 64], [13, 163, 1, 448]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BSND", is_causal: false}
  value_range: [[-4.25, 4.25], [-4.25, 4.25], [-2, 2], [-2, 2], [0.125, 2]]
  note: small, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 6
  input_shape: [[2, 38, 128, 128], [2, 38, 128, 64], [2, 1, 128, 128], [2, 1, 128, 64], [2, 1, 128, 128]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BNSD", is_causal: true}
  value_range: [[-7.59, 7.59], [-7.59, 7.59], [-1, 1], [-1, 1], [-0.002, 0.002]]
  note: small, small values, unaligned rows
- operator: "MLA"
  case_id: 7
  input_shape: [[3, 103, 16, 448], [3, 103, 16, 64], [3, 103, 2, 448], [3, 103, 2, 64], [3, 103, 2, 448]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 2, scaleValue: -1.0, inputLayout: "BSND", is_causal: false}
  value_range: [[-8.49, 8.49], [-8.49, 8.49], [-1, 1], [-1, 1], [-0.002, 0.002]]
  note: small, small values, unaligned rows
- operator: "MLA"
  case_id: 8
  input_shape: [[2, 24, 320, 128], [2, 24, 320, 32], [2, 1, 96, 128], [2, 1, 96, 32], [2, 1, 96, 128]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BNSD", is_causal: true}
  value_range: [[-11.3, 11.3], [-11.3, 11.3], [-10, 10], [-10, 10], [-30, -1.875]]
  note: small, wide values, unaligned rows
- operator: "MLA"
  case_id: 9
  input_shape: [[2, 216, 8, 448], [2, 216, 8, 64], [2, 242, 1, 448], [2, 242, 1, 64], [2, 242, 1, 448]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BSND", is_causal: true}
  value_range: [[-2.525, 7.574999999999999], [-2.525, 7.574999999999999], [-3.0, 1.0], [-3.0, 1.0], [-2, -0.125]]
  note: small, asymmetric values, unaligned rows
- operator: "MLA"
  case_id: 10
  input_shape: [[3, 8, 225, 128], [3, 8, 225, 64], [3, 1, 225, 128], [3, 1, 225, 64], [3, 1, 225, 128]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: 0.0, inputLayout: "BNSD", is_causal: false}
  value_range: [[-9.84, 9.84], [-9.84, 9.84], [-1, 1], [-1, 1], [4094.0, 65504]]
  note: small, boundary values, unaligned rows
- operator: "MLA"
  case_id: 11
  input_shape: [[2, 79, 14, 512], [2, 79, 14, 32], [2, 79, 2, 512], [2, 79, 2, 32], [2, 79, 2, 512]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 2, scaleValue: 0.174, inputLayout: "BSND", is_causal: true}
  value_range: [[0, 0], [0, 0], [-2, 2], [-2, 2], [0, 0]]
  note: small, zero values, aligned rows
- operator: "MLA"
  case_id: 12
  input_shape: [[5, 32, 1, 512], [5, 32, 1, 64], [5, 1, 608, 512], [5, 1, 608, 64], [5, 1, 608, 512]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: 0.04167, inputLayout: "BNSD", is_causal: false}
  value_range: [[-2.12, 6.36], [-2.12, 6.36], [-3.0, 1.0], [-3.0, 1.0], [-4, -0.25]]
  note: medium, asymmetric values, aligned rows
- operator: "MLA"
  case_id: 13
  input_shape: [[29, 1, 32, 512], [29, 1, 32, 64], [29, 128, 1, 512], [29, 128, 1, 64], [29, 128, 1, 512]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: 0.04167, inputLayout: "BSND", is_causal: false}
  value_range: [[-4.875, 14.625], [-4.875, 14.625], [-1.5, 0.5], [-1.5, 0.5], [0.125, 2]]
  note: medium, asymmetric values, aligned rows
- operator: "MLA"
  case_id: 14
  input_shape: [[23, 128, 1, 512], [23, 128, 1, 32], [23, 1, 183, 512], [23, 1, 183, 32], [23, 1, 183, 512]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BNSD", is_causal: true}
  value_range: [[-4.83, 4.83], [-4.83, 4.83], [-2, 2], [-2, 2], [-1, -0.0625]]
  note: medium, ordinary values, aligned rows
- operator: "MLA"
  case_id: 15
  input_shape: [[3, 303, 12, 512], [3, 303, 12, 64], [3, 303, 1, 512], [3, 303, 1, 64], [3, 303, 1, 512]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: 0.0, inputLayout: "BSND", is_causal: true}
  value_range: [[-28.0, 28.0], [-28.0, 28.0], [-4, 4], [-4, 4], [62.5, 1000]]
  note: medium, wide values, aligned rows
- operator: "MLA"
  case_id: 16
  input_shape: [[4, 24, 169, 512], [4, 24, 169, 64], [4, 1, 163, 512], [4, 1, 163, 64], [4, 1, 163, 512]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BNSD", is_causal: false}
  value_range: [[-7.68, 7.68], [-7.68, 7.68], [-1, 1], [-1, 1], [0.25, 4]]
  note: medium, ordinary values, aligned rows
- operator: "MLA"
  case_id: 17
  input_shape: [[11, 16, 1, 448], [11, 16, 1, 64], [11, 1, 1282, 448], [11, 1, 1282, 64], [11, 1, 1282, 448]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 1, scaleValue: -1.0, inputLayout: "BNSD", is_causal: true}
  value_range: [[-4.16, 4.16], [-4.16, 4.16], [-2, 2], [-2, 2], [-1, -0.0625]]
  note: medium, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 18
  input_shape: [[30, 2, 32, 448], [30, 2, 32, 64], [30, 608, 1, 448], [30, 608, 1, 64], [30, 608, 1, 448]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: 0.221, inputLayout: "BSND", is_causal: false}
  value_range: [[-4.2, 4.2], [-4.2, 4.2], [-4, 4], [-4, 4], [1.875, 30]]
  note: medium, wide values, unaligned rows
- operator: "MLA"
  case_id: 19
  input_shape: [[3, 50, 280, 448], [3, 50, 280, 32], [3, 2, 328, 448], [3, 2, 328, 32], [3, 2, 328, 448]]
  dtype: [float16, float16, float16, float16, float16]
  attrs: {numKVHeads: 2, scaleValue: 0.04564, inputLayout: "BNSD", is_causal: false}
  value_range: [[-8.1, 8.1], [-8.1, 8.1], [-1, 1], [-1, 1], [-2, -0.125]]
  note: large, ordinary values, unaligned rows
- operator: "MLA"
  case_id: 20
  input_shape: [[3, 1024, 94, 128], [3, 1024, 94, 64], [3, 160, 1, 128], [3, 160, 1, 64], [3, 160, 1, 128]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {numKVHeads: 1, scaleValue: 0.0, inputLayout: "BSND", is_causal: true}
  value_range: [[-7.65, 7.65], [-7.65, 7.65], [-1, 1], [-1, 1], [-4, -0.25]]
  note: large, ordinary values, unaligned rows
