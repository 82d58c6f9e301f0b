# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 7c6c079c
cases:
- operator: "ApplyAdamW"
  case_id: 1
  input_shape: [[453504], [453504], [453504], [453504]]
  dtype: [float32, float32, float32, float32]
  attrs: {lr: 0.1, beta1: 0.9, beta2: 0.999, weight_decay: 0.1, epsilon: 0.0, step: 1000, maximize: false}
  value_range: [[0.8, 1.6], [-3.0, 3.0], [-3.0, 3.0], [1.425, 5.7]]
  note: small, ordinary values, aligned rows
- operator: "ApplyAdamW"
  case_id: 2
  input_shape: [[12, 214, 8, 23], [12, 214, 8, 23], [12, 214, 8, 23], [12, 214, 8, 23]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.01, beta1: 0.9, beta2: 0.95, weight_decay: 0.0, epsilon: 1.0e-08, step: 1, maximize: false}
  value_range: [[-0.02, 0.06], [-2.0, 2.0], [-0.2, 0.2], [0.05, 0.2]]
  note: small, ordinary values, prime rows
- operator: "ApplyAdamW"
  case_id: 3
  input_shape: [[11, 5, 8, 9, 139], [11, 5, 8, 9, 139], [11, 5, 8, 9, 139], [11, 5, 8, 9, 139]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.3, beta1: 0.0, beta2: 0.5, weight_decay: 0.01, epsilon: 1.0e-08, step: 1, maximize: true}
  value_range: [[-1.2, 1.2], [-1.0, 1.0], [-1.0, 1.0], [0.125, 0.5]]
  note: small, ordinary values, prime rows
- operator: "ApplyAdamW"
  case_id: 4
  input_shape: [[324, 116, 21], [324, 116, 21], [324, 116, 21], [324, 116, 21]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.5, beta1: 0.5, beta2: 0.9, weight_decay: 0.3, epsilon: 0.0001, step: 10, maximize: true}
  value_range: [[-2.0, 2.0], [-1.0, 1.0], [-1.0, 1.0], [0.1625, 0.65]]
  note: small, ordinary values, unaligned rows
- operator: "ApplyAdamW"
  case_id: 5
  input_shape: [[505, 1792], [505, 1792], [505, 1792], [505, 1792]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.0001, beta1: 0.99, beta2: 0.99, weight_decay: 0.0, epsilon: 1.0e-06, step: 1, maximize: false}
  value_range: [[-0.0002, 0.0006], [-2.0, 2.0], [-0.02, 0.02], [0.01, 0.04]]
  note: small, ordinary values, aligned rows
- operator: "ApplyAdamW"
  case_id: 6
  input_shape: [[5, 22, 29, 23, 10], [5, 22, 29, 23, 10], [5, 22, 29, 23, 10], [5, 22, 29, 23, 10]]
  dtype: [float32, float32, float32, float32]
  attrs: {lr: 0.001, beta1: 0.8, beta2: 0.99, weight_decay: 0.5, epsilon: 0.0005, step: 2, maximize: false}
  value_range: [[-0.016, -0.008], [-0.001, 0.001], [-0.00036, 0.00036], [5.0e-09, 2.0e-08]]
  note: small, small values, unaligned rows
- operator: "ApplyAdamW"
  case_id: 7
  input_shape: [[5, 119, 1103], [5, 119, 1103], [5, 119, 1103], [5, 119, 1103]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.001, beta1: 0.9, beta2: 0.999, weight_decay: 0.5, epsilon: 1.0e-06, step: 2, maximize: true}
  value_range: [[-0.004, 0.004], [-30.0, 30.0], [-5.7, 5.7], [0.45, 1.8]]
  note: small, wide values, prime rows
- operator: "ApplyAdamW"
  case_id: 8
  input_shape: [[269824], [269824], [269824], [269824]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.0001, beta1: 0.9, beta2: 0.999, weight_decay: 0.01, epsilon: 0.0001, step: 1, maximize: false}
  value_range: [[-0.0002, 0.0006], [-65504.0, 65504.0], [-25.0, 25.0], [15.75, 63.0]]
  note: small, boundary values, aligned rows
- operator: "ApplyAdamW"
  case_id: 9
  input_shape: [[3, 6, 86, 211], [3, 6, 86, 211], [3, 6, 86, 211], [3, 6, 86, 211]]
  dtype: [float32, float32, float32, float32]
  attrs: {lr: 0.01, beta1: 0.99, beta2: 0.99, weight_decay: 0.0, epsilon: 1.0e-08, step: 1000, maximize: false}
  value_range: [[0.08, 0.16], [-1, 1], [-.inf, .inf], [0.25, 1.0]]
  note: small, infinite values, prime rows
- operator: "ApplyAdamW"
  case_id: 10
  input_shape: [[29, 13056], [29, 13056], [29, 13056], [29, 13056]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.5, beta1: 0.5, beta2: 0.9, weight_decay: 0.1, epsilon: 1.0e-08, step: 1, maximize: true}
  value_range: [[-2.0, 2.0], [.nan, .nan], [-0.5, 0.5], [0.025, 0.1]]
  note: small, nan values, aligned rows
