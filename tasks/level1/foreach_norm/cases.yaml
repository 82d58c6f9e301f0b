# Generated from rules.yaml by `cairn tasks cases --write`. Checksum ef2bc309
cases:
- operator: "ForeachNorm"
  case_id: 1
  input_shape: [[[3, 624, 3, 199], [4, 113], [307], [37, 455, 8], [152, 557, 7], [12, 10, 19], [78, 17], [1]]]
  dtype: [float32]
  attrs: {scalar: 2.0}
  value_range: [[[-2.0, 2.0], [-3.0, 3.0], [-3.0, 3.0], [-3.0, 3.0], [-2.0, 2.0], [-2.0, 2.0], [-1.0, 1.0], [-2.0, 2.0]]]
  note: small, ordinary values, prime rows
- operator: "ForeachNorm"
  case_id: 2
  input_shape: [[[370, 5243], [13], [9]]]
  dtype: [bfloat16]
  attrs: {scalar: 2.0}
  value_range: [[[-1.0, 1.0], [-1.0, 1.0], [-2.0, 2.0]]]
  note: small, ordinary values, unaligned rows
- operator: "ForeachNorm"
  case_id: 3
  input_shape: [[[4, 24, 3, 77, 97], [20, 223, 13], [8, 86, 134], [3]]]
  dtype: [float16]
  attrs: {scalar: -1.0}
  value_range: [[[-40000.0, -20000.0], [-40000.0, -20000.0], [10000.0, 60000.0], [10000.0, 60000.0]]]
  note: small, ordinary values, prime rows
- operator: "ForeachNorm"
  case_id: 4
  input_shape: [[[61, 69, 640], [128], [4, 256], [128], [8]]]
  dtype: [float32]
  attrs: {scalar: 0.5}
  value_range: [[[-3.0, 3.0], [-2.0, 2.0], [-1.0, 1.0], [-2.0, 2.0], [-3.0, 3.0]]]
  note: small, ordinary values, aligned rows
- operator: "ForeachNorm"
  case_id: 5
  input_shape: [[[768], [10854, 256], [2]]]
  dtype: [bfloat16]
  attrs: {scalar: 4.0}
  value_range: [[[-3.0, 3.0], [-2.0, 2.0], [-3.0, 3.0]]]
  note: small, ordinary values, aligned rows
- operator: "ForeachNorm"
  case_id: 6
  input_shape: [[[289, 417, 14], [4]]]
  dtype: [float16]
  attrs: {scalar: 3.0}
  value_range: [[[-5.0, 2.0], [-5.0, 2.0]]]
  note: small, asymmetric values, unaligned rows
- operator: "ForeachNorm"
  case_id: 7
  input_shape: [[[2048], [474, 9, 512], [5]]]
  dtype: [float16]
  attrs: {scalar: 2.0}
  value_range: [[[-1.0, 8.0], [-3.0, -0.5], [-5.0, 2.0]]]
  note: small, asymmetric values, aligned rows
- operator: "ForeachNorm"
  case_id: 8
  input_shape: [[[35, 727], [490, 1409], [11], [676, 5], [41, 11], [59, 149], [1482, 6, 37], [6]]]
  dtype: [bfloat16]
  attrs: {scalar: .inf}
  value_range: [[[-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38]]]
  note: small, boundary values, prime rows
- operator: "ForeachNorm"
  case_id: 9
  input_shape: [[[25, 31, 8, 5, 37], [4, 6, 11], [13, 113], [7]]]
  dtype: [float32]
  attrs: {scalar: 2.0}
  value_range: [[[-.inf, .inf], [-1, 8], [-1, 8], [-3, 3]]]
  note: small, infinite values, prime rows
- operator: "ForeachNorm"
  case_id: 10
  input_shape: [[[646, 69, 4, 7], [23], [4, 1027, 12], [5], [9]]]
  dtype: [bfloat16]
  attrs: {scalar: .inf}
  value_range: [[[.nan, .nan], [-3, 3], [-3, 3], [-1, 8], [-1, 8]]]
  note: small, nan values, prime rows
