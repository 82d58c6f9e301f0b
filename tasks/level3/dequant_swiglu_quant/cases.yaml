# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 3abf023c
cases:
- operator: "DequantSwigluQuant"
  case_id: 1
  input_shape: [[593, 2062], [1, 2062], [593], [1, 1031]]
  dtype: [int32, float32, float32, float32]
  attrs: {activate_left: true}
  value_range: [[-100, 100], [-0.16, 0.16], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 2
  input_shape: [[656, 1982], null, null, null]
  dtype: [float16, null, null, null]
  attrs: {activate_left: false}
  value_range: [[-1.0, 1.0], null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 3
  input_shape: [[402, 4078], [1, 4078], [402], null]
  dtype: [int32, float32, float32, null]
  attrs: {activate_left: false}
  value_range: [[-100, 100], [0.01, 0.04], [0.125, 1], null]
  note: small, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 4
  input_shape: [[187, 12286], null, null, [1, 6143]]
  dtype: [bfloat16, null, null, float32]
  attrs: {activate_left: true}
  value_range: [[-3.0, 3.0], null, null, [0.5, 2]]
  note: small, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 5
  input_shape: [[13246, 194], null, null, null]
  dtype: [bfloat16, null, null, null]
  attrs: {activate_left: false}
  value_range: [[-2.0, 2.0], null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 6
  input_shape: [[152, 12288], [1, 12288], [152], [1, 6144]]
  dtype: [int32, float32, float32, float32]
  attrs: {activate_left: true}
  value_range: [[-3, 3], [-1.3, 1.3], [0.125, 1], [0.5, 2]]
  note: small, small values, aligned rows
- operator: "DequantSwigluQuant"
  case_id: 7
  input_shape: [[392, 8190], [1, 8190], [392], null]
  dtype: [int32, float32, float32, null]
  attrs: {activate_left: true}
  value_range: [[-3, 3], [1.325, 5.3], [-1, 1], null]
  note: small, small values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 8
  input_shape: [[505, 4096], null, null, [1, 2048]]
  dtype: [float16, null, null, float32]
  attrs: {activate_left: false}
  value_range: [[0.25, 4.0], null, null, [-1, 1]]
  note: small, asymmetric values, aligned rows
- operator: "DequantSwigluQuant"
  case_id: 9
  input_shape: [[7084, 386], null, null, null]
  dtype: [float16, null, null, null]
  attrs: {activate_left: false}
  value_range: [[-3.0, -0.5], null, null, null]
  note: small, asymmetric values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 10
  input_shape: [[7878, 136], null, null, [1, 68]]
  dtype: [bfloat16, null, null, float32]
  attrs: {activate_left: true}
  value_range: [[-1.0e+18, 1.0e+18], null, null, [0.5, 2]]
  note: small, boundary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 11
  input_shape: [[370, 4094], [1, 4094], [370], [1, 2047]]
  dtype: [int32, float32, float32, float32]
  attrs: {activate_left: true}
  value_range: [[0, 0], [1.0, 4.0], [-1, 1], [-1, 1]]
  note: small, zero values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 12
  input_shape: [[289, 12288], [1, 12288], [289], null]
  dtype: [int32, float32, float32, null]
  attrs: {activate_left: false}
  value_range: [[-100, 100], [-0.16, 0.16], [0.125, 1], null]
  note: medium, ordinary values, aligned rows
- operator: "DequantSwigluQuant"
  case_id: 13
  input_shape: [[4381, 1024], null, null, null]
  dtype: [float16, null, null, null]
  attrs: {activate_left: false}
  value_range: [[-30.0, 30.0], null, null, null]
  note: medium, wide values, aligned rows
- operator: "DequantSwigluQuant"
  case_id: 14
  input_shape: [[408, 16382], null, null, [1, 8191]]
  dtype: [bfloat16, null, null, float32]
  attrs: {activate_left: true}
  value_range: [[-2.0, 2.0], null, null, [0.5, 2]]
  note: medium, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 15
  input_shape: [[13128, 640], [1, 640], [13128], [1, 320]]
  dtype: [int32, float32, float32, float32]
  attrs: {activate_left: true}
  value_range: [[-30000, 30000], [0.0001325, 0.00053], [0.125, 1], [-1, 1]]
  note: medium, wide values, aligned rows
- operator: "DequantSwigluQuant"
  case_id: 16
  input_shape: [[8006, 1280], [1, 1280], [8006], null]
  dtype: [int32, float32, float32, null]
  attrs: {activate_left: false}
  value_range: [[-30000, 30000], [-0.00013, 0.00013], [-1, 1], null]
  note: medium, wide values, aligned rows
- operator: "DequantSwigluQuant"
  case_id: 17
  input_shape: [[3185, 4078], [1, 4078], [3185], [1, 2039]]
  dtype: [int32, float32, float32, float32]
  attrs: {activate_left: false}
  value_range: [[-20, 1000], [-0.004, 0.004], [0.125, 1], [0.5, 2]]
  note: medium, asymmetric values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 18
  input_shape: [[1217, 16382], null, null, null]
  dtype: [bfloat16, null, null, null]
  attrs: {activate_left: true}
  value_range: [[-3.0, 3.0], null, null, null]
  note: medium, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 19
  input_shape: [[65536, 674], null, null, [1, 337]]
  dtype: [float16, null, null, float32]
  attrs: {activate_left: false}
  value_range: [[-1.0, 1.0], null, null, [-1, 1]]
  note: large, ordinary values, unaligned rows
- operator: "DequantSwigluQuant"
  case_id: 20
  input_shape: [[14987, 8186], [1, 8186], [14987], null]
  dtype: [int32, float32, float32, null]
  attrs: {activate_left: true}
  value_range: [[-100, 100], [0.01, 0.04], [-1, 1], null]
  note: large, ordinary values, unaligned rows
