"""How many workers a run asks a cluster for, and how large."""

from dataclasses import dataclass

DEVICES = {"npu": "NPU", "cuda": "GPU"}
USUAL_MOST_CPUS = 8
CASES_ON_A_DEVICE = 2  # One has the device while the one before it is being judged.

Resources = dict[str, float]


@dataclass(frozen=True)
class Shape:
    cpus: int
    device: str | None

    @property
    def lanes(self) -> int:
        return CASES_ON_A_DEVICE if self.device else self.cpus

    def count_on(self, nodes: list[Resources]) -> int:
        needs = {"CPU": self.cpus} | ({self.device: 1} if self.device else {})
        return sum(int(min(node.get(name, 0) // amount for name, amount in needs.items())) for node in nodes)

    def __str__(self) -> str:
        return f"{self.cpus} CPU" + (f" and 1 {self.device}" if self.device else "")


def choose_shape(target: str, worker_cpus: int, nodes: list[Resources]) -> Shape:
    """Unless `worker_cpus` says, as large as fits every node that can serve: each worker builds the submission."""
    device = DEVICES.get(target)
    serving = [node for node in nodes if Shape(1, device).count_on([node])]
    shares = [node["CPU"] // (node[device] if device else 1) for node in serving]
    return Shape(worker_cpus or max(1, int(min([*shares, USUAL_MOST_CPUS if shares else 1]))), device)
