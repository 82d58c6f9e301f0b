# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 00b29850
cases:
- operator: "LSTM"
  case_id: 1
  input_shape: [[6, 10, 256], [[640, 256], [640, 256], [640, 320], [640, 320]], [[640, 160], [640, 160], [640, 160], [640, 160]], [[640], [640], [640], [640]], [[640], [640], [640], [640]], null, [4, 10, 160], [4, 10, 160]]
  dtype: [float16, float16, float16, float16, float16, null, float16, float16]
  attrs: {inputSize: 256, hiddenSize: 160, numLayers: 2, bias: true, batchFirst: false, dropout: 0.0, bidirectional: true, projSize: 0}
  value_range: [[-2, 2], [[-0.141, 0.141], [-0.141, 0.141], [-0.391, 0.391], [-0.391, 0.391]], [[-0.158, 0.158], [-0.158, 0.158], [-0.158, 0.158], [-0.158, 0.158]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], null, [-1, 1], [-2, 2]]
  note: small, ordinary values, aligned rows
- operator: "LSTM"
  case_id: 2
  input_shape: [[27, 95, 23], [[2952, 23]], [[2952, 184]], [[2952]], [[2952]], [[184, 738]], null, null]
  dtype: [float32, float32, float32, float32, float32, float32, null, null]
  attrs: {inputSize: 23, hiddenSize: 738, numLayers: 1, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false, projSize: 184}
  value_range: [[-1, 1], [[-0.626, 0.626]], [[-0.147, 0.147]], [[-0.5, 0.5]], [[-0.5, 0.5]], [[-0.0638, 0.0638]], null, null]
  note: small, ordinary values, prime rows
- operator: "LSTM"
  case_id: 3
  input_shape: [[256, 5, 233], [[1152, 233]], [[1152, 288]], [[1152]], [[1152]], null, [1, 5, 288], [1, 5, 288]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, null, bfloat16, bfloat16]
  attrs: {inputSize: 233, hiddenSize: 288, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[-3, 3], [[-0.0983, 0.0983]], [[-0.118, 0.118]], [[-0.5, 0.5]], [[-0.5, 0.5]], null, [-1, 1], [-2, 2]]
  note: small, ordinary values, prime rows
