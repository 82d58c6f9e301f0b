# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 068d8630
cases:
- operator: "QuantMatmul"
  case_id: 1
  input_shape: [[2, 1, 2, 28, 2560], [2, 1, 2560, 256], [256], [256], [28], [256]]
  dtype: [int8, int8, bfloat16, float32, float32, int32]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-128, 127], [-128, 127], [4.55e-07, 3.64e-06], [-1.0, 1.0], [0.25, 1], [-274809, 274809]]
  note: small, ordinary values, aligned rows
- operator: "QuantMatmul"
  case_id: 2
  input_shape: [[3, 736], [736, 2576], [2576], null, null, [2576]]
  dtype: [int8, int8, float32, null, null, float16]
  attrs: {output_dtype: null}
  value_range: [[-128, 127], [-128, 127], [3.4e-06, 2.72e-05], null, null, [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "QuantMatmul"
  case_id: 3
  input_shape: [[37, 608], [608, 3742], [3742], null, null, null]
  dtype: [int8, int8, float32, null, null, null]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-128, 127], [-128, 127], [9.35e-07, 7.48e-06], null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "QuantMatmul"
  case_id: 4
  input_shape: [[1067, 512], [512, 1536], [1], [1], [1067], [1536]]
  dtype: [int8, int8, float32, float32, float32, float32]
  attrs: {output_dtype: "float16"}
  value_range: [[-128, 127], [-128, 127], [0.000407, 0.00326], [-100.0, 100.0], [0.0025, 0.01], [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "QuantMatmul"
  case_id: 5
  input_shape: [[1, 1, 14176], [2, 14176, 80], [1], null, [1], [80]]
  dtype: [int8, int8, float32, null, float32, int32]
  attrs: {output_dtype: "float16"}
  value_range: [[-3, 3], [-3, 3], [0.00035, 0.0028], null, [0.0025, 0.01], [-357, 357]]
  note: small, small values, unaligned rows
- operator: "QuantMatmul"
  case_id: 6
  input_shape: [[4, 168, 238], [4, 238, 1201], [1201], null, null, null]
  dtype: [int8, int8, float32, null, null, null]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-128, 127], [-128, 127], [0.00299, 0.0239], null, null, null]
  note: small, wide values, unaligned rows
- operator: "QuantMatmul"
  case_id: 7
  input_shape: [[3, 1137, 512], [512, 256], [256], null, [1137], null]
  dtype: [int8, int8, float32, null, float32, null]
  attrs: {output_dtype: "float16"}
  value_range: [[0, 127], [-128, 110], [3.58e-07, 2.86e-06], null, [0.25, 1], null]
  note: small, asymmetric values, aligned rows
- operator: "QuantMatmul"
  case_id: 8
  input_shape: [[695, 1376], [1376, 80], [80], [80], null, [80]]
  dtype: [int8, int8, bfloat16, float32, null, int32]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-128, 127], [-128, 127], [2.63e+31, 2.1e+32], [-1.0, 1.0], null, [-201350, 201350]]
  note: small, boundary values, unaligned rows
- operator: "QuantMatmul"
  case_id: 9
  input_shape: [[16, 4608], [4608, 256], [256], null, null, [256]]
  dtype: [int8, int8, float32, null, null, float16]
  attrs: {output_dtype: "float16"}
  value_range: [[-128, 127], [-128, 127], [1.35e-06, 1.08e-05], null, null, [-.inf, .inf]]
  note: small, infinite values, aligned rows
- operator: "QuantMatmul"
  case_id: 10
  input_shape: [[2, 1, 47, 2911], [3, 2911, 112], [112], null, [47], [112]]
  dtype: [int8, int8, float32, null, float32, float32]
  attrs: {output_dtype: null}
  value_range: [[-128, 127], [-128, 127], [4.26e-05, 0.000341], null, [0.0025, 0.01], [.nan, .nan]]
  note: small, nan values, unaligned rows
