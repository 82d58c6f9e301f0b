"""The name that `cann` has in release 3.2."""

from . import libdevice
