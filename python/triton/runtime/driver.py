"""What a launcher may ask about the device."""

from types import SimpleNamespace

from ..backends.ascend.driver import NPUDriver

active = default = NPUDriver()
driver = SimpleNamespace(active=active, default=default)
