# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 33c4d169
cases:
- operator: "ForeachAddcdivScalar"
  case_id: 1
  input_shape: [[[2, 7, 19, 8, 256], [1, 6, 256], [15, 256], [15, 256], [256]], [[2, 7, 19, 8, 256], [1, 6, 256], [15, 256], [15, 256], [256]], [[2, 7, 19, 8, 256], [1, 6, 256], [15, 256], [15, 256], [256]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.5}
  value_range: [[[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0]], [[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0]], [[-2, -1], [1, 3], [-2, -1], [-2, -1], [1, 3]]]
  note: small, ordinary values, aligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 2
  input_shape: [[[75109], [577946]], [[75109], [577946]], [[75109], [577946]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 2.0}
  value_range: [[[9.0, 18.0], [-18.0, -9.0]], [[-3.0, 3.0], [-3.0, 3.0]], [[1, 3], [-2, -1]]]
  note: small, ordinary values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 3
  input_shape: [[[505, 37], [1214, 373], [280, 39, 23], [41]], [[505, 37], [1214, 373], [280, 39, 23], [41]], [[505, 37], [1214, 373], [280, 39, 23], [41]]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 1.0}
  value_range: [[[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0]], [[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0]], [[-2, -1], [-2, -1], [1, 3], [1, 3]]]
  note: small, ordinary values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 4
  input_shape: [[[1037, 12, 89]], [[1037, 12, 89]], [[1037, 12, 89]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: -1.0}
  value_range: [[[-6.0, -3.0]], [[-1.0, 1.0]], [[1, 3]]]
  note: small, ordinary values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 5
  input_shape: [[[2, 120, 13, 256], [3, 256]], [[2, 120, 13, 256], [3, 256]], [[2, 120, 13, 256], [3, 256]]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 0.7}
  value_range: [[[-6000.0, -3000.0], [3000.0, 6000.0]], [[-1000.0, 1000.0], [-1000.0, 1000.0]], [[1, 3], [1, 3]]]
  note: small, wide values, aligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 6
  input_shape: [[[48, 256], [65, 10, 256], [256], [4, 7, 256], [35, 82, 256], [3, 256], [2, 3, 256], [126, 256]], [[48, 256], [65, 10, 256], [256], [4, 7, 256], [35, 82, 256], [3, 256], [2, 3, 256], [126, 256]], [[48, 256], [65, 10, 256], [256], [4, 7, 256], [35, 82, 256], [3, 256], [2, 3, 256], [126, 256]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.0}
  value_range: [[[90.0, 180.0], [90.0, 180.0], [90.0, 180.0], [90.0, 180.0], [90.0, 180.0], [-180.0, -90.0], [90.0, 180.0], [90.0, 180.0]], [[-30.0, 30.0], [-30.0, 30.0], [-30.0, 30.0], [-30.0, 30.0], [-30.0, 30.0], [-30.0, 30.0], [-30.0, 30.0], [-30.0, 30.0]], [[-2, -1], [-2, -1], [1, 3], [-2, -1], [-2, -1], [-2, -1], [1, 3], [1, 3]]]
  note: small, wide values, aligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 7
  input_shape: [[[1786], [67], [10743, 77]], [[1786], [67], [10743, 77]], [[1786], [67], [10743, 77]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: -1.3}
  value_range: [[[-8.0, 8.0], [-8.0, 8.0], [-8.0, 8.0]], [[-1.0, 8.0], [-1.0, 8.0], [-1.0, 8.0]], [[-2, -1], [1, 3], [-2, -1]]]
  note: small, asymmetric values, unaligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 8
  input_shape: [[[15, 39, 19, 5], [1044, 47], [6, 729, 6], [3163], [7, 1553], [16, 1338, 11], [12], [1627]], [[15, 39, 19, 5], [1044, 47], [6, 729, 6], [3163], [7, 1553], [16, 1338, 11], [12], [1627]], [[15, 39, 19, 5], [1044, 47], [6, 729, 6], [3163], [7, 1553], [16, 1338, 11], [12], [1627]]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 1.5}
  value_range: [[[-2.5e+38, -1.3e+38], [-2.5e+38, -1.3e+38], [-2.5e+38, -1.3e+38], [-2.5e+38, -1.3e+38], [-2.5e+38, -1.3e+38], [1.3e+38, 2.5e+38], [-2.5e+38, -1.3e+38], [-2.5e+38, -1.3e+38]], [[-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37], [-4.2e+37, 4.2e+37]], [[1, 3], [-2, -1], [-2, -1], [1, 3], [-2, -1], [1, 3], [-2, -1], [-2, -1]]]
  note: small, boundary values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 9
  input_shape: [[[49, 12, 4, 24, 7], [53], [124], [3, 2, 37]], [[49, 12, 4, 24, 7], [53], [124], [3, 2, 37]], [[49, 12, 4, 24, 7], [53], [124], [3, 2, 37]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 2.0}
  value_range: [[[3.0, 6.0], [-6.0, -3.0], [-6.0, -3.0], [-6.0, -3.0]], [[-.inf, .inf], [-.inf, .inf], [-.inf, .inf], [-.inf, .inf]], [[-2, -1], [1, 3], [1, 3], [-2, -1]]]
  note: small, infinite values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 10
  input_shape: [[[19, 1757, 13]], [[19, 1757, 13]], [[19, 1757, 13]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 0.7}
  value_range: [[[3.0, 6.0]], [[.nan, .nan]], [[1, 3]]]
  note: small, nan values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 11
  input_shape: [[[173], [24, 17, 163], [43, 124, 79]], [[173], [24, 17, 163], [43, 124, 79]], [[173], [24, 17, 163], [43, 124, 79]]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: -1.0}
  value_range: [[[-1, 1], [-1, 1], [-1, 1]], [[0, 0], [0, 0], [0, 0]], [[-2, -1], [1, 3], [1, 3]]]
  note: small, zero values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 12
  input_shape: [[[36, 23159], [14, 53], [337], [169, 2689], [179]], [[36, 23159], [14, 53], [337], [169, 2689], [179]], [[36, 23159], [14, 53], [337], [169, 2689], [179]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.0}
  value_range: [[[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0]], [[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0]], [[1, 3], [-2, -1], [-2, -1], [1, 3], [1, 3]]]
  note: medium, ordinary values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 13
  input_shape: [[[99, 2, 5, 374, 5], [389]], [[99, 2, 5, 374, 5], [389]], [[99, 2, 5, 374, 5], [389]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.0}
  value_range: [[[-0.001, 0.001], [-0.001, 0.001]], [[-0.001, 0.001], [-0.001, 0.001]], [[1, 3], [1, 3]]]
  note: medium, small values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 14
  input_shape: [[[264, 769, 10], [27, 1723, 5]], [[264, 769, 10], [27, 1723, 5]], [[264, 769, 10], [27, 1723, 5]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: -1.3}
  value_range: [[[-18.0, -9.0], [9.0, 18.0]], [[-3.0, 3.0], [-3.0, 3.0]], [[-2, -1], [-2, -1]]]
  note: medium, ordinary values, unaligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 15
  input_shape: [[[33, 5, 55, 256], [18, 38, 256], [11, 256], [256]], [[33, 5, 55, 256], [18, 38, 256], [11, 256], [256]], [[33, 5, 55, 256], [18, 38, 256], [11, 256], [256]]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 1.5}
  value_range: [[[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0]], [[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0]], [[-2, -1], [-2, -1], [-2, -1], [1, 3]]]
  note: medium, ordinary values, aligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 16
  input_shape: [[[3858944], [256]], [[3858944], [256]], [[3858944], [256]]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 0.7}
  value_range: [[[-4.0, 4.0], [-4.0, 4.0]], [[0.25, 4.0], [0.25, 4.0]], [[1, 3], [1, 3]]]
  note: medium, asymmetric values, aligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 17
  input_shape: [[[18, 119, 53, 37], [147, 111]], [[18, 119, 53, 37], [147, 111]], [[18, 119, 53, 37], [147, 111]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 2.0}
  value_range: [[[-0.06, -0.03], [0.03, 0.06]], [[-0.01, 0.01], [-0.01, 0.01]], [[1, 3], [1, 3]]]
  note: medium, small values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 18
  input_shape: [[[41, 3, 31, 4, 256], [256], [123, 10, 256], [12, 15, 256], [83, 256], [256], [9, 256], [39, 140, 256]], [[41, 3, 31, 4, 256], [256], [123, 10, 256], [12, 15, 256], [83, 256], [256], [9, 256], [39, 140, 256]], [[41, 3, 31, 4, 256], [256], [123, 10, 256], [12, 15, 256], [83, 256], [256], [9, 256], [39, 140, 256]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: -1.0}
  value_range: [[[3000.0, 6000.0], [-6000.0, -3000.0], [3000.0, 6000.0], [3000.0, 6000.0], [-6000.0, -3000.0], [3000.0, 6000.0], [3000.0, 6000.0], [3000.0, 6000.0]], [[-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0]], [[-2, -1], [-2, -1], [1, 3], [-2, -1], [1, 3], [-2, -1], [-2, -1], [1, 3]]]
  note: medium, wide values, aligned rows
- operator: "ForeachAddcdivScalar"
  case_id: 19
  input_shape: [[[57, 640, 449]], [[57, 640, 449]], [[57, 640, 449]]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 1.0}
  value_range: [[[6.0, 12.0]], [[-2.0, 2.0]], [[1, 3]]]
  note: large, ordinary values, prime rows
- operator: "ForeachAddcdivScalar"
  case_id: 20
  input_shape: [[[1167, 65], [177, 5753, 42], [61]], [[1167, 65], [177, 5753, 42], [61]], [[1167, 65], [177, 5753, 42], [61]]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.0}
  value_range: [[[-8.0, 8.0], [-8.0, 8.0], [-8.0, 8.0]], [[-1.0, 8.0], [-1.0, 8.0], [-1.0, 8.0]], [[-2, -1], [-2, -1], [1, 3]]]
  note: large, asymmetric values, unaligned rows
