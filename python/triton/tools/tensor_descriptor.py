from cairn.triton.arguments import TensorDescriptor
