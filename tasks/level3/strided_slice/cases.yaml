# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 43d39ef1
cases:
- operator: "StridedSlice"
  case_id: 1
  input_shape: [[6, 478, 654]]
  dtype: [int8]
  attrs: {begin: [0, 135, -513], end: [-1, 402, 142], strides: [1, 3, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 4, new_axis_mask: 0}
  value_range: [[-100, 100]]
  note: small, ordinary values, unaligned rows
- operator: "StridedSlice"
  case_id: 2
  input_shape: [[303, 154, 43]]
  dtype: [int32]
  attrs: {begin: [73], end: [302], strides: [3], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-100, 100]]
  note: small, ordinary values, prime rows
- operator: "StridedSlice"
  case_id: 3
  input_shape: [[9071, 256]]
  dtype: [bfloat16]
  attrs: {begin: [0, -167], end: [0, 90], strides: [1, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 1, shrink_axis_mask: 2, new_axis_mask: 0}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "StridedSlice"
  case_id: 4
  input_shape: [[42, 40, 13, 168]]
  dtype: [bfloat16]
  attrs: {begin: [-28, 0], end: [84, 0], strides: [1, 1], begin_mask: 0, end_mask: 1, ellipsis_mask: 2, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, unaligned rows
- operator: "StridedSlice"
  case_id: 5
  input_shape: [[1100, 3011]]
  dtype: [float32]
  attrs: {begin: [-823, 0, -3011], end: [278, 0, -1], strides: [1, 1, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 2, shrink_axis_mask: 1, new_axis_mask: 0}
  value_range: [[-0.1, 0.1]]
  note: small, small values, prime rows
- operator: "StridedSlice"
  case_id: 6
  input_shape: [[111, 27329]]
  dtype: [uint8]
  attrs: {begin: [-68, -27329, 0], end: [44, 24323, 0], strides: [1, 1, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 1, new_axis_mask: 4}
  value_range: [[0, 255]]
  note: small, wide values, prime rows
- operator: "StridedSlice"
  case_id: 7
  input_shape: [[1363, 1863]]
  dtype: [int64]
  attrs: {begin: [0, 687], end: [-1, -1], strides: [2, 7], begin_mask: 1, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-20, 1000]]
  note: small, asymmetric values, unaligned rows
- operator: "StridedSlice"
  case_id: 8
  input_shape: [[1062790]]
  dtype: [float16]
  attrs: {begin: [111592], end: [904435], strides: [2], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-65504.0, 65504.0]]
  note: small, boundary values, unaligned rows
- operator: "StridedSlice"
  case_id: 9
  input_shape: [[200, 322, 19]]
  dtype: [float32]
  attrs: {begin: [0, 30, 6, 0], end: [0, 273, 18, 0], strides: [1, 2, 2, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 1, shrink_axis_mask: 0, new_axis_mask: 8}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, prime rows
- operator: "StridedSlice"
  case_id: 10
  input_shape: [[1488581]]
  dtype: [float32]
  attrs: {begin: [270921], end: [1488581], strides: [4], begin_mask: 1, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "StridedSlice"
  case_id: 11
  input_shape: [[6, 3, 240, 359]]
  dtype: [bfloat16]
  attrs: {begin: [-4, -3, 0, -359], end: [5, -1, -1, 359], strides: [1, 1, 9, 1], begin_mask: 4, end_mask: 5, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "StridedSlice"
  case_id: 12
  input_shape: [[4495, 1024]]
  dtype: [float16]
  attrs: {begin: [899, 0, 405], end: [4495, 0, 1023], strides: [1, 1, 1], begin_mask: 0, end_mask: 4, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 2}
  value_range: [[0.25, 4.0]]
  note: medium, asymmetric values, aligned rows
- operator: "StridedSlice"
  case_id: 13
  input_shape: [[23, 15, 6, 10, 256]]
  dtype: [float16]
  attrs: {begin: [0, 0, 2, 2], end: [22, -3, 6, 3], strides: [1, 1, 1, 1], begin_mask: 0, end_mask: 3, ellipsis_mask: 0, shrink_axis_mask: 8, new_axis_mask: 0}
  value_range: [[-0.01, 0.01]]
  note: medium, small values, aligned rows
- operator: "StridedSlice"
  case_id: 14
  input_shape: [[1827, 4, 1024]]
  dtype: [uint8]
  attrs: {begin: [0, 0, -3, 301], end: [0, 0, 8, -184], strides: [1, 1, 5, 2], begin_mask: 0, end_mask: 0, ellipsis_mask: 1, shrink_axis_mask: 0, new_axis_mask: 2}
  value_range: [[0, 255]]
  note: medium, wide values, aligned rows
- operator: "StridedSlice"
  case_id: 15
  input_shape: [[948, 11540]]
  dtype: [int32]
  attrs: {begin: [192, -11540], end: [948, 1], strides: [1, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 2, new_axis_mask: 0}
  value_range: [[-100, 100]]
  note: medium, ordinary values, unaligned rows
- operator: "StridedSlice"
  case_id: 16
  input_shape: [[3400, 4352]]
  dtype: [bfloat16]
  attrs: {begin: [1101, 1118, 0], end: [3400, 3251, 0], strides: [1, 2, 1], begin_mask: 3, end_mask: 0, ellipsis_mask: 4, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, aligned rows
- operator: "StridedSlice"
  case_id: 17
  input_shape: [[33778, 613]]
  dtype: [int64]
  attrs: {begin: [-33778, 115], end: [-1, 613], strides: [2, 1], begin_mask: 0, end_mask: 1, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-30000, 30000]]
  note: medium, wide values, prime rows
- operator: "StridedSlice"
  case_id: 18
  input_shape: [[3308, 29, 256]]
  dtype: [bfloat16]
  attrs: {begin: [190, -29, 65, 0], end: [-568, 1, 512, 0], strides: [2, 1, 1, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 2, new_axis_mask: 8}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, aligned rows
- operator: "StridedSlice"
  case_id: 19
  input_shape: [[743, 1364, 43]]
  dtype: [float32]
  attrs: {begin: [-674, 122, 0], end: [578, 1030, 42], strides: [3, 2, 1], begin_mask: 0, end_mask: 0, ellipsis_mask: 0, shrink_axis_mask: 0, new_axis_mask: 0}
  value_range: [[-1.0, 8.0]]
  note: large, asymmetric values, prime rows
- operator: "StridedSlice"
  case_id: 20
  input_shape: [[6, 163, 198, 2, 491]]
  dtype: [int8]
  attrs: {begin: [0, 2, 0], end: [0, -1, 0], strides: [1, 3, 1], begin_mask: 2, end_mask: 0, ellipsis_mask: 4, shrink_axis_mask: 0, new_axis_mask: 1}
  value_range: [[-100, 100]]
  note: large, ordinary values, prime rows
