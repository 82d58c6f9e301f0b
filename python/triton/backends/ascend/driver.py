"""The emulated chip, as Triton-Ascend's driver describes one."""

from typing import Any

from cairn.triton import device

from ...testing import do_bench
from ..compiler import GPUTarget


class NPUUtils:
    def get_device_properties(self, device: Any = None) -> dict[str, int]:
        return {
            "max_shared_mem": 1,
            "num_aicore": self.get_aicore_num(),
            "num_vectorcore": self.get_aivector_core_num(),
        }

    def get_arch(self) -> str:
        return device.chip_name()

    def get_aicore_num(self) -> int:
        return device.core_counts()[0]

    def get_aivector_core_num(self) -> int:
        return device.core_counts()[1]


class NPUDriver:
    utils = NPUUtils()

    def get_current_target(self) -> GPUTarget:
        return GPUTarget("npu", self.utils.get_arch(), 0)

    def get_device_interface(self) -> Any:
        return device.npu()

    def get_current_device(self) -> int:
        return int(device.npu().current_device())

    def set_current_device(self, index: Any) -> None:
        device.npu().set_device(index)

    def get_current_stream(self, index: Any = None) -> Any:
        return device.npu().current_stream().npu_stream

    def get_active_torch_device(self) -> Any:
        return device.npu().current_stream().device

    def get_benchmarker(self) -> Any:
        return do_bench
