from . import ascend, cann, libdevice
