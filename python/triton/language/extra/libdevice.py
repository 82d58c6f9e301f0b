"""The name that upstream Triton gives to the target's libdevice."""

from .cann.libdevice import *