- operator: "QuantMatmul"
  case_id: 11
  input_shape: [[2, 1, 2, 310, 512], [2, 1, 512, 256], [256], [256], null, [256]]
  dtype: [int8, int8, float32, float32, null, float16]
  attrs: {output_dtype: null}
  value_range: [[0, 0], [-128, 127], [4.07e-06, 3.26e-05], [-1.0, 1.0], null, [-1, 1]]
  note: small, zero values, aligned rows
- operator: "QuantMatmul"
  case_id: 12
  input_shape: [[3, 250, 277], [277, 2953], [1], null, [250], [2953]]
  dtype: [int8, int8, bfloat16, null, float32, float32]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-128, 127], [-128, 127], [5.54e-06, 4.43e-05], null, [0.25, 1], [-1, 1]]
  note: medium, ordinary values, prime rows
- operator: "QuantMatmul"
  case_id: 13
  input_shape: [[3486, 177], [177, 1168], [1168], [1168], null, [1168]]
  dtype: [int8, int8, float32, float32, null, int32]
  attrs: {output_dtype: "float16"}
  value_range: [[-128, 127], [-128, 127], [0.000174, 0.00139], [-1.0, 1.0], null, [-72136, 72136]]
  note: medium, wide values, unaligned rows
- operator: "QuantMatmul"
  case_id: 14
  input_shape: [[4, 1, 7104], [4, 7104, 211], [1], null, [1], null]
  dtype: [int8, int8, float32, null, float32, null]
  attrs: {output_dtype: "float16"}
  value_range: [[-128, 127], [-128, 127], [2.72e-07, 2.18e-06], null, [0.25, 1], null]
  note: medium, ordinary values, unaligned rows
- operator: "QuantMatmul"
  case_id: 15
  input_shape: [[1601, 4096], [4096, 256], [256], null, null, [256]]
  dtype: [int8, int8, float32, null, null, bfloat16]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[0, 127], [-128, 110], [5.0e-08, 4.0e-07], null, null, [-1, 1]]
  note: medium, asymmetric values, aligned rows
- operator: "QuantMatmul"
  case_id: 16
  input_shape: [[618, 14327], [14327, 112], [112], [112], [618], [112]]
  dtype: [int8, int8, float32, float32, float32, int32]
  attrs: {output_dtype: null}
  value_range: [[0, 127], [-128, 110], [5.89e-06, 4.71e-05], [-100.0, 100.0], [0.0025, 0.01], [-8489373, 8489373]]
  note: medium, asymmetric values, prime rows
- operator: "QuantMatmul"
  case_id: 17
  input_shape: [[1017, 11121], [11121, 48], [48], null, [1017], null]
  dtype: [int8, int8, bfloat16, null, float32, null]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-128, 127], [-128, 127], [2.18e-05, 0.000174], null, [0.0025, 0.01], null]
  note: medium, ordinary values, unaligned rows
- operator: "QuantMatmul"
  case_id: 18
  input_shape: [[1646, 7296], [7296, 491], [491], null, null, [491]]
  dtype: [int8, int8, float32, null, null, float32]
  attrs: {output_dtype: "bfloat16"}
  value_range: [[-3, 3], [-3, 3], [4.87e-06, 3.9e-05], null, null, [-0.01, 0.01]]
  note: medium, small values, unaligned rows
- operator: "QuantMatmul"
  case_id: 19
  input_shape: [[1, 16, 14176], [2, 14176, 1409], [1], null, null, [1409]]
  dtype: [int8, int8, float32, null, null, float32]
  attrs: {output_dtype: "float16"}
  value_range: [[-128, 127], [-128, 127], [7.71e-07, 6.17e-06], null, null, [-1, 1]]
  note: large, ordinary values, unaligned rows
- operator: "QuantMatmul"
  case_id: 20
  input_shape: [[2, 1, 278, 8419], [3, 8419, 1424], [1424], [1424], [278], null]
  dtype: [int8, int8, float32, float32, float32, null]
  attrs: {output_dtype: "float16"}
  value_range: [[-128, 127], [-128, 127], [2.5e-05, 0.0002], [-1.0, 1.0], [0.25, 1], null]
  note: large, wide values, prime rows
