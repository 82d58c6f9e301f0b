# Generated from rules.yaml by `cairn tasks cases --write`. Checksum de329b5e
cases:
- operator: "GRU"
  case_id: 1
  input_shape: [[7, 11, 112], [[1590, 112]], [[1590, 530]], [[1590]], [[1590]], null]
  dtype: [float32, float32, float32, float32, float32, null]
  attrs: {inputSize: 112, hiddenSize: 530, numLayers: 1, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false}
  value_range: [[-2, 2], [[-0.142, 0.142]], [[-0.0738, 0.0738]], [[-0.5, 0.5]], [[-0.5, 0.5]], null]
  note: small, ordinary values, unaligned rows
- operator: "GRU"
  case_id: 2
  input_shape: [[36, 20, 256], [[672, 256], [672, 256]], [[672, 224], [672, 224]], null, null, [2, 20, 224]]
  dtype: [bfloat16, bfloat16, bfloat16, null, null, bfloat16]
  attrs: {inputSize: 256, hiddenSize: 224, numLayers: 1, bias: false, batchFirst: false, dropout: 0.0, bidirectional: true}
  value_range: [[-3, 3], [[-0.0938, 0.0938], [-0.0938, 0.0938]], [[-0.114, 0.114], [-0.114, 0.114]], null, null, [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "GRU"
  case_id: 3
  input_shape: [[19, 4, 131], [[1056, 131], [1056, 352]], [[1056, 352], [1056, 352]], [[1056], [1056]], [[1056], [1056]], null]
  dtype: [float16, float16, float16, float16, float16, null]
  attrs: {inputSize: 131, hiddenSize: 352, numLayers: 2, bias: true, batchFirst: false, dropout: 0.1, bidirectional: false}
  value_range: [[-1, 1], [[-0.393, 0.393], [-0.213, 0.213]], [[-0.0906, 0.0906], [-0.0906, 0.0906]], [[-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5]], null]
  note: small, ordinary values, prime rows
- operator: "GRU"
  case_id: 4
  input_shape: [[8, 26, 32], [[927, 32], [927, 309], [927, 309]], [[927, 309], [927, 309], [927, 309]], [[927], [927], [927]], [[927], [927], [927]], [3, 26, 309]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {inputSize: 32, hiddenSize: 309, numLayers: 3, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false}
  value_range: [[-1, 1], [[-0.53, 0.53], [-0.228, 0.228], [-0.228, 0.228]], [[-0.0967, 0.0967], [-0.0967, 0.0967], [-0.0967, 0.0967]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "GRU"
  case_id: 5
  input_shape: [[15, 8, 71], [[768, 71], [768, 71], [768, 512], [768, 512]], [[768, 256], [768, 256], [768, 256], [768, 256]], [[768], [768], [768], [768]], [[768], [768], [768], [768]], [4, 8, 256]]
  dtype: [float16, float16, float16, float16, float16, float16]
  attrs: {inputSize: 71, hiddenSize: 256, numLayers: 2, bias: true, batchFirst: false, dropout: 0.0, bidirectional: true}
  value_range: [[-2, 2], [[-0.267, 0.267], [-0.267, 0.267], [-0.177, 0.177], [-0.177, 0.177]], [[-0.106, 0.106], [-0.106, 0.106], [-0.106, 0.106], [-0.106, 0.106]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [-1, 1]]
  note: small, ordinary values, prime rows
- operator: "GRU"
  case_id: 6
  input_shape: [[128, 7, 32], [[2016, 32]], [[2016, 672]], [[2016]], [[2016]], null]
  dtype: [float32, float32, float32, float32, float32, null]
  attrs: {inputSize: 32, hiddenSize: 672, numLayers: 1, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false}
  value_range: [[-3, 3], [[-0.177, 0.177]], [[-0.0656, 0.0656]], [[-0.5, 0.5]], [[-0.5, 0.5]], null]
  note: small, ordinary values, unaligned rows
- operator: "GRU"
  case_id: 7
  input_shape: [[13, 7, 64], [[1422, 64], [1422, 474]], [[1422, 474], [1422, 474]], null, null, null]
  dtype: [float16, float16, float16, null, null, null]
  attrs: {inputSize: 64, hiddenSize: 474, numLayers: 2, bias: false, batchFirst: false, dropout: 0.1, bidirectional: false}
  value_range: [[-2, 2], [[-0.188, 0.188], [-0.184, 0.184]], [[-0.0781, 0.0781], [-0.0781, 0.0781]], null, null, null]
  note: small, ordinary values, unaligned rows
- operator: "GRU"
  case_id: 8
  input_shape: [[36, 20, 56], [[672, 56], [672, 56], [672, 448], [672, 448]], [[672, 224], [672, 224], [672, 224], [672, 224]], [[672], [672], [672], [672]], [[672], [672], [672], [672]], [4, 20, 224]]
  dtype: [float32, float32, float32, float32, float32, float32]
  attrs: {inputSize: 56, hiddenSize: 224, numLayers: 2, bias: true, batchFirst: false, dropout: 0.0, bidirectional: true}
  value_range: [[-0.1, 0.1], [[-6.01, 6.01], [-6.01, 6.01], [-0.189, 0.189], [-0.189, 0.189]], [[-0.114, 0.114], [-0.114, 0.114], [-0.114, 0.114], [-0.114, 0.114]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [-1, 1]]
  note: small, small values, unaligned rows
- operator: "GRU"
  case_id: 9
  input_shape: [[88, 10, 223], [[1293, 223]], [[1293, 431]], [[1293]], [[1293]], [1, 88, 431]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {inputSize: 223, hiddenSize: 431, numLayers: 1, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false}
  value_range: [[-30, 30], [[-0.0201, 0.0201]], [[-0.0819, 0.0819]], [[-0.5, 0.5]], [[-0.5, 0.5]], [-1, 1]]
  note: small, wide values, prime rows
- operator: "GRU"
  case_id: 10
  input_shape: [[199, 44, 112], [[144, 112], [144, 112]], [[144, 48], [144, 48]], null, null, null]
  dtype: [float16, float16, float16, null, null, null]
  attrs: {inputSize: 112, hiddenSize: 48, numLayers: 1, bias: false, batchFirst: false, dropout: 0.0, bidirectional: true}
  value_range: [[-0.5, 1.25], [[-0.283, 0.283], [-0.283, 0.283]], [[-0.245, 0.245], [-0.245, 0.245]], null, null, null]
  note: small, asymmetric values, unaligned rows
- operator: "GRU"
  case_id: 11
  input_shape: [[128, 24, 48], [[576, 48], [576, 192], [576, 192]], [[576, 192], [576, 192], [576, 192]], null, null, null]
  dtype: [bfloat16, bfloat16, bfloat16, null, null, null]
  attrs: {inputSize: 48, hiddenSize: 192, numLayers: 3, bias: false, batchFirst: true, dropout: 0.1, bidirectional: false}
  value_range: [[0, 0], [[-0.217, 0.217], [-0.289, 0.289], [-0.289, 0.289]], [[-0.123, 0.123], [-0.123, 0.123], [-0.123, 0.123]], null, null, null]
  note: small, zero values, unaligned rows
- operator: "GRU"
  case_id: 12
  input_shape: [[8, 11, 256], [[2400, 256]], [[2400, 800]], [[2400]], [[2400]], [1, 11, 800]]
  dtype: [float32, float32, float32, float32, float32, float32]
  attrs: {inputSize: 256, hiddenSize: 800, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false}
  value_range: [[-0.5, 1.25], [[-0.281, 0.281]], [[-0.0601, 0.0601]], [[-0.5, 0.5]], [[-0.5, 0.5]], [-1, 1]]
  note: medium, asymmetric values, aligned rows
- operator: "GRU"
  case_id: 13
  input_shape: [[256, 9, 1023], [[240, 1023]], [[240, 80]], [[240]], [[240]], null]
  dtype: [float16, float16, float16, float16, float16, null]
  attrs: {inputSize: 1023, hiddenSize: 80, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false}
  value_range: [[-100, 100], [[-0.00281, 0.00281]], [[-0.19, 0.19]], [[-0.5, 0.5]], [[-0.5, 0.5]], null]
  note: medium, wide values, unaligned rows
- operator: "GRU"
  case_id: 14
  input_shape: [[13, 4, 992], [[816, 992], [816, 992], [816, 544], [816, 544]], [[816, 272], [816, 272], [816, 272], [816, 272]], [[816], [816], [816], [816]], [[816], [816], [816], [816]], [4, 4, 272]]
  dtype: [float32, float32, float32, float32, float32, float32]
  attrs: {inputSize: 992, hiddenSize: 272, numLayers: 2, bias: true, batchFirst: false, dropout: 0.0, bidirectional: true}
  value_range: [[-1.0, 2.5], [[-0.0476, 0.0476], [-0.0476, 0.0476], [-0.171, 0.171], [-0.171, 0.171]], [[-0.103, 0.103], [-0.103, 0.103], [-0.103, 0.103], [-0.103, 0.103]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [-1, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "GRU"
  case_id: 15
  input_shape: [[16, 6, 256], [[1536, 256], [1536, 512], [1536, 512]], [[1536, 512], [1536, 512], [1536, 512]], null, null, null]
  dtype: [bfloat16, bfloat16, bfloat16, null, null, null]
  attrs: {inputSize: 256, hiddenSize: 512, numLayers: 3, bias: false, batchFirst: true, dropout: 0.1, bidirectional: false}
  value_range: [[-3, 3], [[-0.0938, 0.0938], [-0.177, 0.177], [-0.177, 0.177]], [[-0.0751, 0.0751], [-0.0751, 0.0751], [-0.0751, 0.0751]], null, null, null]
  note: medium, ordinary values, aligned rows
- operator: "GRU"
  case_id: 16
  input_shape: [[256, 7, 976], [[1662, 976]], [[1662, 554]], [[1662]], [[1662]], null]
  dtype: [float32, float32, float32, float32, float32, null]
  attrs: {inputSize: 976, hiddenSize: 554, numLayers: 1, bias: true, batchFirst: false, dropout: 0.0, bidirectional: false}
  value_range: [[-3, 3], [[-0.032, 0.032]], [[-0.0722, 0.0722]], [[-0.5, 0.5]], [[-0.5, 0.5]], null]
  note: medium, ordinary values, unaligned rows
- operator: "GRU"
  case_id: 17
  input_shape: [[35, 128, 976], [[192, 976], [192, 976], [192, 128], [192, 128]], [[192, 64], [192, 64], [192, 64], [192, 64]], [[192], [192], [192], [192]], [[192], [192], [192], [192]], [4, 128, 64]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {inputSize: 976, hiddenSize: 64, numLayers: 2, bias: true, batchFirst: false, dropout: 0.0, bidirectional: true}
  value_range: [[-100, 100], [[-0.00288, 0.00288], [-0.00288, 0.00288], [-0.354, 0.354], [-0.354, 0.354]], [[-0.212, 0.212], [-0.212, 0.212], [-0.212, 0.212], [-0.212, 0.212]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [-1, 1]]
  note: medium, wide values, unaligned rows
- operator: "GRU"
  case_id: 18
  input_shape: [[12, 111, 512], [[3072, 512]], [[3072, 1024]], [[3072]], [[3072]], null]
  dtype: [float16, float16, float16, float16, float16, null]
  attrs: {inputSize: 512, hiddenSize: 1024, numLayers: 1, bias: true, batchFirst: true, dropout: 0.0, bidirectional: false}
  value_range: [[-1, 1], [[-0.199, 0.199]], [[-0.0531, 0.0531]], [[-0.5, 0.5]], [[-0.5, 0.5]], null]
  note: medium, ordinary values, aligned rows
- operator: "GRU"
  case_id: 19
  input_shape: [[4, 85, 256], [[1344, 256], [1344, 256], [1344, 896], [1344, 896], [1344, 896], [1344, 896]], [[1344, 448], [1344, 448], [1344, 448], [1344, 448], [1344, 448], [1344, 448]], [[1344], [1344], [1344], [1344], [1344], [1344]], [[1344], [1344], [1344], [1344], [1344], [1344]], [6, 4, 448]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {inputSize: 256, hiddenSize: 448, numLayers: 3, bias: true, batchFirst: true, dropout: 0.1, bidirectional: true}
  value_range: [[-2, 2], [[-0.0938, 0.0938], [-0.0938, 0.0938], [-0.134, 0.134], [-0.134, 0.134], [-0.134, 0.134], [-0.134, 0.134]], [[-0.0803, 0.0803], [-0.0803, 0.0803], [-0.0803, 0.0803], [-0.0803, 0.0803], [-0.0803, 0.0803], [-0.0803, 0.0803]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [[-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5], [-0.5, 0.5]], [-1, 1]]
  note: large, ordinary values, aligned rows
- operator: "GRU"
  case_id: 20
  input_shape: [[128, 128, 1024], [[384, 1024], [384, 128]], [[384, 128], [384, 128]], null, null, [2, 128, 128]]
  dtype: [float32, float32, float32, null, null, float32]
  attrs: {inputSize: 1024, hiddenSize: 128, numLayers: 2, bias: false, batchFirst: false, dropout: 0.0, bidirectional: false}
  value_range: [[-0.01, 0.01], [[-9.38, 9.38], [-0.354, 0.354]], [[-0.15, 0.15], [-0.15, 0.15]], null, null, [-1, 1]]
  note: large, small values, aligned rows
