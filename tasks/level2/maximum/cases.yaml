# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 19ab23fb
cases:
- operator: "Maximum"
  case_id: 1
  input_shape: [[11, 19, 15, 275], [11, 19, 15, 275]]
  dtype: [bfloat16, bfloat16]
  attrs: {}
  value_range: [[-3.0, 3.0], [-3.0, 3.0]]
  note: small, ordinary values, unaligned rows
- operator: "Maximum"
  case_id: 2
  input_shape: [[48, 145, 206], [48, 145, 206]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-3074457345618258602, 3074457345618258602], [-3074457345618258602, 3074457345618258602]]
  note: small, ordinary values, unaligned rows
- operator: "Maximum"
  case_id: 3
  input_shape: [[1633223], [1633223]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-715827882, 715827882], [-715827882, 715827882]]
  note: small, ordinary values, prime rows
- operator: "Maximum"
  case_id: 4
  input_shape: [[91, 77, 256], [91, 77, 1]]
  dtype: [float16, float16]
  attrs: {}
  value_range: [[-1.0, 1.0], [-1.0, 1.0]]
  note: small, ordinary values, aligned rows
- operator: "Maximum"
  case_id: 5
  input_shape: [[18828, 71], [71]]
  dtype: [float32, float32]
  attrs: {}
  value_range: [[-0.01, 0.01], [-0.01, 0.01]]
  note: small, small values, prime rows
- operator: "Maximum"
  case_id: 6
  input_shape: [[3, 19, 2, 18, 512], [1, 1, 1, 18, 1]]
  dtype: [int8, int8]
  attrs: {}
  value_range: [[-128, 127], [-128, 127]]
  note: small, wide values, aligned rows
- operator: "Maximum"
  case_id: 7
  input_shape: [[1, 5, 88, 153], [18, 5, 88, 1]]
  dtype: [int8, int8]
  attrs: {}
  value_range: [[-128, 127], [-128, 127]]
  note: small, wide values, unaligned rows
- operator: "Maximum"
  case_id: 8
  input_shape: [[40, 13568], [1]]
  dtype: [float32, float32]
  attrs: {}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38], [-1.7000000000000002e+38, 1.7000000000000002e+38]]
  note: small, boundary values, aligned rows
- operator: "Maximum"
  case_id: 9
  input_shape: [[21, 15, 6, 7, 47], [21, 15, 6, 7, 47]]
  dtype: [bfloat16, bfloat16]
  attrs: {}
  value_range: [[-1, 1], [-.inf, .inf]]
  note: small, infinite values, prime rows
- operator: "Maximum"
  case_id: 10
  input_shape: [[3615, 207], [3615, 207]]
  dtype: [float16, float16]
  attrs: {}
  value_range: [[.nan, .nan], [-1, 1]]
  note: small, nan values, unaligned rows
- operator: "Maximum"
  case_id: 11
  input_shape: [[3, 200, 4, 87, 3], [3, 200, 4, 87, 3]]
  dtype: [bfloat16, bfloat16]
  attrs: {}
  value_range: [[-100, 100], [0, 0]]
  note: small, zero values, prime rows
- operator: "Maximum"
  case_id: 12
  input_shape: [[48, 509], [91, 48, 509]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-3074457345618258602, 3074457345618258602], [-3074457345618258602, 3074457345618258602]]
  note: medium, ordinary values, prime rows
- operator: "Maximum"
  case_id: 13
  input_shape: [[3196681], [3196681]]
  dtype: [float16, float16]
  attrs: {}
  value_range: [[-1000.0, 1000.0], [-1000.0, 1000.0]]
  note: medium, wide values, prime rows
- operator: "Maximum"
  case_id: 14
  input_shape: [[6069, 743], [6069, 1]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-20, 1000], [-20, 1000]]
  note: medium, asymmetric values, prime rows
- operator: "Maximum"
  case_id: 15
  input_shape: [[1, 23, 122, 57], [39, 23, 122, 1]]
  dtype: [bfloat16, bfloat16]
  attrs: {}
  value_range: [[-1.0, 8.0], [-1.0, 8.0]]
  note: medium, asymmetric values, unaligned rows
- operator: "Maximum"
  case_id: 16
  input_shape: [[118, 25, 15, 22, 8], [1, 1, 1, 1, 8]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-715827882, 715827882], [-715827882, 715827882]]
  note: medium, ordinary values, unaligned rows
- operator: "Maximum"
  case_id: 17
  input_shape: [[112, 9, 72, 128], [1]]
  dtype: [float32, float32]
  attrs: {}
  value_range: [[-5.0, 2.0], [-3.0999999999999996, 0.30000000000000004]]
  note: medium, asymmetric values, aligned rows
- operator: "Maximum"
  case_id: 18
  input_shape: [[103, 261, 512], [103, 261, 512]]
  dtype: [int8, int8]
  attrs: {}
  value_range: [[-100, 100], [-100, 100]]
  note: medium, ordinary values, aligned rows
- operator: "Maximum"
  case_id: 19
  input_shape: [[887, 37056], [37056]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-3074457345618258602, 3074457345618258602], [-3074457345618258602, 3074457345618258602]]
  note: large, ordinary values, aligned rows
- operator: "Maximum"
  case_id: 20
  input_shape: [[85771159], [85771159]]
  dtype: [float16, float16]
  attrs: {}
  value_range: [[-0.01, 0.01], [-0.01, 0.01]]
  note: large, small values, prime rows
