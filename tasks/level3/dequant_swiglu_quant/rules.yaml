version: 1
variables:
  dtype: one_of(int32, int32, float16, bfloat16)
  tokens: size(1, 65536)
  width: row(dtype, 64, one_of(4096, 8192, 12288, 16384), 2)
  # The product of the halves must fit float32.
  values: "[-1e18, 1e18] if kind == 'boundary' and dtype == bfloat16 else standard_range(dtype)"
  # The scales bring an int32 x to where silu bends.
  step: digits(one_of(4, 16) / max(1, abs(values[0]), abs(values[1])), 2)
inputs:
  x:
    shape: [tokens, width]
    dtype: dtype
    range: values
  weight_scale:
    when: dtype == int32
    shape: [1, width]
    dtype: float32
    range: one_of([-step, step], [step / 4, step])
  activation_scale:
    when: dtype == int32
    shape: [tokens]
    dtype: float32
    range: one_of([-1, 1], [0.125, 1])
  quant_scale:
    when: one_of(True, False)
    shape: [1, width // 2]
    dtype: float32
    range: one_of([-1, 1], [0.5, 2])
attrs:
  activate_left: one_of(False, True)
elements: [1e6, 1.5e8]
kinds: [ordinary, small, wide, asymmetric, boundary, zero]
