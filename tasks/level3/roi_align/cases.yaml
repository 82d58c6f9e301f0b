# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 7686c97d
cases:
- operator: "ROIAlign"
  case_id: 1
  input_shape: [[2, 168, 40, 43], [69, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 5, outputWidth: 11, spatial_scale: 0.0625, sampling_ratio: 0, aligned: false}
  value_range: [[0.1875, 3.0], [0, 1]]
  note: small, ordinary values, prime rows
- operator: "ROIAlign"
  case_id: 2
  input_shape: [[2, 568, 28, 28], [17, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 7, outputWidth: 7, spatial_scale: 0.125, sampling_ratio: 2, aligned: true}
  value_range: [[0.0625, 1.0], [0, 1]]
  note: small, ordinary values, unaligned rows
- operator: "ROIAlign"
  case_id: 3
  input_shape: [[2, 64, 33, 128], [94, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 14, outputWidth: 14, spatial_scale: 0.0625, sampling_ratio: -1, aligned: false}
  value_range: [[0.125, 2.0], [0, 1]]
  note: small, ordinary values, aligned rows
- operator: "ROIAlign"
  case_id: 4
  input_shape: [[1, 28, 53, 61], [80, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 28, outputWidth: 28, spatial_scale: 1.0, sampling_ratio: 2, aligned: true}
  value_range: [[0.125, 2.0], [0, 1]]
  note: small, ordinary values, prime rows
- operator: "ROIAlign"
  case_id: 5
  input_shape: [[2, 64, 115, 128], [446, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 3, outputWidth: 3, spatial_scale: 0.25, sampling_ratio: 2, aligned: false}
  value_range: [[0.1875, 3.0], [0, 1]]
  note: small, ordinary values, aligned rows
- operator: "ROIAlign"
  case_id: 6
  input_shape: [[3, 57, 57, 256], [20, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 7, outputWidth: 7, spatial_scale: 0.03125, sampling_ratio: 0, aligned: true}
  value_range: [[0.0625, 1.0], [0, 1]]
  note: small, ordinary values, aligned rows
- operator: "ROIAlign"
  case_id: 7
  input_shape: [[2, 161, 256, 29], [60, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 7, outputWidth: 7, spatial_scale: 0.0625, sampling_ratio: 3, aligned: false}
  value_range: [[0.1875, 3.0], [0, 1]]
  note: small, ordinary values, prime rows
- operator: "ROIAlign"
  case_id: 8
  input_shape: [[2, 128, 56, 56], [47, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 14, outputWidth: 14, spatial_scale: 0.03125, sampling_ratio: 4, aligned: true}
  value_range: [[0.00625, 0.1], [0, 1]]
  note: small, small values, unaligned rows
- operator: "ROIAlign"
  case_id: 9
  input_shape: [[3, 162, 124, 31], [53, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 13, outputWidth: 4, spatial_scale: 0.0625, sampling_ratio: 1, aligned: true}
  value_range: [[1.875, 30.0], [0, 1]]
  note: small, wide values, prime rows
- operator: "ROIAlign"
  case_id: 10
  input_shape: [[2, 40, 55, 256], [58, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 1, outputWidth: 1, spatial_scale: 0.125, sampling_ratio: 2, aligned: false}
  value_range: [[4094.0, 65504.0], [0, 1]]
  note: small, boundary values, aligned rows
- operator: "ROIAlign"
  case_id: 11
  input_shape: [[1, 149, 102, 83], [28, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 7, outputWidth: 7, spatial_scale: 1.0, sampling_ratio: 1, aligned: true}
  value_range: [[0.0, 0], [0, 1]]
  note: small, zero values, prime rows
- operator: "ROIAlign"
  case_id: 12
  input_shape: [[2, 112, 112, 112], [57, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 7, outputWidth: 7, spatial_scale: 0.25, sampling_ratio: 3, aligned: false}
  value_range: [[0.125, 2.0], [0, 1]]
  note: medium, ordinary values, unaligned rows
- operator: "ROIAlign"
  case_id: 13
  input_shape: [[2, 960, 50, 13], [19, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 14, outputWidth: 14, spatial_scale: 0.25, sampling_ratio: 2, aligned: false}
  value_range: [[0.1875, 3.0], [0, 1]]
  note: medium, asymmetric values, prime rows
- operator: "ROIAlign"
  case_id: 14
  input_shape: [[2, 150, 144, 113], [19, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 5, outputWidth: 11, spatial_scale: 0.03125, sampling_ratio: 2, aligned: true}
  value_range: [[0.5, 8.0], [0, 1]]
  note: medium, asymmetric values, prime rows
- operator: "ROIAlign"
  case_id: 15
  input_shape: [[3, 24, 28, 28], [347, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 28, outputWidth: 28, spatial_scale: 0.0625, sampling_ratio: 0, aligned: false}
  value_range: [[0.25, 4.0], [0, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "ROIAlign"
  case_id: 16
  input_shape: [[3, 47, 256, 256], [305, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 14, outputWidth: 14, spatial_scale: 1.0, sampling_ratio: 4, aligned: true}
  value_range: [[1.875, 30.0], [0, 1]]
  note: medium, wide values, aligned rows
- operator: "ROIAlign"
  case_id: 17
  input_shape: [[3, 734, 13, 256], [76, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 7, outputWidth: 7, spatial_scale: 0.0625, sampling_ratio: -1, aligned: false}
  value_range: [[0.1875, 3.0], [0, 1]]
  note: medium, ordinary values, aligned rows
- operator: "ROIAlign"
  case_id: 18
  input_shape: [[4, 984, 38, 79], [183, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 3, outputWidth: 3, spatial_scale: 0.125, sampling_ratio: 2, aligned: true}
  value_range: [[6.25, 100.0], [0, 1]]
  note: medium, wide values, prime rows
- operator: "ROIAlign"
  case_id: 19
  input_shape: [[4, 168, 112, 251], [127, 5]]
  dtype: [float16, float16]
  attrs: {outputHeight: 1, outputWidth: 1, spatial_scale: 1.0, sampling_ratio: 2, aligned: true}
  value_range: [[0.00625, 0.1], [0, 1]]
  note: large, small values, prime rows
- operator: "ROIAlign"
  case_id: 20
  input_shape: [[2, 136, 224, 224], [70, 5]]
  dtype: [float32, float32]
  attrs: {outputHeight: 13, outputWidth: 4, spatial_scale: 0.0625, sampling_ratio: 0, aligned: false}
  value_range: [[0.125, 2.0], [0, 1]]
  note: medium, ordinary values, unaligned rows
