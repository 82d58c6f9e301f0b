# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 44b4bf05
cases:
- operator: "CrossEntropyLoss"
  case_id: 1
  input_shape: [[24746, 73], [24746]]
  dtype: [bfloat16, int64]
  attrs: {reduction: "mean", ignore_index: -100}
  value_range: [[-2.0, 2.0], [0, 72]]
  note: small, ordinary values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 2
  input_shape: [[18794, 128], [18794]]
  dtype: [float32, int64]
  attrs: {reduction: "none", ignore_index: 0}
  value_range: [[-3.0, 3.0], [0, 127]]
  note: small, ordinary values, aligned rows
- operator: "CrossEntropyLoss"
  case_id: 3
  input_shape: [[3185, 839], [3185]]
  dtype: [float16, int32]
  attrs: {reduction: "sum", ignore_index: -100}
  value_range: [[-1.0, 1.0], [0, 838]]
  note: small, ordinary values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 4
  input_shape: [[2, 1024, 2, 2, 256], [2, 2, 2, 256]]
  dtype: [bfloat16, int64]
  attrs: {reduction: "none", ignore_index: -1}
  value_range: [[-100, 100], [0, 1023]]
  note: small, wide values, aligned rows
- operator: "CrossEntropyLoss"
  case_id: 5
  input_shape: [[3, 1346, 3, 128], [3, 3, 128]]
  dtype: [float32, int64]
  attrs: {reduction: "mean", ignore_index: 1345}
  value_range: [[-30, 30], [0, 1345]]
  note: small, wide values, aligned rows
- operator: "CrossEntropyLoss"
  case_id: 6
  input_shape: [[8, 1529, 257], [8, 257]]
  dtype: [float16, int64]
  attrs: {reduction: "none", ignore_index: -100}
  value_range: [[-100, 100], [0, 1528]]
  note: medium, wide values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 7
  input_shape: [[8, 144, 7, 2, 128], [8, 7, 2, 128]]
  dtype: [float32, int32]
  attrs: {reduction: "none", ignore_index: -100}
  value_range: [[-3.0, -0.5], [0, 143]]
  note: small, asymmetric values, aligned rows
- operator: "CrossEntropyLoss"
  case_id: 8
  input_shape: [[5, 42, 13, 409], [5, 13, 409]]
  dtype: [float16, int64]
  attrs: {reduction: "none", ignore_index: 0}
  value_range: [[0, 65504.0], [0, 41]]
  note: small, boundary values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 9
  input_shape: [[41131, 27], [41131]]
  dtype: [float16, int64]
  attrs: {reduction: "none", ignore_index: -1}
  value_range: [[-.inf, .inf], [0, 26]]
  note: small, infinite values, unaligned rows
- operator: "CrossEntropyLoss"
  case_id: 10
  input_shape: [[256, 3, 1280], [256, 1280]]
  dtype: [bfloat16, int64]
  attrs: {reduction: "none", ignore_index: 2}
  value_range: [[.nan, .nan], [0, 2]]
  note: small, nan values, aligned rows
- operator: "CrossEntropyLoss"
  case_id: 11
  input_shape: [[7825, 193], [7825]]
  dtype: [float16, int64]
  attrs: {reduction: "none", ignore_index: 0}
  value_range: [[0, 0], [0, 192]]
  note: small, zero values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 12
  input_shape: [[269083, 11], [269083]]
  dtype: [bfloat16, int32]
  attrs: {reduction: "mean", ignore_index: 10}
  value_range: [[-1.0, 1.0], [0, 10]]
  note: medium, ordinary values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 13
  input_shape: [[19, 56, 3889], [19, 3889]]
  dtype: [float32, int64]
  attrs: {reduction: "mean", ignore_index: -100}
  value_range: [[-3.0, 3.0], [0, 55]]
  note: medium, ordinary values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 14
  input_shape: [[2250, 2521], [2250]]
  dtype: [float16, int64]
  attrs: {reduction: "sum", ignore_index: -1}
  value_range: [[-0.01, 0.01], [0, 2520]]
  note: medium, small values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 15
  input_shape: [[8, 9, 7, 51, 256], [8, 7, 51, 256]]
  dtype: [bfloat16, int32]
  attrs: {reduction: "mean", ignore_index: -100}
  value_range: [[-1.0, 1.0], [0, 8]]
  note: medium, ordinary values, aligned rows
- operator: "CrossEntropyLoss"
  case_id: 16
  input_shape: [[9931, 942], [9931]]
  dtype: [float32, int64]
  attrs: {reduction: "none", ignore_index: -100}
  value_range: [[-5.0, 2.0], [0, 941]]
  note: medium, asymmetric values, unaligned rows
- operator: "CrossEntropyLoss"
  case_id: 17
  input_shape: [[18, 216, 95, 29], [18, 95, 29]]
  dtype: [bfloat16, int64]
  attrs: {reduction: "mean", ignore_index: -1}
  value_range: [[-3.0, 3.0], [0, 215]]
  note: medium, ordinary values, prime rows
- operator: "CrossEntropyLoss"
  case_id: 18
  input_shape: [[3392, 4176], [3392]]
  dtype: [float32, int32]
  attrs: {reduction: "none", ignore_index: -100}
  value_range: [[0.25, 4.0], [0, 4175]]
  note: medium, asymmetric values, unaligned rows
- operator: "CrossEntropyLoss"
  case_id: 19
  input_shape: [[320, 73160], [320]]
  dtype: [float16, int64]
  attrs: {reduction: "sum", ignore_index: 73159}
  value_range: [[-2.0, 2.0], [0, 73159]]
  note: large, ordinary values, unaligned rows
- operator: "CrossEntropyLoss"
  case_id: 20
  input_shape: [[12, 169, 48, 859], [12, 48, 859]]
  dtype: [float16, int64]
  attrs: {reduction: "none", ignore_index: 0}
  value_range: [[-0.001, 0.001], [0, 168]]
  note: large, small values, prime rows
