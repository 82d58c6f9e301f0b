# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 364e12a6
cases:
- operator: "RmsNorm"
  case_id: 1
  input_shape: [[4, 17, 24, 39, 27], [27]]
  dtype: [float32, float32]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-3.0, 3.0], [0.5, 1.5]]
  note: small, ordinary values, unaligned rows
- operator: "RmsNorm"
  case_id: 2
  input_shape: [[21760, 17, 5], [5]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 0.001}
  value_range: [[-1.0, 1.0], [-2, 2]]
  note: small, ordinary values, prime rows
- operator: "RmsNorm"
  case_id: 3
  input_shape: [[16, 8, 265, 59], [59]]
  dtype: [float16, float16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-2.0, 2.0], [-2, 2]]
  note: small, ordinary values, prime rows
- operator: "RmsNorm"
  case_id: 4
  input_shape: [[7231, 331], [331]]
  dtype: [float32, float32]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-3.0, 3.0], [0.5, 1.5]]
  note: small, ordinary values, prime rows
- operator: "RmsNorm"
  case_id: 5
  input_shape: [[11, 2848, 83], [83]]
  dtype: [float16, float16]
  attrs: {epsilon: 1.0e-12}
  value_range: [[-1.0, 1.0], [-2, 2]]
  note: small, ordinary values, prime rows
- operator: "RmsNorm"
  case_id: 6
  input_shape: [[1578407], [1578407]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-0.01, 0.01], [0.5, 1.5]]
  note: small, small values, prime rows
- operator: "RmsNorm"
  case_id: 7
  input_shape: [[76697, 37], [37]]
  dtype: [float32, float32]
  attrs: {epsilon: 1.0e-08}
  value_range: [[-10.0, 10.0], [-2, 2]]
  note: small, wide values, prime rows
- operator: "RmsNorm"
  case_id: 8
  input_shape: [[28, 10, 4096], [4096]]
  dtype: [float16, float16]
  attrs: {epsilon: 1.0e-12}
  value_range: [[-65504.0, 65504.0], [0.5, 1.5]]
  note: small, boundary values, aligned rows
- operator: "RmsNorm"
  case_id: 9
  input_shape: [[1182, 1024], [1024]]
  dtype: [float16, float16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-.inf, .inf], [0.5, 1.5]]
  note: small, infinite values, aligned rows
- operator: "RmsNorm"
  case_id: 10
  input_shape: [[90, 183, 85], [85]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-2, 2], [.nan, .nan]]
  note: small, nan values, unaligned rows
- operator: "RmsNorm"
  case_id: 11
  input_shape: [[37649, 41], [41]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[0, 0], [-2, 2]]
  note: small, zero values, prime rows
- operator: "RmsNorm"
  case_id: 12
  input_shape: [[765, 5120], [5120]]
  dtype: [float16, float16]
  attrs: {epsilon: 0.001}
  value_range: [[-5.0, 2.0], [0.5, 1.5]]
  note: medium, asymmetric values, aligned rows
- operator: "RmsNorm"
  case_id: 13
  input_shape: [[2097143], [2097143]]
  dtype: [float32, float32]
  attrs: {epsilon: 1.0e-08}
  value_range: [[-3.0, -0.5], [-2, 2]]
  note: medium, asymmetric values, prime rows
- operator: "RmsNorm"
  case_id: 14
  input_shape: [[26, 32, 8192], [8192]]
  dtype: [float16, float16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[0.25, 4.0], [0.5, 1.5]]
  note: medium, asymmetric values, aligned rows
- operator: "RmsNorm"
  case_id: 15
  input_shape: [[39, 2, 50, 2048], [2048]]
  dtype: [float32, float32]
  attrs: {epsilon: 1.0e-12}
  value_range: [[-3.0, 3.0], [-2, 2]]
  note: medium, ordinary values, aligned rows
- operator: "RmsNorm"
  case_id: 16
  input_shape: [[2098, 6, 768], [768]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-08}
  value_range: [[-30.0, 30.0], [0.5, 1.5]]
  note: medium, wide values, aligned rows
- operator: "RmsNorm"
  case_id: 17
  input_shape: [[12, 178, 7, 19, 51], [51]]
  dtype: [float32, float32]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-100.0, 100.0], [-2, 2]]
  note: medium, wide values, unaligned rows
- operator: "RmsNorm"
  case_id: 18
  input_shape: [[17499, 7, 157], [157]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-1.0, 1.0], [-2, 2]]
  note: medium, ordinary values, prime rows
- operator: "RmsNorm"
  case_id: 19
  input_shape: [[17, 17, 1425, 53], [53]]
  dtype: [float16, float16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-2.0, 2.0], [0.5, 1.5]]
  note: large, ordinary values, prime rows
- operator: "RmsNorm"
  case_id: 20
  input_shape: [[4112, 31, 491], [491]]
  dtype: [bfloat16, bfloat16]
  attrs: {epsilon: 0.001}
  value_range: [[-0.001, 0.001], [-2, 2]]
  note: large, small values, prime rows
