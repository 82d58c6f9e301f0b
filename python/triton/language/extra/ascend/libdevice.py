from ..cann.libdevice import *