- operator: "ForeachNorm"
  case_id: 11
  input_shape: [[[1458997]]]
  dtype: [float32]
  attrs: {scalar: 3.0}
  value_range: [[[0, 0]]]
  note: small, zero values, prime rows
- operator: "ForeachNorm"
  case_id: 12
  input_shape: [[[57, 9, 40, 151], [7]]]
  dtype: [float16]
  attrs: {scalar: 2.5}
  value_range: [[[-100.0, 100.0], [-100.0, 100.0]]]
  note: medium, wide values, prime rows
- operator: "ForeachNorm"
  case_id: 13
  input_shape: [[[2, 25, 36, 21, 128], [6, 14, 128], [4]]]
  dtype: [float32]
  attrs: {scalar: .inf}
  value_range: [[[-0.01, 0.01], [-0.1, 0.1], [-0.01, 0.01]]]
  note: medium, small values, aligned rows
- operator: "ForeachNorm"
  case_id: 14
  input_shape: [[[63534, 67], [922781], [6]]]
  dtype: [bfloat16]
  attrs: {scalar: 1.0}
  value_range: [[[-1000.0, 1000.0], [-10.0, 10.0], [-10.0, 10.0]]]
  note: medium, wide values, prime rows
- operator: "ForeachNorm"
  case_id: 15
  input_shape: [[[6, 3504, 256], [152, 6144], [15, 27, 256], [1]]]
  dtype: [float16]
  attrs: {scalar: 1.0}
  value_range: [[[-0.011, 0.011], [-0.064, 0.064], [-0.58, 0.58], [-1.0, 1.0]]]
  note: medium, ordinary values, aligned rows
- operator: "ForeachNorm"
  case_id: 16
  input_shape: [[[18, 91, 44, 5, 26], [2]]]
  dtype: [bfloat16]
  attrs: {scalar: 1.5}
  value_range: [[[-2.0, 2.0], [-2.0, 2.0]]]
  note: medium, ordinary values, unaligned rows
- operator: "ForeachNorm"
  case_id: 17
  input_shape: [[[4597], [87, 3202, 37], [8]]]
  dtype: [float32]
  attrs: {scalar: .inf}
  value_range: [[[-1.0, 8.0], [-3.0, -0.5], [0.25, 4.0]]]
  note: medium, asymmetric values, prime rows
- operator: "ForeachNorm"
  case_id: 18
  input_shape: [[[100, 245, 33, 18], [809], [53], [45, 2, 821], [3]]]
  dtype: [float16]
  attrs: {scalar: 4.0}
  value_range: [[[-3.0, 3.0], [-1.0, 1.0], [-3.0, 3.0], [-1.0, 1.0], [-1.0, 1.0]]]
  note: medium, ordinary values, unaligned rows
- operator: "ForeachNorm"
  case_id: 19
  input_shape: [[[30, 67200], [15699, 256], [21, 256], [566, 17408], [21120], [2944], [4608], [5]]]
  dtype: [float32]
  attrs: {scalar: 1.0}
  value_range: [[[-0.1, 0.1], [-0.001, 0.001], [-0.01, 0.01], [-0.001, 0.001], [-0.01, 0.01], [-0.1, 0.1], [-0.001, 0.001], [-0.1, 0.1]]]
  note: large, small values, aligned rows
- operator: "ForeachNorm"
  case_id: 20
  input_shape: [[[416, 8515, 13], [11], [531, 18, 7], [227], [37], [441, 6521], [3, 185, 47], [3]]]
  dtype: [bfloat16]
  attrs: {scalar: 2.5}
  value_range: [[[-100.0, 100.0], [-100.0, 100.0], [-1000.0, 1000.0], [-30.0, 30.0], [-10.0, 10.0], [-30.0, 30.0], [-10.0, 10.0], [-10.0, 10.0]]]
  note: large, wide values, prime rows
