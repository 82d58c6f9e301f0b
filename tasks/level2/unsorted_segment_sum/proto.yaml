operator:
  name: UnsortedSegmentSum
  category: ScatterUpdate
  difficulty: L2
  schema: unsorted_segment_sum(Tensor data, Tensor segment_ids, int num_segments) -> Tensor y
  formula: y[s] = the sum of data[j] over all j with segment_ids[j] = s
  description: Adds up the rows that share a segment id.
  shape_support: data has rank 1 to 5, and its N rows lie along the first axis.
  precision_thresholds:
    float32: 0.001
  attrs:
  - name: num_segments
    type: int
    description: The number of rows of the result.
  inputs:
  - name: data
    description: "[N, ...]. The rows to add."
    dtype: [float16, bfloat16, float32, int32, int64]
  - name: segment_ids
    description: "[N]. The segment of each row."
    dtype: [int32, int64]
  outputs:
  - name: y
    description: "[num_segments, ...], with the dtype and the other sizes of data."
    dtype: [float16, bfloat16, float32, int32, int64]
