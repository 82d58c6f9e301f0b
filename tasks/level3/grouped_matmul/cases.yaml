# Generated from rules.yaml by `cairn tasks cases --write`. Checksum e3088618
cases:
- operator: "GroupedMatmul"
  case_id: 1
  input_shape: [[302, 1264], [16, 70, 1264], [16, 70]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [6, 18, 48, 54, 63, 112, 118, 130, 133, 139, 172, 179, 190, 222, 298, 302], split_item: 0, transpose_weight: true}
  value_range: [[-3.0, 3.0], [-0.00703, 0.00703], [-0.05, 0.05]]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 2
  input_shape: [[2514, 256], [4, 256, 512], [4, 512]]
  dtype: [bfloat16, bfloat16, float32]
  attrs: {group_list: [2097, 2389, 2514, 2514], split_item: 3, transpose_weight: false}
  value_range: [[-2.0, 2.0], [-0.0234, 0.0234], [-0.05, 0.05]]
  note: small, ordinary values, aligned rows
- operator: "GroupedMatmul"
  case_id: 3
  input_shape: [[67, 176], [32, 176, 496], null]
  dtype: [float32, float32, null]
  attrs: {group_list: [2, 4, 5, 8, 10, 12, 13, 15, 17, 18, 20, 22, 27, 28, 30, 32, 34, 35, 37, 39, 42, 43, 45, 47, 50, 53, 55, 58, 60, 63, 66, 67], split_item: 2, transpose_weight: false}
  value_range: [[-0.331, 1.67], [-0.0424, 0.00839], null]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 4
  input_shape: [[292, 512], [8, 768, 512], [8, 768]]
  dtype: [float32, float32, float32]
  attrs: {group_list: [36, 72, 108, 144, 181, 218, 255, 292], split_item: 1, transpose_weight: true}
  value_range: [[-1.65, 4.35], [-0.00352, 0.00929], [-0.4, 0.4]]
  note: medium, ordinary values, aligned rows
- operator: "GroupedMatmul"
  case_id: 5
  input_shape: [[25, 512], [7, 512, 512], null]
  dtype: [bfloat16, bfloat16, null]
  attrs: {group_list: [3, 4, 10, 12, 19, 21, 25], split_item: 3, transpose_weight: true}
  value_range: [[-0.01, 0.01], [-0.0265, 0.0265], null]
  note: small, small values, aligned rows
- operator: "GroupedMatmul"
  case_id: 6
  input_shape: [[381, 4177], [2, 4177, 64], [2, 64]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [100, 381], split_item: 0, transpose_weight: false}
  value_range: [[-1.54, 2.46], [-0.00355, 0.00565], [-0.4, 0.4]]
  note: small, asymmetric values, prime rows
- operator: "GroupedMatmul"
  case_id: 7
  input_shape: [[1781, 599], [8, 176, 599], [8, 176]]
  dtype: [float32, float32, float32]
  attrs: {group_list: [222, 444, 666, 889, 1112, 1335, 1558, 1781], split_item: 2, transpose_weight: true}
  value_range: [[-0.573, 1.43], [-0.0105, 0.0262], [-0.4, 0.4]]
  note: small, asymmetric values, prime rows
- operator: "GroupedMatmul"
  case_id: 8
  input_shape: [[208, 1808], [4, 1808, 102], [4, 102]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [109, 115, 115, 208], split_item: 1, transpose_weight: false}
  value_range: [[-35600.0, 64800.0], [-0.00266, 0.00145], [-3280.0, 3280.0]]
  note: small, boundary values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 9
  input_shape: [[60, 1792], [1, 1792, 512], null]
  dtype: [bfloat16, bfloat16, null]
  attrs: {group_list: [60], split_item: 1, transpose_weight: false}
  value_range: [[-.inf, .inf], [0.00111, 0.0177], null]
  note: small, infinite values, aligned rows
- operator: "GroupedMatmul"
  case_id: 10
  input_shape: [[55, 337], [16, 251, 337], [16, 251]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [5, 5, 10, 11, 13, 16, 19, 21, 22, 26, 29, 33, 38, 40, 50, 55], split_item: 3, transpose_weight: true}
  value_range: [[-1.0, 1.0], [-0.0409, 0.0409], [.nan, .nan]]
  note: small, nan values, prime rows
