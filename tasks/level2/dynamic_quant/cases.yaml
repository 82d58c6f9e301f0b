# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 93ddc6b9
cases:
- operator: "DynamicQuant"
  case_id: 1
  input_shape: [[35, 28, 14, 148]]
  dtype: [float16]
  attrs: {}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, unaligned rows
- operator: "DynamicQuant"
  case_id: 2
  input_shape: [[302, 7759]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, prime rows
- operator: "DynamicQuant"
  case_id: 3
  input_shape: [[319, 7687]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "DynamicQuant"
  case_id: 4
  input_shape: [[16, 2, 38, 18, 173]]
  dtype: [float16]
  attrs: {}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "DynamicQuant"
  case_id: 5
  input_shape: [[145, 205, 61]]
  dtype: [float16]
  attrs: {}
  value_range: [[-0.01, 0.01]]
  note: small, small values, prime rows
- operator: "DynamicQuant"
  case_id: 6
  input_shape: [[912, 3840]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-10.0, 10.0]]
  note: small, wide values, aligned rows
- operator: "DynamicQuant"
  case_id: 7
  input_shape: [[3, 74, 12503]]
  dtype: [float16]
  attrs: {}
  value_range: [[-5.0, 2.0]]
  note: small, asymmetric values, prime rows
- operator: "DynamicQuant"
  case_id: 8
  input_shape: [[6, 1446, 137]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38]]
  note: small, boundary values, prime rows
- operator: "DynamicQuant"
  case_id: 9
  input_shape: [[2486, 510]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "DynamicQuant"
  case_id: 10
  input_shape: [[10665, 68, 2]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "DynamicQuant"
  case_id: 11
  input_shape: [[193, 9, 768]]
  dtype: [float16]
  attrs: {}
  value_range: [[0, 0]]
  note: small, zero values, aligned rows
- operator: "DynamicQuant"
  case_id: 12
  input_shape: [[270, 3, 2, 12, 256]]
  dtype: [float16]
  attrs: {}
  value_range: [[-3.0, -0.5]]
  note: medium, asymmetric values, aligned rows
- operator: "DynamicQuant"
  case_id: 13
  input_shape: [[79, 4, 237, 83]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-100.0, 100.0]]
  note: medium, wide values, prime rows
- operator: "DynamicQuant"
  case_id: 14
  input_shape: [[437, 16383]]
  dtype: [float16]
  attrs: {}
  value_range: [[-0.001, 0.001]]
  note: medium, small values, unaligned rows
- operator: "DynamicQuant"
  case_id: 15
  input_shape: [[43514, 256]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-30.0, 30.0]]
  note: medium, wide values, aligned rows
- operator: "DynamicQuant"
  case_id: 16
  input_shape: [[10376, 1280]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, -0.5]]
  note: medium, asymmetric values, aligned rows
- operator: "DynamicQuant"
  case_id: 17
  input_shape: [[1045, 16381]]
  dtype: [float16]
  attrs: {}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, prime rows
- operator: "DynamicQuant"
  case_id: 18
  input_shape: [[3157, 32, 257]]
  dtype: [float16]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, prime rows
- operator: "DynamicQuant"
  case_id: 19
  input_shape: [[228, 24, 39, 256]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: large, ordinary values, aligned rows
- operator: "DynamicQuant"
  case_id: 20
  input_shape: [[3, 9, 9, 312, 2671]]
  dtype: [float16]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: large, ordinary values, prime rows
