# Generated from rules.yaml by `cairn tasks cases --write`. Checksum c381e2a3
cases:
- operator: "GroupedMatmulSwigluQuant"
  case_id: 1
  input_shape: [[698, 1312], [2, 1312, 96], [2, 96], [698]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [226, 698]}
  value_range: [[-128, 127], [-128, 127], [0.000101, 0.000404], [0.025, 0.1]]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 2
  input_shape: [[59, 933], [8, 933, 166], [8, 166], [59]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [4, 20, 34, 35, 49, 51, 56, 59]}
  value_range: [[-128, 127], [-128, 127], [0.0006, 0.0024], [0.0025, 0.01]]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 3
  input_shape: [[63, 608], [16, 608, 146], [16, 146], [63]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [1, 11, 24, 29, 32, 34, 34, 36, 40, 42, 45, 46, 52, 55, 57, 63]}
  value_range: [[-128, 127], [-128, 127], [0.0003725, 0.00149], [0.0025, 0.01]]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 4
  input_shape: [[2998, 512], [1, 512, 256], [1, 256], [2998]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [2998]}
  value_range: [[-128, 127], [-128, 127], [4.05e-05, 0.000162], [0.025, 0.1]]
  note: small, ordinary values, aligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 5
  input_shape: [[106, 512], [7, 512, 512], [7, 512], [106]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [15, 30, 45, 60, 75, 90, 106]}
  value_range: [[-128, 127], [-128, 127], [8.1e-05, 0.000324], [0.025, 0.1]]
  note: small, ordinary values, aligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 6
  input_shape: [[78, 1312], [4, 1312, 422], [4, 422], [78]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [10, 39, 41, 78]}
  value_range: [[-128, 127], [-128, 127], [0.00101, 0.00404], [0.0025, 0.01]]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 7
  input_shape: [[791, 992], [4, 992, 506], [4, 506], [791]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [176, 590, 590, 791]}
  value_range: [[-128, 127], [-128, 127], [2.9e-05, 0.000116], [0.025, 0.1]]
  note: small, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 8
  input_shape: [[745, 1283], [8, 1283, 224], [8, 224], [745]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [93, 186, 279, 372, 465, 558, 651, 745]}
  value_range: [[-128, 127], [-128, 127], [0.00051, 0.00204], [0.0025, 0.01]]
  note: small, ordinary values, prime rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 9
  input_shape: [[128, 3072], [4, 3072, 256], [4, 256], [128]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [6, 63, 113, 128]}
  value_range: [[-3, 3], [-128, 127], [3.525e-06, 1.41e-05], [0.025, 0.1]]
  note: small, small values, aligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 10
  input_shape: [[4096, 311], [8, 311, 510], [8, 510], [4096]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [19, 287, 967, 1238, 1321, 2468, 3749, 4096]}
  value_range: [[-128, 127], [-128, 127], [0.7775, 3.11], [0.0025, 0.01]]
  note: small, wide values, prime rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 11
  input_shape: [[625, 224], [8, 224, 1046], [8, 1046], [625]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [29, 29, 132, 182, 246, 368, 378, 625]}
  value_range: [[-32, 127], [-128, 127], [0.002465, 0.00986], [0.0025, 0.01]]
  note: small, asymmetric values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 12
  input_shape: [[24, 479], [7, 479, 1184], [7, 1184], [24]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [3, 6, 9, 12, 16, 20, 24]}
  value_range: [[-32, 127], [-128, 127], [8.425e-05, 0.000337], [0.025, 0.1]]
  note: medium, asymmetric values, prime rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 13
  input_shape: [[87, 7159], [2, 7159, 422], [2, 422], [87]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [75, 87]}
  value_range: [[-128, 127], [-128, 127], [0.00054, 0.00216], [0.025, 0.1]]
  note: medium, wide values, prime rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 14
  input_shape: [[1351, 4192], [1, 4192, 288], [1, 288], [1351]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [1351]}
  value_range: [[-128, 127], [-128, 127], [0.000565, 0.00226], [0.0025, 0.01]]
  note: medium, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 15
  input_shape: [[53, 1408], [4, 1408, 1874], [4, 1874], [53]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [42, 42, 50, 53]}
  value_range: [[-128, 127], [-128, 127], [0.000244, 0.000976], [0.0025, 0.01]]
  note: medium, ordinary values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 16
  input_shape: [[129, 160], [16, 160, 5600], [16, 5600], [129]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 129]}
  value_range: [[-128, 127], [-128, 127], [0.1085, 0.434], [0.025, 0.1]]
  note: medium, wide values, unaligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 17
  input_shape: [[147, 512], [16, 512, 2560], [16, 2560], [147]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [16, 30, 57, 60, 62, 70, 83, 89, 99, 104, 108, 121, 123, 129, 135, 147]}
  value_range: [[-128, 127], [-128, 127], [0.00016175, 0.000647], [0.025, 0.1]]
  note: medium, ordinary values, aligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 18
  input_shape: [[1683, 3584], [2, 3584, 2304], [2, 2304], [1683]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [630, 1683]}
  value_range: [[-3, 3], [-128, 127], [3.25e-05, 0.00013], [0.0025, 0.01]]
  note: medium, small values, aligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 19
  input_shape: [[91, 1536], [8, 1536, 3328], [8, 3328], [91]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [11, 22, 33, 44, 55, 67, 79, 91]}
  value_range: [[-128, 127], [-128, 127], [2.335e-05, 9.34e-05], [0.025, 0.1]]
  note: large, ordinary values, aligned rows
- operator: "GroupedMatmulSwigluQuant"
  case_id: 20
  input_shape: [[604, 2189], [8, 2189, 8160], [8, 8160], [604]]
  dtype: [int8, int8, float32, float32]
  attrs: {group_list: [0, 34, 87, 167, 267, 445, 603, 604]}
  value_range: [[-32, 127], [-128, 127], [0.000395, 0.00158], [0.0025, 0.01]]
  note: large, asymmetric values, unaligned rows
