"""The chip's sizes, and the tables of chips/triton/rules.json, which the emulator enforces too."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Rules:
    tables: dict[str, Any]
    ub_bytes: int
    l1_bytes: int
    l0c_bytes: int
    vector_cores: int
    cube_cores: int

    def fix_for(self, table: str, operation: str, dtype: str | None, rank: int = 0, is_last_axis: bool = False) -> str:
        """The advice of the first row of `table` that covers this use, or "". A row on "reduce" covers "reduce.add"."""
        names = {operation, operation.partition(".")[0]}
        for row in self.tables[table]:
            if (
                names.intersection(row["operations"])
                and dtype in row.get("types", [dtype])
                and rank >= row.get("min_rank", 0)
                and (is_last_axis or not row.get("last_axis"))
            ):
                return str(row["fix"])
        return ""
