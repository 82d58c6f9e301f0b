# Generated from rules.yaml by `cairn tasks cases --write`. Checksum d9c44a69
cases:
- operator: "MlaProlog"
  case_id: 1
  input_shape: [[2, 1, 208], [208, 128], [128, 4608], [24, 128, 128], [208, 192], [128], [128], [2, 1, 64], [2, 1, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 24, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-1, 1], [-0.208, 0.208], [-7.65e-05, 7.65e-05], [-0.153, 0.153], [-0.052, 0.052], [-1.75, 1.75], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MlaProlog"
  case_id: 2
  input_shape: [[2, 2, 1621], [1621, 192], [192, 2304], [12, 128, 128], [1621, 192], [192], [128], [2, 2, 64], [2, 2, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 12, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-06}
  value_range: [[-3, 3], [-0.0248, 0.0248], [-6.25e-05, 6.25e-05], [-0.153, 0.153], [-0.00621, 0.00621], [0.5, 1.5], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: small, ordinary values, prime rows
- operator: "MlaProlog"
  case_id: 3
  input_shape: [[2, 24, 256], [256, 448], [448, 2496], [13, 128, 192], [256, 256], [448], [192], [2, 24, 64], [2, 24, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 13, rmsnorm_epsilon_cq: 1.0e-06, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[-2, 2], [-0.0938, 0.0938], [-4.09e-05, 4.09e-05], [-76.5, 76.5], [-0.0234, 0.0234], [0.5, 1.5], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "MlaProlog"
  case_id: 4
  input_shape: [[2, 51, 1792], [1792, 448], [448, 384], [4, 64, 256], [1792, 288], [448], [256], [2, 51, 32], [2, 51, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 4, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-1, 1], [-0.0709, 0.0709], [-4.09e-05, 4.09e-05], [-108.0, 108.0], [-0.0177, 0.0177], [-1.75, 1.75], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "MlaProlog"
  case_id: 5
  input_shape: [[13, 1, 80], [80, 384], [384, 4608], [24, 128, 128], [80, 192], [384], [128], [13, 1, 64], [13, 1, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 24, rmsnorm_epsilon_cq: 1.0e-06, rmsnorm_epsilon_ckv: 1.0e-06}
  value_range: [[-2, 2], [-0.168, 0.168], [-4.42e-05, 4.42e-05], [-0.153, 0.153], [-0.0419, 0.0419], [-1.75, 1.75], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MlaProlog"
  case_id: 6
  input_shape: [[5, 4, 512], [512, 512], [512, 3200], [20, 128, 128], [512, 160], [512], [128], [5, 4, 32], [5, 4, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 20, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[-3, 3], [-0.0442, 0.0442], [-3.83e-05, 3.83e-05], [-76.5, 76.5], [-0.011, 0.011], [0.5, 1.5], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "MlaProlog"
  case_id: 7
  input_shape: [[6, 1, 3056], [3056, 512], [512, 576], [3, 128, 128], [3056, 192], [512], [128], [6, 1, 64], [6, 1, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 3, rmsnorm_epsilon_cq: 1.0e-06, rmsnorm_epsilon_ckv: 1.0e-06}
  value_range: [[-1, 1], [-0.0543, 0.0543], [-3.83e-05, 3.83e-05], [-0.153, 0.153], [-0.0136, 0.0136], [-1.75, 1.75], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MlaProlog"
  case_id: 8
  input_shape: [[3, 2, 1712], [1712, 1024], [1024, 1152], [9, 64, 128], [1712, 192], [1024], [128], [3, 2, 64], [3, 2, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 9, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[-0.01, 0.01], [-0.0145, 0.0145], [-2.71e-05, 2.71e-05], [-0.217, 0.217], [-0.0145, 0.0145], [0.5, 1.5], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: medium, small values, unaligned rows
- operator: "MlaProlog"
  case_id: 9
  input_shape: [[3, 40, 1033], [1033, 320], [320, 4352], [34, 64, 320], [1033, 384], [320], [320], [3, 40, 64], [3, 40, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 34, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-1000, 1000], [-0.00467, 0.00467], [-1.55, 1.55], [-0.217, 0.217], [-2.33e-05, 2.33e-05], [-1.75, 1.75], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: small, wide values, prime rows
- operator: "MlaProlog"
  case_id: 10
  input_shape: [[2, 12, 240], [240, 128], [128, 5920], [37, 128, 128], [240, 160], [128], [128], [2, 12, 32], [2, 12, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 37, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-3, 3], [-0.0645, 0.0645], [-7.65e-05, 7.65e-05], [-76.5, 76.5], [-0.0161, 0.0161], [0.5, 1.5], [.nan, .nan], [-1, 1], [-1, 1]]
  note: small, nan values, unaligned rows
- operator: "MlaProlog"
  case_id: 11
  input_shape: [[2, 4, 853], [853, 64], [64, 4800], [25, 128, 256], [853, 320], [64], [256], [2, 4, 64], [2, 4, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 25, rmsnorm_epsilon_cq: 1.0e-06, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[0, 0], [-0.0514, 0.0514], [-0.000108, 0.000108], [-76.5, 76.5], [-0.0128, 0.0128], [0.5, 1.5], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: small, zero values, prime rows
- operator: "MlaProlog"
  case_id: 12
  input_shape: [[8, 1, 1520], [1520, 448], [448, 4800], [25, 128, 192], [1520, 256], [448], [192], [8, 1, 64], [8, 1, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 25, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-06}
  value_range: [[-0.5, 1], [-0.0769, 0.0769], [-4.09e-05, 4.09e-05], [-0.153, 0.153], [-0.0192, 0.0192], [-1.75, 1.75], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "MlaProlog"
  case_id: 13
  input_shape: [[1, 256, 256], [256, 832], [832, 5248], [41, 64, 64], [256, 128], [832], [64], [1, 256, 64], [1, 256, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 41, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-06}
  value_range: [[-1.0, 2], [-0.0938, 0.0938], [-0.015, 0.015], [-0.217, 0.217], [-0.0234, 0.0234], [-1.75, 1.75], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: medium, asymmetric values, aligned rows
- operator: "MlaProlog"
  case_id: 14
  input_shape: [[128, 1, 699], [699, 1024], [1024, 3840], [24, 128, 512], [699, 544], [1024], [512], [128, 1, 32], [128, 1, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 24, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-3, 3], [-0.0378, 0.0378], [-0.0135, 0.0135], [-0.153, 0.153], [-0.00946, 0.00946], [0.5, 1.5], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: medium, ordinary values, unaligned rows
- operator: "MlaProlog"
  case_id: 15
  input_shape: [[5, 2, 6528], [6528, 640], [640, 576], [3, 128, 384], [6528, 448], [640], [384], [5, 2, 64], [5, 2, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 3, rmsnorm_epsilon_cq: 1.0e-06, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[-0.01, 0.01], [-0.00743, 0.00743], [-3.42e-05, 3.42e-05], [-0.153, 0.153], [-0.00743, 0.00743], [0.5, 1.5], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: medium, small values, unaligned rows
- operator: "MlaProlog"
  case_id: 16
  input_shape: [[2, 256, 2032], [2032, 1472], [1472, 3264], [17, 128, 448], [2032, 512], [1472], [448], [2, 256, 64], [2, 256, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 17, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[-30, 30], [-0.111, 0.111], [-0.722, 0.722], [-0.153, 0.153], [-0.000555, 0.000555], [-1.75, 1.75], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: medium, wide values, unaligned rows
- operator: "MlaProlog"
  case_id: 17
  input_shape: [[128, 1, 4096], [4096, 1536], [1536, 2496], [13, 128, 512], [4096, 576], [1536], [512], [128, 1, 64], [128, 1, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 13, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-2, 2], [-0.0234, 0.0234], [-0.011, 0.011], [-0.153, 0.153], [-0.00586, 0.00586], [-1.75, 1.75], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: medium, ordinary values, aligned rows
- operator: "MlaProlog"
  case_id: 18
  input_shape: [[23, 4, 3072], [3072, 1472], [1472, 7552], [59, 64, 128], [3072, 192], [1472], [128], [23, 4, 64], [23, 4, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 59, rmsnorm_epsilon_cq: 1.0e-06, rmsnorm_epsilon_ckv: 1.0e-06}
  value_range: [[-1.5, 3], [-0.018, 0.018], [-0.0113, 0.0113], [-0.217, 0.217], [-0.00451, 0.00451], [0.5, 1.5], [-1.75, 1.75], [-1, 1], [-1, 1]]
  note: medium, asymmetric values, aligned rows
- operator: "MlaProlog"
  case_id: 19
  input_shape: [[128, 2, 7152], [7152, 1344], [1344, 20480], [128, 128, 256], [7152, 288], [1344], [256], [128, 2, 32], [128, 2, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 128, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-08}
  value_range: [[-1, 1], [-0.0355, 0.0355], [-0.0118, 0.0118], [-0.153, 0.153], [-0.00887, 0.00887], [-1.75, 1.75], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: large, ordinary values, unaligned rows
- operator: "MlaProlog"
  case_id: 20
  input_shape: [[113, 4, 7088], [7088, 960], [960, 22464], [117, 128, 192], [7088, 256], [960], [192], [113, 4, 64], [113, 4, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {n_heads: 117, rmsnorm_epsilon_cq: 1.0e-05, rmsnorm_epsilon_ckv: 1.0e-05}
  value_range: [[-30, 30], [-0.0594, 0.0594], [-0.894, 0.894], [-0.153, 0.153], [-0.000297, 0.000297], [0.5, 1.5], [0.5, 1.5], [-1, 1], [-1, 1]]
  note: large, wide values, unaligned rows
