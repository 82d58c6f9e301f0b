# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 51c72420
cases:
- operator: "SparseFlashAttention"
  case_id: 1
  input_shape: [[2, 8, 96, 192], [2, 8, 128, 192], [2, 8, 128, 128], [2, 8, 96, 64]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.103, inputLayout: "BNSD", is_causal: false}
  value_range: [[-2.35, 2.35], [0.25, 4], [0.25, 4], [0, 64]]
  note: small, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 2
  input_shape: [[5, 2, 16, 128], [5, 449, 2, 128], [5, 449, 2, 128], [5, 2, 2, 214]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BSND", is_causal: true}
  value_range: [[-6.88, 6.88], [-2, -0.125], [-2, -0.125], [0, 235]]
  note: small, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 3
  input_shape: [[1, 640, 8, 128], [1, 659, 2, 128], [1, 659, 2, 128], [1, 640, 2, 281]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BSND", is_causal: true}
  value_range: [[-20.6, 20.6], [0.0625, 1], [0.0625, 1], [0, 378]]
  note: small, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 4
  input_shape: [[2, 64, 1, 576], [2, 1, 736, 576], [2, 1, 736, 512], [2, 1, 1, 128]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.171, inputLayout: "BNSD", is_causal: false}
  value_range: [[-0.799, 0.799], [-4, -0.25], [-4, -0.25], [0, 608]]
  note: small, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 5
  input_shape: [[2, 145, 12, 128], [2, 1089, 3, 128], [2, 1089, 3, 128], [2, 145, 3, 81]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BSND", is_causal: true}
  value_range: [[-11.1, 11.1], [-2, -0.125], [-2, -0.125], [0, 1008]]
  note: small, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 6
  input_shape: [[3, 32, 4, 512], [3, 1, 736, 512], [3, 1, 736, 512], [3, 1, 4, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.04419, inputLayout: "BNSD", is_causal: false}
  value_range: [[-21.6, 21.6], [0.0625, 1], [0.0625, 1], [0, 672]]
  note: small, ordinary values, aligned rows
- operator: "SparseFlashAttention"
  case_id: 7
  input_shape: [[2, 244, 40, 128], [2, 244, 5, 128], [2, 244, 5, 128], [2, 244, 5, 41]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BSND", is_causal: true}
  value_range: [[-3.73, 3.73], [-4, -0.25], [-4, -0.25], [0, 203]]
  note: small, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 8
  input_shape: [[7, 3, 1, 192], [7, 3, 416, 192], [7, 3, 416, 128], [7, 3, 1, 160]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.07217, inputLayout: "BNSD", is_causal: false}
  value_range: [[-3660.0, 3660.0], [-0.002, 0.002], [-0.002, 0.002], [0, 256]]
  note: small, small values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 9
  input_shape: [[1, 10, 320, 576], [1, 1, 320, 576], [1, 1, 320, 512], [1, 1, 320, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.222, inputLayout: "BNSD", is_causal: false}
  value_range: [[-0.412, 0.412], [1.875, 30], [1.875, 30], [0, 288]]
  note: small, wide values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 10
  input_shape: [[9, 4, 4, 128], [9, 707, 1, 128], [9, 707, 1, 128], [9, 4, 1, 351]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BSND", is_causal: true}
  value_range: [[-11.024999999999999, 18.375], [-1, -0.0625], [-1, -0.0625], [0, 356]]
  note: small, asymmetric values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 11
  input_shape: [[2, 16, 1, 128], [2, 4, 768, 128], [2, 4, 768, 128], [2, 4, 1, 352]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.196, inputLayout: "BNSD", is_causal: false}
  value_range: [[-3.38, 3.38], [0, 0], [0, 0], [0, 416]]
  note: small, zero values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 12
  input_shape: [[1, 274, 18, 512], [1, 714, 1, 512], [1, 714, 1, 512], [1, 274, 1, 328]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.04419, inputLayout: "BSND", is_causal: true}
  value_range: [[-20.6, 20.6], [-1, -0.0625], [-1, -0.0625], [0, 386]]
  note: medium, ordinary values, aligned rows
- operator: "SparseFlashAttention"
  case_id: 13
  input_shape: [[2, 80, 2, 576], [2, 1, 1920, 576], [2, 1, 1920, 512], [2, 1, 2, 864]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.04167, inputLayout: "BNSD", is_causal: false}
  value_range: [[-3630.0, 3630.0], [-0.002, 0.002], [-0.002, 0.002], [0, 1056]]
  note: medium, small values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 14
  input_shape: [[2, 287, 2, 192], [2, 5116, 2, 192], [2, 5116, 2, 128], [2, 287, 2, 66]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.0429, inputLayout: "BSND", is_causal: true}
  value_range: [[-36.5, 36.5], [0.0625, 1], [0.0625, 1], [0, 5050]]
  note: medium, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 15
  input_shape: [[32, 8, 1, 128], [32, 2, 533, 128], [32, 2, 533, 128], [32, 2, 1, 75]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BNSD", is_causal: true}
  value_range: [[-2.8575, 4.7625], [-4, -0.25], [-4, -0.25], [0, 458]]
  note: medium, asymmetric values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 16
  input_shape: [[1, 160, 120, 576], [1, 160, 1, 576], [1, 160, 1, 512], [1, 160, 1, 64]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.04167, inputLayout: "BSND", is_causal: false}
  value_range: [[-1.09, 1.09], [6.25, 100], [6.25, 100], [0, 96]]
  note: medium, wide values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 17
  input_shape: [[2, 32, 992, 128], [2, 8, 992, 128], [2, 8, 992, 128], [2, 8, 992, 32]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.08839, inputLayout: "BNSD", is_causal: true}
  value_range: [[-8.93, 8.93], [-2, -0.125], [-2, -0.125], [0, 960]]
  note: medium, ordinary values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 18
  input_shape: [[13, 1, 64, 512], [13, 1293, 1, 512], [13, 1293, 1, 512], [13, 1, 1, 608]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.158, inputLayout: "BSND", is_causal: false}
  value_range: [[-3.705, 6.175000000000001], [0.0625, 1], [0.0625, 1], [0, 685]]
  note: medium, asymmetric values, aligned rows
- operator: "SparseFlashAttention"
  case_id: 19
  input_shape: [[16, 48, 4, 192], [16, 6, 1677, 192], [16, 6, 1677, 128], [16, 6, 4, 176]]
  dtype: [float16, float16, float16, int32]
  attrs: {scaleValue: 0.07217, inputLayout: "BNSD", is_causal: true}
  value_range: [[-0.813, 0.813], [-100, -6.25], [-100, -6.25], [0, 1501]]
  note: large, wide values, unaligned rows
- operator: "SparseFlashAttention"
  case_id: 20
  input_shape: [[2, 352, 128, 576], [2, 8544, 1, 576], [2, 8544, 1, 512], [2, 352, 1, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, int32]
  attrs: {scaleValue: 0.04167, inputLayout: "BSND", is_causal: false}
  value_range: [[-4.38, 4.38], [0.25, 4], [0.25, 4], [0, 8512]]
  note: large, ordinary values, unaligned rows
