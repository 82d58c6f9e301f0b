# Generated from rules.yaml by `cairn tasks cases --write`. Checksum d2fd6566
cases:
- operator: "EngramGateFusion"
  case_id: 1
  input_shape: [[27, 2, 2, 2560], [27, 2, 2, 2560], [27, 2, 2560], [2, 2560], [2, 2560], [2, 2560], [5120, 1, 4], [27, 5120, 3]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 2, hidden_size: 2560, kernel_size: 4, dilation: 1, norm_eps: 1.0e-05}
  value_range: [[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: small, ordinary values, aligned rows
- operator: "EngramGateFusion"
  case_id: 2
  input_shape: [[3, 134, 4, 512], [3, 134, 4, 512], [3, 134, 512], [4, 512], [4, 512], [4, 512], [2048, 1, 2], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 4, hidden_size: 512, kernel_size: 2, dilation: 4, norm_eps: 0.0001}
  value_range: [[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], null]
  note: small, ordinary values, aligned rows
- operator: "EngramGateFusion"
  case_id: 3
  input_shape: [[4, 30, 4, 2016], [4, 30, 4, 2016], [4, 30, 2016], [4, 2016], [4, 2016], [4, 2016], [8064, 1, 3], [4, 8064, 6]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 4, hidden_size: 2016, kernel_size: 3, dilation: 3, norm_eps: 1.0e-05}
  value_range: [[-3.0, 3.0], [-3.0, 3.0], [-3.0, 3.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: small, ordinary values, unaligned rows
- operator: "EngramGateFusion"
  case_id: 4
  input_shape: [[71, 1, 4, 1024], [71, 1, 4, 1024], [71, 1, 1024], [4, 1024], [4, 1024], [4, 1024], [4096, 1, 4], [71, 4096, 6]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 4, hidden_size: 1024, kernel_size: 4, dilation: 2, norm_eps: 1.0e-06}
  value_range: [[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: small, ordinary values, aligned rows
- operator: "EngramGateFusion"
  case_id: 5
  input_shape: [[1, 220, 8, 563], [1, 220, 8, 563], [1, 220, 563], [8, 563], [8, 563], [8, 563], [4504, 1, 8], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 8, hidden_size: 563, kernel_size: 8, dilation: 3, norm_eps: 1.0e-05}
  value_range: [[-0.001, 0.001], [-0.001, 0.001], [-0.001, 0.001], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], null]
  note: small, small values, prime rows
- operator: "EngramGateFusion"
  case_id: 6
  input_shape: [[3, 162, 4, 528], [3, 162, 4, 528], [3, 162, 528], [4, 528], [4, 528], [4, 528], [2112, 1, 4], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 4, hidden_size: 528, kernel_size: 4, dilation: 3, norm_eps: 1.0e-06}
  value_range: [[-0.01, 0.01], [-0.01, 0.01], [-0.01, 0.01], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], null]
  note: small, small values, unaligned rows
- operator: "EngramGateFusion"
  case_id: 7
  input_shape: [[3, 101, 4, 656], [3, 101, 4, 656], [3, 101, 656], [4, 656], [4, 656], [4, 656], [2624, 1, 8], [3, 2624, 7]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 4, hidden_size: 656, kernel_size: 8, dilation: 1, norm_eps: 1.0e-05}
  value_range: [[-100.0, 100.0], [-100.0, 100.0], [-100.0, 100.0], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: small, wide values, unaligned rows
- operator: "EngramGateFusion"
  case_id: 8
  input_shape: [[4, 191, 4, 233], [4, 191, 4, 233], [4, 191, 233], [4, 233], [4, 233], [4, 233], [932, 1, 4], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 4, hidden_size: 233, kernel_size: 4, dilation: 4, norm_eps: 0.0001}
  value_range: [[-1.0, 8.0], [-1.0, 8.0], [-1.0, 8.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], null]
  note: small, asymmetric values, prime rows
- operator: "EngramGateFusion"
  case_id: 9
  input_shape: [[27, 5, 8, 419], [27, 5, 8, 419], [27, 5, 419], [8, 419], [8, 419], [8, 419], [3352, 1, 2], [27, 3352, 3]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 8, hidden_size: 419, kernel_size: 2, dilation: 3, norm_eps: 1.0e-05}
  value_range: [[-1, 1], [-1, 1], [-1, 1], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], [-.inf, .inf]]
  note: small, infinite values, prime rows
- operator: "EngramGateFusion"
  case_id: 10
  input_shape: [[2, 243, 2, 512], [2, 243, 2, 512], [2, 243, 512], [2, 512], [2, 512], [2, 512], [1024, 1, 4], [2, 1024, 6]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 2, hidden_size: 512, kernel_size: 4, dilation: 2, norm_eps: 0.0001}
  value_range: [[-1, 1], [-1, 1], [-1, 1], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], [.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "EngramGateFusion"
  case_id: 11
  input_shape: [[1, 248, 4, 576], [1, 248, 4, 576], [1, 248, 576], [4, 576], [4, 576], [4, 576], [2304, 1, 4], [1, 2304, 9]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 4, hidden_size: 576, kernel_size: 4, dilation: 3, norm_eps: 1.0e-05}
  value_range: [[0, 0], [-1, 1], [-1, 1], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: small, zero values, unaligned rows
- operator: "EngramGateFusion"
  case_id: 12
  input_shape: [[3, 537, 2, 433], [3, 537, 2, 433], [3, 537, 433], [2, 433], [2, 433], [2, 433], [866, 1, 3], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 2, hidden_size: 433, kernel_size: 3, dilation: 1, norm_eps: 1.0e-06}
  value_range: [[-5.0, 2.0], [-5.0, 2.0], [-5.0, 2.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], null]
  note: medium, asymmetric values, prime rows
- operator: "EngramGateFusion"
  case_id: 13
  input_shape: [[158, 1, 4, 768], [158, 1, 4, 768], [158, 1, 768], [4, 768], [4, 768], [4, 768], [3072, 1, 3], [158, 3072, 6]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 4, hidden_size: 768, kernel_size: 3, dilation: 3, norm_eps: 1.0e-06}
  value_range: [[-1000.0, 1000.0], [-1000.0, 1000.0], [-1000.0, 1000.0], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: medium, wide values, aligned rows
- operator: "EngramGateFusion"
  case_id: 14
  input_shape: [[9, 5, 8, 2557], [9, 5, 8, 2557], [9, 5, 2557], [8, 2557], [8, 2557], [8, 2557], [20456, 1, 8], [9, 20456, 14]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 8, hidden_size: 2557, kernel_size: 8, dilation: 2, norm_eps: 1.0e-05}
  value_range: [[-1.0, 1.0], [-1.0, 1.0], [-1.0, 1.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: medium, ordinary values, prime rows
- operator: "EngramGateFusion"
  case_id: 15
  input_shape: [[3, 159, 4, 1549], [3, 159, 4, 1549], [3, 159, 1549], [4, 1549], [4, 1549], [4, 1549], [6196, 1, 4], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 4, hidden_size: 1549, kernel_size: 4, dilation: 4, norm_eps: 0.0001}
  value_range: [[-3.0, 3.0], [-3.0, 3.0], [-3.0, 3.0], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], null]
  note: medium, ordinary values, prime rows
- operator: "EngramGateFusion"
  case_id: 16
  input_shape: [[4, 760, 2, 464], [4, 760, 2, 464], [4, 760, 464], [2, 464], [2, 464], [2, 464], [928, 1, 2], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 2, hidden_size: 464, kernel_size: 2, dilation: 1, norm_eps: 1.0e-05}
  value_range: [[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], null]
  note: medium, ordinary values, unaligned rows
- operator: "EngramGateFusion"
  case_id: 17
  input_shape: [[8, 115, 4, 1213], [8, 115, 4, 1213], [8, 115, 1213], [4, 1213], [4, 1213], [4, 1213], [4852, 1, 4], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 4, hidden_size: 1213, kernel_size: 4, dilation: 2, norm_eps: 1.0e-06}
  value_range: [[-10.0, 10.0], [-10.0, 10.0], [-10.0, 10.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], null]
  note: medium, wide values, prime rows
- operator: "EngramGateFusion"
  case_id: 18
  input_shape: [[165, 1, 4, 1280], [165, 1, 4, 1280], [165, 1, 1280], [4, 1280], [4, 1280], [4, 1280], [5120, 1, 4], [165, 5120, 12]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 4, hidden_size: 1280, kernel_size: 4, dilation: 4, norm_eps: 1.0e-05}
  value_range: [[-3.0, 3.0], [-3.0, 3.0], [-3.0, 3.0], [0.5, 1.5], [0.5, 2], [0.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: medium, ordinary values, aligned rows
- operator: "EngramGateFusion"
  case_id: 19
  input_shape: [[4, 785, 8, 436], [4, 785, 8, 436], [4, 785, 436], [8, 436], [8, 436], [8, 436], [3488, 1, 4], [4, 3488, 9]]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, bfloat16]
  attrs: {hc_mult: 8, hidden_size: 436, kernel_size: 4, dilation: 3, norm_eps: 0.0001}
  value_range: [[-2.0, 2.0], [-2.0, 2.0], [-2.0, 2.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], [-2, 2]]
  note: large, ordinary values, unaligned rows
- operator: "EngramGateFusion"
  case_id: 20
  input_shape: [[3, 4096, 4, 624], [3, 4096, 4, 624], [3, 4096, 624], [4, 624], [4, 624], [4, 624], [2496, 1, 4], null]
  dtype: [bfloat16, bfloat16, bfloat16, float32, float32, float32, float32, null]
  attrs: {hc_mult: 4, hidden_size: 624, kernel_size: 4, dilation: 3, norm_eps: 1.0e-05}
  value_range: [[0.25, 4.0], [0.25, 4.0], [0.25, 4.0], [-1.5, 1.5], [0.5, 2], [-1.5, 1.5], [-0.5, 0.5], null]
  note: large, asymmetric values, unaligned rows