- operator: "GroupedMatmul"
  case_id: 11
  input_shape: [[478, 2727], [2, 2727, 48], [2, 48]]
  dtype: [bfloat16, bfloat16, float32]
  attrs: {group_list: [33, 478], split_item: 2, transpose_weight: false}
  value_range: [[0, 0], [-0.0144, 0.0144], [-0.05, 0.05]]
  note: small, zero values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 12
  input_shape: [[5717, 592], [1, 73, 592], null]
  dtype: [bfloat16, bfloat16, null]
  attrs: {group_list: [5717], split_item: 0, transpose_weight: true}
  value_range: [[-0.1, 0.1], [-0.00247, 0.00247], null]
  note: medium, small values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 13
  input_shape: [[2198, 240], [4, 1511, 240], [4, 1511]]
  dtype: [float32, float32, float32]
  attrs: {group_list: [549, 1098, 1648, 2198], split_item: 2, transpose_weight: true}
  value_range: [[-12.2, 47.8], [-0.478, 1.88], [-600.0, 600.0]]
  note: medium, wide values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 14
  input_shape: [[1222, 150], [8, 150, 2672], [8, 2672]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [238, 316, 333, 380, 503, 1150, 1179, 1222], split_item: 1, transpose_weight: false}
  value_range: [[-28.8, 171.0], [-0.0225, 0.00378], [-20.0, 20.0]]
  note: medium, wide values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 15
  input_shape: [[417, 1181], [4, 1511, 1181], [4, 1511]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [104, 208, 312, 417], split_item: 3, transpose_weight: true}
  value_range: [[-19.8, 40.2], [-0.487, 0.986], [-600.0, 600.0]]
  note: medium, wide values, prime rows
- operator: "GroupedMatmul"
  case_id: 16
  input_shape: [[4772, 128], [32, 128, 1280], [32, 1280]]
  dtype: [float32, float32, float32]
  attrs: {group_list: [2, 591, 746, 803, 1093, 1181, 1305, 1412, 1548, 2113, 2198, 2384, 2391, 2448, 2640, 2650, 2652, 2802, 3009, 3209, 3262, 3300, 3340, 3348, 3568, 3915, 4089, 4383, 4586, 4610, 4619, 4772], split_item: 0, transpose_weight: false}
  value_range: [[-0.726, 5.27], [-0.0159, 0.00219], [-0.4, 0.4]]
  note: medium, ordinary values, aligned rows
- operator: "GroupedMatmul"
  case_id: 17
  input_shape: [[388, 557], [7, 3040, 557], null]
  dtype: [bfloat16, bfloat16, null]
  attrs: {group_list: [127, 128, 147, 272, 360, 360, 388], split_item: 2, transpose_weight: true}
  value_range: [[-2.0, 2.0], [-0.0159, 0.0159], null]
  note: medium, ordinary values, prime rows
- operator: "GroupedMatmul"
  case_id: 18
  input_shape: [[1203, 7152], [8, 7152, 193], [8, 193]]
  dtype: [float16, float16, float16]
  attrs: {group_list: [35, 358, 496, 514, 783, 1035, 1145, 1203], split_item: 1, transpose_weight: false}
  value_range: [[-3.0, 3.0], [-0.00296, 0.00296], [-0.05, 0.05]]
  note: medium, ordinary values, unaligned rows
- operator: "GroupedMatmul"
  case_id: 19
  input_shape: [[3552, 7168], [2, 768, 7168], [2, 768]]
  dtype: [bfloat16, bfloat16, float32]
  attrs: {group_list: [2190, 3552], split_item: 3, transpose_weight: true}
  value_range: [[-2.0, 2.0], [-0.00443, 0.00443], [-0.05, 0.05]]
  note: large, ordinary values, aligned rows
- operator: "GroupedMatmul"
  case_id: 20
  input_shape: [[3865, 1264], [7, 1264, 4093], null]
  dtype: [float32, float32, null]
  attrs: {group_list: [893, 1223, 1460, 1949, 3419, 3472, 3865], split_item: 0, transpose_weight: false}
  value_range: [[-0.668, 1.33], [-0.0192, 0.00962], null]
  note: large, asymmetric values, unaligned rows
