# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 6e2f74f6
cases:
- operator: "UnsortedSegmentSum"
  case_id: 1
  input_shape: [[1571913], [1571913]]
  dtype: [int32, int32]
  attrs: {num_segments: 1571913}
  value_range: [[-100, 100], [0, 1571912]]
  note: small, ordinary values, unaligned rows
- operator: "UnsortedSegmentSum"
  case_id: 2
  input_shape: [[273, 128, 53], [273]]
  dtype: [bfloat16, int64]
  attrs: {num_segments: 1}
  value_range: [[-1.0, 1.0], [0, 0]]
  note: small, ordinary values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 3
  input_shape: [[4457, 113], [4457]]
  dtype: [float16, int32]
  attrs: {num_segments: 17828}
  value_range: [[-3.0, 3.0], [0, 17827]]
  note: small, ordinary values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 4
  input_shape: [[859, 11, 17, 13], [859]]
  dtype: [float32, int64]
  attrs: {num_segments: 859}
  value_range: [[-2.0, 2.0], [0, 858]]
  note: small, ordinary values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 5
  input_shape: [[129, 4, 6, 11, 89], [129]]
  dtype: [int64, int64]
  attrs: {num_segments: 33}
  value_range: [[-100, 100], [0, 32]]
  note: medium, ordinary values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 6
  input_shape: [[802, 10, 384], [802]]
  dtype: [float32, int32]
  attrs: {num_segments: 26}
  value_range: [[-100.0, 100.0], [0, 25]]
  note: medium, wide values, aligned rows
- operator: "UnsortedSegmentSum"
  case_id: 7
  input_shape: [[9047, 270], [9047]]
  dtype: [bfloat16, int32]
  attrs: {num_segments: 10}
  value_range: [[-1.25, 5.0], [0, 9]]
  note: small, asymmetric values, unaligned rows
- operator: "UnsortedSegmentSum"
  case_id: 8
  input_shape: [[6859, 157], [6859]]
  dtype: [float16, int64]
  attrs: {num_segments: 7}
  value_range: [[-33.0, 33.0], [0, 6]]
  note: small, boundary values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 9
  input_shape: [[615253], [615253]]
  dtype: [float32, int32]
  attrs: {num_segments: 1230506}
  value_range: [[-.inf, .inf], [0, 1230505]]
  note: small, infinite values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 10
  input_shape: [[82, 8192], [82]]
  dtype: [float16, int64]
  attrs: {num_segments: 164}
  value_range: [[.nan, .nan], [0, 163]]
  note: small, nan values, aligned rows
- operator: "UnsortedSegmentSum"
  case_id: 11
  input_shape: [[186, 8192], [186]]
  dtype: [int64, int64]
  attrs: {num_segments: 47}
  value_range: [[0, 0], [0, 46]]
  note: small, zero values, aligned rows
- operator: "UnsortedSegmentSum"
  case_id: 12
  input_shape: [[4597, 9, 5, 17], [4597]]
  dtype: [float16, int64]
  attrs: {num_segments: 144}
  value_range: [[-2.0, 8.0], [0, 143]]
  note: medium, asymmetric values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 13
  input_shape: [[4547584], [4547584]]
  dtype: [bfloat16, int32]
  attrs: {num_segments: 4547584}
  value_range: [[-1000.0, 1000.0], [0, 4547583]]
  note: medium, wide values, aligned rows
- operator: "UnsortedSegmentSum"
  case_id: 14
  input_shape: [[2304, 5, 512], [2304]]
  dtype: [float32, int32]
  attrs: {num_segments: 1}
  value_range: [[-1.0, 4.0], [0, 0]]
  note: medium, asymmetric values, aligned rows
- operator: "UnsortedSegmentSum"
  case_id: 15
  input_shape: [[49095, 133], [49095]]
  dtype: [bfloat16, int64]
  attrs: {num_segments: 49095}
  value_range: [[-1.0, 1.0], [0, 49094]]
  note: medium, ordinary values, unaligned rows
- operator: "UnsortedSegmentSum"
  case_id: 16
  input_shape: [[273, 8191], [273]]
  dtype: [float16, int64]
  attrs: {num_segments: 1092}
  value_range: [[-10.0, 10.0], [0, 1091]]
  note: medium, wide values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 17
  input_shape: [[1658, 13, 128], [1658]]
  dtype: [float32, int32]
  attrs: {num_segments: 6632}
  value_range: [[-0.001, 0.001], [0, 6631]]
  note: medium, small values, aligned rows
- operator: "UnsortedSegmentSum"
  case_id: 18
  input_shape: [[41, 11, 11, 9, 347], [41]]
  dtype: [int32, int32]
  attrs: {num_segments: 41}
  value_range: [[-100, 100], [0, 40]]
  note: medium, ordinary values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 19
  input_shape: [[327, 18, 27, 181], [327]]
  dtype: [float32, int64]
  attrs: {num_segments: 1}
  value_range: [[-0.01, 0.01], [0, 0]]
  note: large, small values, prime rows
- operator: "UnsortedSegmentSum"
  case_id: 20
  input_shape: [[7999993], [7999993]]
  dtype: [int64, int32]
  attrs: {num_segments: 250000}
  value_range: [[-100, 100], [0, 249999]]
  note: medium, ordinary values, prime rows
