# Generated from rules.yaml by `cairn tasks cases --write`. Checksum a63db293
cases:
- operator: "NMS"
  case_id: 1
  input_shape: [[631, 4], [631]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.45}
  value_range: [[0, 1], [0, 1]]
  note: small, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 2
  input_shape: [[768, 4], [768]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.9}
  value_range: [[-1, 1], [0, 1]]
  note: small, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 3
  input_shape: [[761, 4], [761]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.7}
  value_range: [[-3, 3], [-3, 3]]
  note: small, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 4
  input_shape: [[811, 4], [811]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.1}
  value_range: [[0, 640], [0, 1]]
  note: small, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 5
  input_shape: [[896, 4], [896]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.3}
  value_range: [[0, 640], [-3, 3]]
  note: medium, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 6
  input_shape: [[640, 4], [640]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.5}
  value_range: [[-0.01, 0.01], [0, 1]]
  note: small, small values, unaligned rows
- operator: "NMS"
  case_id: 7
  input_shape: [[730, 4], [730]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.27}
  value_range: [[-0.003, 0.003], [-3, 3]]
  note: small, small values, unaligned rows
- operator: "NMS"
  case_id: 8
  input_shape: [[541, 4], [541]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.05}
  value_range: [[-1.0e+18, 1.0e+18], [0, 1]]
  note: small, boundary values, unaligned rows
- operator: "NMS"
  case_id: 9
  input_shape: [[512, 4], [512]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.6}
  value_range: [[-.inf, .inf], [0, 1]]
  note: small, infinite values, unaligned rows
- operator: "NMS"
  case_id: 10
  input_shape: [[577, 4], [577]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.05}
  value_range: [[.nan, .nan], [0, 1]]
  note: small, nan values, unaligned rows
- operator: "NMS"
  case_id: 11
  input_shape: [[640, 4], [640]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.6}
  value_range: [[0, 0], [0, 1]]
  note: small, zero values, unaligned rows
- operator: "NMS"
  case_id: 12
  input_shape: [[887, 4], [887]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.3}
  value_range: [[-5.0, 2.0], [-3, 3]]
  note: medium, asymmetric values, unaligned rows
- operator: "NMS"
  case_id: 13
  input_shape: [[1049, 4], [1049]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.9}
  value_range: [[0, 1], [0, 1]]
  note: medium, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 14
  input_shape: [[1112, 4], [1112]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.1}
  value_range: [[-1, 1], [-3, 3]]
  note: medium, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 15
  input_shape: [[1327, 4], [1327]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.45}
  value_range: [[0.25, 4.0], [0, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "NMS"
  case_id: 16
  input_shape: [[1541, 4], [1541]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.76}
  value_range: [[-3, 3], [-3, 3]]
  note: medium, ordinary values, unaligned rows
- operator: "NMS"
  case_id: 17
  input_shape: [[1699, 4], [1699]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.6}
  value_range: [[-10.0, 10.0], [0, 1]]
  note: medium, wide values, unaligned rows
- operator: "NMS"
  case_id: 18
  input_shape: [[1847, 4], [1847]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.7}
  value_range: [[-3.0, -0.5], [0, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "NMS"
  case_id: 19
  input_shape: [[2944, 4], [2944]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.58}
  value_range: [[-30.0, 30.0], [0, 1]]
  note: large, wide values, unaligned rows
- operator: "NMS"
  case_id: 20
  input_shape: [[4583, 4], [4583]]
  dtype: [float32, float32]
  attrs: {iou_threshold: 0.7}
  value_range: [[-100.0, 100.0], [0, 1]]
  note: large, wide values, unaligned rows
