"""The name that `cann` has in early releases."""

from . import libdevice
