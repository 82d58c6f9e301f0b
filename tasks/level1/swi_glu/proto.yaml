operator:
  name: SwiGlu
  category: Elementwise
  difficulty: L1
  schema: swi_glu(Tensor input, int dim=-1) -> Tensor output
  formula: output = a * sigmoid(a) * b, where a and b are the first and second halves of input along dim
  description: A gated linear unit with the SiLU activation.
  shape_support: Rank 1 to 5, with an even size along dim and any other sizes.
  attrs:
  - name: dim
    type: int
    default: -1
    description: The axis to halve. A negative one counts from the last.
  inputs:
  - name: input
    description: Both halves. Its size along dim is even.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: output
    description: Same dtype as input, and half its size along dim.
    dtype: [float16, bfloat16, float32]