- operator: "LSTM"
  case_id: 4
  input_shape: [[32, 16, 208], [[704, 208], [704, 208], [704, 352], [704, 352]], [[704, 176], [704, 176], [704, 176], [704, 176]], null, null, null, null, null]
  dtype: [bfloat16, bfloat16, bfloat16, null, null, null, null, null]
  attrs: {inputSize: 208, hiddenSize: 176, numLayers: 2, bias: false, batchFirst: false, dropout: 0.1, bidirectional: true, projSize: 0}
  value_range: [[-1, 1], [[-0.208, 0.208], [-0.208, 0.208], [-0.373, 0.373], [-0.373, 0.373]], [[-0.151, 0.151], [-0.151, 0.151], [-0.151, 0.151], [-0.151, 0.151]], null, null, null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "LSTM"
  case_id: 5
  input_shape: [[4, 85, 976], [[740, 976], [740, 185], [740, 185]], [[740, 185], [740, 185], [740, 185]], [[740], [740], [740]], [[740], [740], [740]], null, null, null]
  dtype: [float16, float16, float16, float16, float16, null, null, null]
  attrs: {inputSize: 976, hiddenSize: 185, numLayers: 3, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[-2, 2], [[-0.072, 0.072], [-0.515, 0.515], [-0.515, 0.515]], [[-0.147, 0.147], [-0.147, 0.147], [-0.147, 0.147]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "LSTM"
  case_id: 6
  input_shape: [[41, 77, 384], [[512, 384]], [[512, 128]], [[512]], [[512]], null, [1, 77, 128], [1, 77, 128]]
  dtype: [float32, float32, float32, float32, float32, null, float32, float32]
  attrs: {inputSize: 384, hiddenSize: 128, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[-3, 3], [[-0.051, 0.051]], [[-0.177, 0.177]], [[-0.5, 0.5]], [[-0.5, 0.5]], null, [-1, 1], [-2, 2]]
  note: small, ordinary values, aligned rows
- operator: "LSTM"
  case_id: 7
  input_shape: [[128, 38, 192], [[896, 192], [896, 112], [896, 112]], [[896, 112], [896, 112], [896, 112]], [[896], [896], [896]], [[896], [896], [896]], [[112, 224], [112, 224], [112, 224]], [3, 128, 112], [3, 128, 224]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {inputSize: 192, hiddenSize: 224, numLayers: 3, bias: true, batchFirst: true, dropout: 0.1, bidirectional: false, projSize: 112}
  value_range: [[-3, 3], [[-0.108, 0.108], [-0.661, 0.661], [-0.661, 0.661]], [[-0.189, 0.189], [-0.189, 0.189], [-0.189, 0.189]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.116, 0.116], [-0.116, 0.116], [-0.116, 0.116]], [-1, 1], [-2, 2]]
  note: small, ordinary values, unaligned rows
- operator: "LSTM"
  case_id: 8
  input_shape: [[84, 47, 256], [[384, 256], [384, 96]], [[384, 96], [384, 96]], null, null, null, null, null]
  dtype: [float32, float32, float32, null, null, null, null, null]
  attrs: {inputSize: 256, hiddenSize: 96, numLayers: 2, bias: false, batchFirst: false, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[-0.1, 0.1], [[-1.88, 1.88], [-0.714, 0.714]], [[-0.204, 0.204], [-0.204, 0.204]], null, null, null, null, null]
  note: small, small values, aligned rows
- operator: "LSTM"
  case_id: 9
  input_shape: [[9, 33, 32], [[1508, 32], [1508, 32]], [[1508, 377], [1508, 377]], [[1508], [1508]], [[1508], [1508]], null, [2, 33, 377], [2, 33, 377]]
  dtype: [float16, float16, float16, float16, float16, null, float16, float16]
  attrs: {inputSize: 32, hiddenSize: 377, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: true, projSize: 0}
  value_range: [[-30, 30], [[-0.053, 0.053], [-0.053, 0.053]], [[-0.103, 0.103], [-0.103, 0.103]], [[-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5]], null, [-1, 1], [-2, 2]]
  note: small, wide values, unaligned rows
- operator: "LSTM"
  case_id: 10
  input_shape: [[128, 17, 577], [[448, 577], [448, 112]], [[448, 112], [448, 112]], [[448], [448]], [[448], [448]], null, null, null]
  dtype: [float32, float32, float32, float32, float32, null, null, null]
  attrs: {inputSize: 577, hiddenSize: 112, numLayers: 2, bias: true, batchFirst: false, dropout: 0.1, bidirectional: false, projSize: 0}
  value_range: [[-1.0, 2.5], [[-0.0937, 0.0937], [-0.661, 0.661]], [[-0.189, 0.189], [-0.189, 0.189]], [[-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5]], null, null, null]
  note: small, asymmetric values, prime rows
- operator: "LSTM"
  case_id: 11
  input_shape: [[30, 44, 80], [[1540, 80]], [[1540, 385]], null, null, null, null, null]
  dtype: [float16, float16, float16, null, null, null, null, null]
  attrs: {inputSize: 80, hiddenSize: 385, numLayers: 1, bias: false, batchFirst: true, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[0, 0], [[-0.335, 0.335]], [[-0.102, 0.102]], null, null, null, null, null]
  note: small, zero values, unaligned rows
- operator: "LSTM"
  case_id: 12
  input_shape: [[10, 128, 256], [[2304, 256], [2304, 256]], [[2304, 144], [2304, 144]], null, null, [[144, 576], [144, 576]], null, null]
  dtype: [bfloat16, bfloat16, bfloat16, null, null, bfloat16, null, null]
  attrs: {inputSize: 256, hiddenSize: 576, numLayers: 1, bias: false, batchFirst: false, dropout: 0.0, bidirectional: true, projSize: 144}
  value_range: [[-2, 2], [[-0.141, 0.141], [-0.141, 0.141]], [[-0.167, 0.167], [-0.167, 0.167]], null, null, [[-0.0722, 0.0722], [-0.0722, 0.0722]], null, null]
  note: medium, ordinary values, aligned rows
- operator: "LSTM"
  case_id: 13
  input_shape: [[128, 19, 1021], [[128, 1021], [128, 16]], [[128, 16], [128, 16]], [[128], [128]], [[128], [128]], [[16, 32], [16, 32]], [2, 19, 16], [2, 19, 32]]
  dtype: [float32, float32, float32, float32, float32, float32, float32, float32]
  attrs: {inputSize: 1021, hiddenSize: 32, numLayers: 2, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false, projSize: 16}
  value_range: [[-1.5, 3.75], [[-0.0313, 0.0313], [-1.75, 1.75]], [[-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5]], [[-0.306, 0.306], [-0.306, 0.306]], [-1, 1], [-2, 2]]
  note: medium, asymmetric values, prime rows
- operator: "LSTM"
  case_id: 14
  input_shape: [[33, 150, 592], [[168, 592]], [[168, 42]], [[168]], [[168]], null, null, null]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, null, null, null]
  attrs: {inputSize: 592, hiddenSize: 42, numLayers: 1, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[-0.01, 0.01], [[-12.3, 12.3]], [[-0.309, 0.309]], [[-0.5, 0.5]], [[-0.5, 0.5]], null, null, null]
  note: medium, small values, unaligned rows
- operator: "LSTM"
  case_id: 15
  input_shape: [[32, 12, 98], [[1316, 98], [1316, 98], [1316, 658], [1316, 658]], [[1316, 329], [1316, 329], [1316, 329], [1316, 329]], [[1316], [1316], [1316], [1316]], [[1316], [1316], [1316], [1316]], null, [4, 12, 329], [4, 12, 329]]
  dtype: [float16, float16, float16, float16, float16, null, float16, float16]
  attrs: {inputSize: 98, hiddenSize: 329, numLayers: 2, bias: true, batchFirst: false, dropout: 0.1, bidirectional: true, projSize: 0}
  value_range: [[-0.5, 1.25], [[-0.455, 0.455], [-0.455, 0.455], [-0.273, 0.273], [-0.273, 0.273]], [[-0.11, 0.11], [-0.11, 0.11], [-0.11, 0.11], [-0.11, 0.11]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], null, [-1, 1], [-2, 2]]
  note: medium, asymmetric values, unaligned rows
- operator: "LSTM"
  case_id: 16
  input_shape: [[128, 16, 976], [[768, 976], [768, 976]], [[768, 192], [768, 192]], null, null, null, [2, 128, 192], [2, 128, 192]]
  dtype: [float32, float32, float32, null, null, null, float32, float32]
  attrs: {inputSize: 976, hiddenSize: 192, numLayers: 1, bias: false, batchFirst: true, dropout: 0.0, bidirectional: true, projSize: 0}
  value_range: [[-100, 100], [[-0.00144, 0.00144], [-0.00144, 0.00144]], [[-0.144, 0.144], [-0.144, 0.144]], null, null, null, [-1, 1], [-2, 2]]
  note: medium, wide values, unaligned rows
- operator: "LSTM"
  case_id: 17
  input_shape: [[13, 128, 61], [[1920, 61], [1920, 480], [1920, 480]], [[1920, 480], [1920, 480], [1920, 480]], [[1920], [1920], [1920]], [[1920], [1920], [1920]], null, null, null]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, null, null, null]
  attrs: {inputSize: 61, hiddenSize: 480, numLayers: 3, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false, projSize: 0}
  value_range: [[-2, 2], [[-0.192, 0.192], [-0.32, 0.32], [-0.32, 0.32]], [[-0.0913, 0.0913], [-0.0913, 0.0913], [-0.0913, 0.0913]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], null, null, null]
  note: medium, ordinary values, prime rows
- operator: "LSTM"
  case_id: 18
  input_shape: [[44, 113, 1024], [[1408, 1024]], [[1408, 176]], [[1408]], [[1408]], [[176, 352]], [1, 113, 176], [1, 113, 352]]
  dtype: [float16, float16, float16, float16, float16, float16, float16, float16]
  attrs: {inputSize: 1024, hiddenSize: 352, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false, projSize: 176}
  value_range: [[-1, 1], [[-0.141, 0.141]], [[-0.151, 0.151]], [[-0.5, 0.5]], [[-0.5, 0.5]], [[-0.0923, 0.0923]], [-1, 1], [-2, 2]]
  note: medium, ordinary values, aligned rows
- operator: "LSTM"
  case_id: 19
  input_shape: [[32, 4, 80], [[3072, 80], [3072, 768], [3072, 768]], [[3072, 768], [3072, 768], [3072, 768]], [[3072], [3072], [3072]], [[3072], [3072], [3072]], null, null, null]
  dtype: [float32, float32, float32, float32, float32, null, null, null]
  attrs: {inputSize: 80, hiddenSize: 768, numLayers: 3, bias: true, batchFirst: false, dropout: 0.1, bidirectional: false, projSize: 0}
  value_range: [[-3, 3], [[-0.112, 0.112], [-0.253, 0.253], [-0.253, 0.253]], [[-0.0722, 0.0722], [-0.0722, 0.0722], [-0.0722, 0.0722]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], null, null, null]
  note: large, ordinary values, unaligned rows
- operator: "LSTM"
  case_id: 20
  input_shape: [[20, 5, 256], [[3712, 256], [3712, 256], [3712, 1856], [3712, 1856]], [[3712, 928], [3712, 928], [3712, 928], [3712, 928]], [[3712], [3712], [3712], [3712]], [[3712], [3712], [3712], [3712]], null, [4, 5, 928], [4, 5, 928]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, null, bfloat16, bfloat16]
  attrs: {inputSize: 256, hiddenSize: 928, numLayers: 2, bias: true, batchFirst: false, dropout: 0.1, bidirectional: true, projSize: 0}
  value_range: [[-100, 100], [[-0.00562, 0.00562], [-0.00562, 0.00562], [-0.162, 0.162], [-0.162, 0.162]], [[-0.0657, 0.0657], [-0.0657, 0.0657], [-0.0657, 0.0657], [-0.0657, 0.0657]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], null, [-1, 1], [-2, 2]]
  note: large, wide values, aligned rows
