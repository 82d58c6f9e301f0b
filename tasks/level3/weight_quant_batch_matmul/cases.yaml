# Generated from rules.yaml by `cairn tasks cases --write`. Checksum a022bba4
cases:
- operator: "WeightQuantBatchMatmul"
  case_id: 1
  input_shape: [[38, 6833], [6833, 131], [131], [131], null]
  dtype: [bfloat16, int8, bfloat16, bfloat16, null]
  attrs: {}
  value_range: [[-0.401, 0.599], [-85, 127], [0.0011325, 0.00453], [-1, 8], null]
  note: small, ordinary values, prime rows
- operator: "WeightQuantBatchMatmul"
  case_id: 2
  input_shape: [[16, 12736], [12736, 160], [1], null, [160]]
  dtype: [float16, int8, float16, null, float16]
  attrs: {}
  value_range: [[-0.835, 1.17], [-128, 91], [0.0001055, 0.000422], null, [-4.0, 0]]
  note: small, ordinary values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 3
  input_shape: [[8, 928], [928, 3652], [3652], [3652], [3652]]
  dtype: [float16, int8, float16, float16, float16]
  attrs: {}
  value_range: [[-0.316, 0.684], [-59, 127], [0.0006875, 0.00275], [-1, 8], [0, 4.0]]
  note: small, ordinary values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 4
  input_shape: [[506, 229], [229, 6752], [1, 6752], [1, 6752], [6752]]
  dtype: [bfloat16, int8, bfloat16, bfloat16, float32]
  attrs: {}
  value_range: [[-0.0005, 0.0005], [-128, 127], [0.00039, 0.00156], [-8, 8], [-0.000125, 0]]
  note: small, small values, prime rows
- operator: "WeightQuantBatchMatmul"
  case_id: 5
  input_shape: [[2, 2856], [2856, 667], [667], null, [667]]
  dtype: [bfloat16, int8, bfloat16, null, float32]
  attrs: {}
  value_range: [[-37.7, 22.3], [-128, 75], [0.0044, 0.0176], null, [0, 2500.0]]
  note: small, wide values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 6
  input_shape: [[44, 1536], [1536, 1536], [1], [1], null]
  dtype: [float16, int8, float16, float16, null]
  attrs: {}
  value_range: [[-13.1, 6.89], [-67, 127], [0.01735, 0.0694], [-1, 8], null]
  note: small, wide values, aligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 7
  input_shape: [[51, 2656], [2656, 1152], [1, 1152], null, [1152]]
  dtype: [float16, int8, float16, null, float16]
  attrs: {}
  value_range: [[-7.38, 12.6], [-128, 74], [0.013625, 0.0545], null, [-2500.0, 0]]
  note: small, wide values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 8
  input_shape: [[1, 256], [256, 8704], [8704], [8704], null]
  dtype: [bfloat16, int8, bfloat16, bfloat16, null]
  attrs: {}
  value_range: [[-0.042, 0.158], [-34, 127], [0.0231, 0.0924], [0, 60], null]
  note: small, asymmetric values, aligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 9
  input_shape: [[1, 13088], [13088, 96], [96], [96], [96]]
  dtype: [bfloat16, int8, bfloat16, bfloat16, float32]
  attrs: {}
  value_range: [[-0.836, 1.16], [-91, 127], [0.00010425, 0.000417], [-1, 8], [-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 10
  input_shape: [[31, 2560], [2560, 512], [512], [512], [512]]
  dtype: [float16, int8, float16, float16, float16]
  attrs: {}
  value_range: [[-0.735, 1.26], [-128, 74], [0.0008875, 0.00355], [-8, 1], [.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 11
  input_shape: [[7, 640], [640, 2528], [2528], null, [2528]]
  dtype: [bfloat16, int8, bfloat16, null, float32]
  attrs: {}
  value_range: [[0, 0], [-128, 52], [0.0008025, 0.00321], null, [-4.0, 0]]
  note: small, zero values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 12
  input_shape: [[87, 569], [569, 7649], [1], [1], [7649]]
  dtype: [float16, int8, float16, float16, float16]
  attrs: {}
  value_range: [[-0.566, 1.43], [-50, 127], [0.0016825, 0.00673], [-1, 8], [0, 16.0]]
  note: medium, ordinary values, prime rows
- operator: "WeightQuantBatchMatmul"
  case_id: 13
  input_shape: [[340, 1312], [1312, 3307], [3307], [3307], [3307]]
  dtype: [float16, int8, float16, float16, float16]
  attrs: {}
  value_range: [[-0.0672, 0.133], [-128, 64], [0.002975, 0.0119], [-60, 0], [-4.0, 0]]
  note: medium, asymmetric values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 14
  input_shape: [[4, 3328], [3328, 2048], [2048], [2048], null]
  dtype: [bfloat16, int8, bfloat16, bfloat16, null]
  attrs: {}
  value_range: [[-0.378, 0.622], [-77, 127], [0.0015775, 0.00631], [-1, 8], null]
  note: medium, ordinary values, aligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 15
  input_shape: [[2, 2377], [2377, 4004], [1, 4004], null, [4004]]
  dtype: [bfloat16, int8, bfloat16, null, float32]
  attrs: {}
  value_range: [[-0.0729, 0.127], [-73, 127], [0.009175, 0.0367], null, [0, 16.0]]
  note: medium, asymmetric values, prime rows
- operator: "WeightQuantBatchMatmul"
  case_id: 16
  input_shape: [[512, 768], [768, 14336], [1, 14336], [1, 14336], null]
  dtype: [float16, int8, float16, float16, null]
  attrs: {}
  value_range: [[-0.608, 1.39], [-128, 56], [0.0003725, 0.00149], [-8, 1], null]
  note: medium, ordinary values, aligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 17
  input_shape: [[4, 15584], [15584, 1103], [1103], null, [1103]]
  dtype: [bfloat16, int8, bfloat16, null, float32]
  attrs: {}
  value_range: [[-0.578, 0.422], [-128, 93], [0.00019175, 0.000767], null, [0, 4.0]]
  note: medium, ordinary values, unaligned rows
- operator: "WeightQuantBatchMatmul"
  case_id: 18
  input_shape: [[512, 16381], [16381, 928], [928], [928], [928]]
  dtype: [float16, int8, float16, float16, float16]
  attrs: {}
  value_range: [[-0.577, 0.423], [-93, 127], [0.0007475, 0.00299], [-1, 8], [-16.0, 0]]
  note: medium, ordinary values, prime rows
- operator: "WeightQuantBatchMatmul"
  case_id: 19
  input_shape: [[1, 16381], [16381, 2015], [2015], [2015], [2015]]
  dtype: [bfloat16, int8, bfloat16, bfloat16, float32]
  attrs: {}
  value_range: [[-0.0005, 0.0005], [-128, 127], [4.625e-05, 0.000185], [-8, 8], [0, 0.000125]]
  note: large, small values, prime rows
- operator: "WeightQuantBatchMatmul"
  case_id: 20
  input_shape: [[130, 10496], [10496, 7680], [1], null, [7680]]
  dtype: [float16, int8, float16, null, float16]
  attrs: {}
  value_range: [[-1.17, 0.825], [-89, 127], [0.0004625, 0.00185], null, [-16.0, 0]]
  note: large, ordinary values, aligned rows
