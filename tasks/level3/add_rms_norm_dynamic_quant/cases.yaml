# Generated from rules.yaml by `cairn tasks cases --write`. Checksum f9684925
cases:
- operator: "AddRmsNormDynamicQuant"
  case_id: 1
  input_shape: [[6, 5, 35, 768], [6, 5, 35, 768], [768]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-3.0, 3.0], [-3.0, 3.0], [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 2
  input_shape: [[4205, 256], [4205, 256], [256]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-2.0, 2.0], [-2.0, 2.0], [-4, 2]]
  note: small, ordinary values, aligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 3
  input_shape: [[94, 21, 691], [94, 21, 691], [691]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 0.001}
  value_range: [[-1.0, 1.0], [-1.0, 1.0], [0.5, 1.5]]
  note: small, ordinary values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 4
  input_shape: [[17801, 89], [17801, 89], [89]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-1.0, 1.0], [-1.0, 1.0], [0.5, 1.5]]
  note: small, ordinary values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 5
  input_shape: [[3, 8, 9, 21, 256], [3, 8, 9, 21, 256], [256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-0.01, 0.01], [-0.01, 0.01], [-4, 2]]
  note: small, small values, aligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 6
  input_shape: [[856, 1572], [856, 1572], [1572]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 0.001}
  value_range: [[-0.001, 0.001], [-0.001, 0.001], [-1, 1]]
  note: small, small values, unaligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 7
  input_shape: [[12508, 71], [12508, 71], [71]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-1.0, 8.0], [-1.0, 8.0], [-4, 2]]
  note: small, asymmetric values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 8
  input_shape: [[307, 3, 607], [307, 3, 607], [607]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-1.0e+16, 1.0e+16], [-1.0e+16, 1.0e+16], [-1, 1]]
  note: small, boundary values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 9
  input_shape: [[26, 16, 1553], [26, 16, 1553], [1553]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-.inf, .inf], [-1, 1], [0.5, 1.5]]
  note: small, infinite values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 10
  input_shape: [[62, 19, 102, 2, 3], [62, 19, 102, 2, 3], [3]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 0.001}
  value_range: [[.nan, .nan], [-1, 1], [-1, 1]]
  note: small, nan values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 11
  input_shape: [[560, 1305], [560, 1305], [1305]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[0, 0], [0, 0], [-4, 2]]
  note: small, zero values, unaligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 12
  input_shape: [[3, 9, 249, 256], [3, 9, 249, 256], [256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-30.0, 30.0], [-30.0, 30.0], [0.5, 1.5]]
  note: medium, wide values, aligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 13
  input_shape: [[13, 327, 631], [13, 327, 631], [631]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-3.0, -0.5], [-3.0, -0.5], [-1, 1]]
  note: medium, asymmetric values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 14
  input_shape: [[4692, 727], [4692, 727], [727]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 0.001}
  value_range: [[-100.0, 100.0], [-100.0, 100.0], [-4, 2]]
  note: medium, wide values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 15
  input_shape: [[34536, 131], [34536, 131], [131]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-2.0, 2.0], [-2.0, 2.0], [0.5, 1.5]]
  note: medium, ordinary values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 16
  input_shape: [[18238, 299], [18238, 299], [299]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-1000.0, 1000.0], [-1000.0, 1000.0], [0.5, 1.5]]
  note: medium, wide values, unaligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 17
  input_shape: [[165, 333, 113], [165, 333, 113], [113]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 0.001}
  value_range: [[-1.0, 8.0], [-1.0, 8.0], [-4, 2]]
  note: medium, asymmetric values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 18
  input_shape: [[14982, 587], [14982, 587], [587]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-3.0, 3.0], [-3.0, 3.0], [-1, 1]]
  note: medium, ordinary values, prime rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 19
  input_shape: [[61, 1024, 256], [61, 1024, 256], [256]]
  dtype: [float16, float16, float16]
  attrs: {epsilon: 1.0e-05}
  value_range: [[-1.0, 1.0], [-1.0, 1.0], [0.5, 1.5]]
  note: large, ordinary values, aligned rows
- operator: "AddRmsNormDynamicQuant"
  case_id: 20
  input_shape: [[131072, 366], [131072, 366], [366]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {epsilon: 1.0e-06}
  value_range: [[-3.0, 3.0], [-3.0, 3.0], [-4, 2]]
  note: large, ordinary values, unaligned rows
