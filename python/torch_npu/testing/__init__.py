"""The part of torch_npu's test helpers that operators' own tests use."""
