from . import get_ascend_devices, tensor_descriptor
