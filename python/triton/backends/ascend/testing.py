from typing import Any

from ...testing import do_bench


def do_bench_npu(
    funcs: Any,
    warmup: int = 5,
    active: int = 30,
    clear_l2_cache: bool = False,
    prof_dir: Any = None,
    keep_res: bool = False,
) -> Any:
    """The modelled milliseconds of a function, or of each in a list of several."""
    times = [do_bench(function) for function in (funcs if isinstance(funcs, list) else [funcs])]
    return times[0] if len(times) == 1 else times
