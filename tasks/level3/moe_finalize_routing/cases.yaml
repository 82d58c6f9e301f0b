# Generated from rules.yaml by `cairn tasks cases --write`. Checksum f7030376
cases:
- operator: "MoeFinalizeRouting"
  case_id: 1
  input_shape: [[16, 68, 1361], [544], [34, 1361], [34, 1361], [16, 1361], [34, 16], [34, 16]]
  dtype: [bfloat16, int32, bfloat16, bfloat16, bfloat16, float32, int32]
  attrs: {drop_pad_mode: 3}
  value_range: [[-2, 2], [0, 1087], [-2, 2], [-2, 2], [-2, 2], [0, 0.12], [-1, 16]]
  note: small, ordinary values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 2
  input_shape: [[11864, 128], [11864], [1483, 128], null, [8, 128], [1483, 8], [1483, 8]]
  dtype: [float32, int32, float32, null, float32, float32, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[0, 3], [0, 11863], [0, 3], null, [0, 3], [0, 0.25], [0, 7]]
  note: small, ordinary values, aligned rows
- operator: "MoeFinalizeRouting"
  case_id: 3
  input_shape: [[1293, 1505], [1293], null, null, null, null, null]
  dtype: [float16, int32, null, null, null, null, null]
  attrs: {drop_pad_mode: 2}
  value_range: [[-1, 1], [0, 1292], null, null, null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "MoeFinalizeRouting"
  case_id: 4
  input_shape: [[64, 51, 512], [3204], [534, 512], [534, 512], [64, 512], [534, 6], [534, 6]]
  dtype: [bfloat16, int32, bfloat16, bfloat16, bfloat16, bfloat16, int32]
  attrs: {drop_pad_mode: 1}
  value_range: [[-2, 2], [0, 3263], [-2, 2], [-2, 2], [-2, 2], [0, 0.33], [0, 63]]
  note: small, ordinary values, aligned rows
- operator: "MoeFinalizeRouting"
  case_id: 5
  input_shape: [[2964, 457], [2964], [1482, 457], [1482, 457], [8, 457], [1482, 2], [1482, 2]]
  dtype: [float32, int32, float32, float32, float32, float32, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[-1, 0], [0, 2963], [-1, 0], [-1, 0], [-1, 0], [0, 1.0], [0, 7]]
  note: small, ordinary values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 6
  input_shape: [[64, 74, 293], [4688], [4688, 293], null, null, [4688, 1], null]
  dtype: [float16, int32, float16, null, null, float16, null]
  attrs: {drop_pad_mode: 3}
  value_range: [[-0.1, 0.1], [0, 4735], [-0.1, 0.1], null, null, [0, 1.0], null]
  note: small, small values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 7
  input_shape: [[16, 237, 652], [1892], null, null, null, [473, 4], null]
  dtype: [float16, int32, null, null, null, float16, null]
  attrs: {drop_pad_mode: 1}
  value_range: [[-100, 0], [0, 3791], null, null, null, [0, 0.5], null]
  note: small, wide values, unaligned rows
- operator: "MoeFinalizeRouting"
  case_id: 8
  input_shape: [[3906, 256], [3906], [651, 256], [651, 256], [60, 256], [651, 6], [651, 6]]
  dtype: [float32, int32, float32, float32, float32, float32, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[0, 4.9e+37], [0, 3905], [0, 4.9e+37], [0, 4.9e+37], [0, 4.9e+37], [0, 0.33], [0, 59]]
  note: small, boundary values, aligned rows
- operator: "MoeFinalizeRouting"
  case_id: 9
  input_shape: [[8424, 97], [8424], [4212, 97], null, [60, 97], [4212, 2], [4212, 2]]
  dtype: [bfloat16, int32, bfloat16, null, bfloat16, float32, int32]
  attrs: {drop_pad_mode: 2}
  value_range: [[-.inf, .inf], [0, 8423], [-3, 3], null, [-3, 3], [0, 1.0], [-1, 60]]
  note: small, infinite values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 10
  input_shape: [[2538, 512], [2538], null, null, [64, 512], [2538, 1], [2538, 1]]
  dtype: [float16, int32, null, null, float16, float16, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[.nan, .nan], [0, 2537], null, null, [-3, 3], [0, 1.0], [0, 63]]
  note: small, nan values, aligned rows
- operator: "MoeFinalizeRouting"
  case_id: 11
  input_shape: [[694, 2143], [694], null, null, null, null, null]
  dtype: [float32, int32, null, null, null, null, null]
  attrs: {drop_pad_mode: 0}
  value_range: [[0, 0], [0, 693], null, null, null, null, null]
  note: small, zero values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 12
  input_shape: [[1032, 2304], [1032], [129, 2304], [129, 2304], [8, 2304], [129, 8], [129, 8]]
  dtype: [float16, int32, float16, float16, float16, float32, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[0, 10], [0, 1031], [0, 10], [0, 10], [0, 10], [0, 0.25], [0, 7]]
  note: small, wide values, aligned rows
- operator: "MoeFinalizeRouting"
  case_id: 13
  input_shape: [[16, 42, 3137], [672], [672, 3137], null, [16, 3137], [672, 1], [672, 1]]
  dtype: [bfloat16, int32, bfloat16, null, bfloat16, bfloat16, int32]
  attrs: {drop_pad_mode: 3}
  value_range: [[-3, 3], [0, 671], [-3, 3], null, [-3, 3], [0, 1.0], [0, 15]]
  note: medium, ordinary values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 14
  input_shape: [[14024, 353], [14024], null, null, [60, 353], [7012, 2], [7012, 2]]
  dtype: [float32, int32, null, null, float32, float32, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[-2, 0], [0, 14023], null, null, [-2, 0], [0, 1.0], [0, 59]]
  note: medium, ordinary values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 15
  input_shape: [[1296, 3989], [1296], [324, 3989], [324, 3989], null, [324, 4], null]
  dtype: [bfloat16, int32, bfloat16, bfloat16, null, bfloat16, null]
  attrs: {drop_pad_mode: 2}
  value_range: [[-0.75, 3], [0, 1295], [-0.75, 3], [-0.75, 3], null, [0, 0.5], null]
  note: medium, asymmetric values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 16
  input_shape: [[8, 51, 8191], [325], [325, 8191], [325, 8191], null, null, null]
  dtype: [float16, int32, float16, float16, null, null, null]
  attrs: {drop_pad_mode: 1}
  value_range: [[-0.25, 1], [0, 407], [-0.25, 1], [-0.25, 1], null, null, null]
  note: medium, asymmetric values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 17
  input_shape: [[16, 229, 2816], [2928], [183, 2816], [183, 2816], [16, 2816], [183, 16], [183, 16]]
  dtype: [bfloat16, int32, bfloat16, bfloat16, bfloat16, bfloat16, int32]
  attrs: {drop_pad_mode: 3}
  value_range: [[-0.5, 2], [0, 3663], [-0.5, 2], [-0.5, 2], [-0.5, 2], [0, 0.12], [0, 15]]
  note: medium, asymmetric values, aligned rows
- operator: "MoeFinalizeRouting"
  case_id: 18
  input_shape: [[16, 4695, 163], [37556], [9389, 163], null, [16, 163], [9389, 4], [9389, 4]]
  dtype: [float16, int32, float16, null, float16, float32, int32]
  attrs: {drop_pad_mode: 1}
  value_range: [[-0.01, 0.01], [0, 75119], [-0.01, 0.01], null, [-0.01, 0.01], [0, 0.5], [-1, 16]]
  note: medium, small values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 19
  input_shape: [[96084, 229], [96084], null, null, [64, 229], [16014, 6], [16014, 6]]
  dtype: [float32, int32, null, null, float32, float32, int32]
  attrs: {drop_pad_mode: 0}
  value_range: [[-1000, 0], [0, 96083], null, null, [-1000, 0], [0, 0.33], [0, 63]]
  note: large, wide values, prime rows
- operator: "MoeFinalizeRouting"
  case_id: 20
  input_shape: [[32768, 967], [32768], [32768, 967], [32768, 967], null, null, null]
  dtype: [float32, int32, float32, float32, null, null, null]
  attrs: {drop_pad_mode: 0}
  value_range: [[0, 1], [0, 32767], [0, 1], [0, 1], null, null, null]
  note: large, ordinary values, prime rows