- operator: "ApplyAdamW"
  case_id: 11
  input_shape: [[49, 81, 97], [49, 81, 97], [49, 81, 97], [49, 81, 97]]
  dtype: [float32, float32, float32, float32]
  attrs: {lr: 0.5, beta1: 0.9, beta2: 0.95, weight_decay: 0.5, epsilon: 1.0e-08, step: 1000, maximize: false}
  value_range: [[-8.0, -4.0], [0, 0], [0, 0], [0.0, 0.0]]
  note: small, zero values, prime rows
- operator: "ApplyAdamW"
  case_id: 12
  input_shape: [[1005161], [1005161], [1005161], [1005161]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.1, beta1: 0.9, beta2: 0.999, weight_decay: 0.0, epsilon: 0.0, step: 10, maximize: false}
  value_range: [[-0.2, 0.6], [-10.0, 10.0], [-6.5, 6.5], [0.25, 1.0]]
  note: medium, wide values, prime rows
- operator: "ApplyAdamW"
  case_id: 13
  input_shape: [[894, 1792], [894, 1792], [894, 1792], [894, 1792]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.3, beta1: 0.0, beta2: 0.5, weight_decay: 0.3, epsilon: 1.0e-08, step: 1, maximize: false}
  value_range: [[-1.2, 1.2], [-1000.0, 1000.0], [-250.0, 250.0], [7750.0, 31000.0]]
  note: medium, wide values, aligned rows
- operator: "ApplyAdamW"
  case_id: 14
  input_shape: [[8, 3, 1263, 3, 23], [8, 3, 1263, 3, 23], [8, 3, 1263, 3, 23], [8, 3, 1263, 3, 23]]
  dtype: [float32, float32, float32, float32]
  attrs: {lr: 0.001, beta1: 0.8, beta2: 0.99, weight_decay: 0.01, epsilon: 0.0001, step: 1, maximize: true}
  value_range: [[0.008, 0.016], [0.25, 4.0], [-0.8, 0.8], [0.04, 0.16]]
  note: medium, asymmetric values, prime rows
- operator: "ApplyAdamW"
  case_id: 15
  input_shape: [[142, 37, 2, 256], [142, 37, 2, 256], [142, 37, 2, 256], [142, 37, 2, 256]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.5, beta1: 0.99, beta2: 0.99, weight_decay: 0.0, epsilon: 1.0e-08, step: 1, maximize: false}
  value_range: [[-1.0, 3.0], [-2.0, 2.0], [-0.02, 0.02], [0.01, 0.04]]
  note: medium, ordinary values, aligned rows
- operator: "ApplyAdamW"
  case_id: 16
  input_shape: [[174, 20693], [174, 20693], [174, 20693], [174, 20693]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.01, beta1: 0.9, beta2: 0.999, weight_decay: 0.5, epsilon: 0.0, step: 2, maximize: false}
  value_range: [[-0.02, 0.06], [-3.0, 3.0], [-0.57, 0.57], [0.0045, 0.018]]
  note: medium, ordinary values, prime rows
- operator: "ApplyAdamW"
  case_id: 17
  input_shape: [[230, 3, 308, 21], [230, 3, 308, 21], [230, 3, 308, 21], [230, 3, 308, 21]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.3, beta1: 0.8, beta2: 0.99, weight_decay: 0.3, epsilon: 1.0e-06, step: 1000, maximize: true}
  value_range: [[-1.2, 1.2], [-1.0, 1.0], [-1.0, 1.0], [0.25, 1.0]]
  note: medium, ordinary values, unaligned rows
- operator: "ApplyAdamW"
  case_id: 18
  input_shape: [[9, 3, 218, 37, 29], [9, 3, 218, 37, 29], [9, 3, 218, 37, 29], [9, 3, 218, 37, 29]]
  dtype: [float16, float16, float16, float16]
  attrs: {lr: 0.1, beta1: 0.9, beta2: 0.999, weight_decay: 0.1, epsilon: 0.0, step: 1, maximize: false}
  value_range: [[-0.4, 0.4], [-3.0, -0.5], [-0.3, 0.3], [0.00225, 0.009]]
  note: medium, asymmetric values, prime rows
- operator: "ApplyAdamW"
  case_id: 19
  input_shape: [[14312513], [14312513], [14312513], [14312513]]
  dtype: [float32, float32, float32, float32]
  attrs: {lr: 0.0001, beta1: 0.9, beta2: 0.95, weight_decay: 0.0, epsilon: 0.0005, step: 10, maximize: false}
  value_range: [[-0.0002, 0.0006], [-0.001, 0.001], [-0.00065, 0.00065], [1.0e-07, 4.0e-07]]
  note: large, small values, prime rows
- operator: "ApplyAdamW"
  case_id: 20
  input_shape: [[836, 20, 1669], [836, 20, 1669], [836, 20, 1669], [836, 20, 1669]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {lr: 0.5, beta1: 0.0, beta2: 0.5, weight_decay: 0.5, epsilon: 1.0e-08, step: 2, maximize: false}
  value_range: [[-1.0, 3.0], [0.25, 4.0], [-4.0, 4.0], [3.0, 12.0]]
  note: large, asymmetric values, prime rows
