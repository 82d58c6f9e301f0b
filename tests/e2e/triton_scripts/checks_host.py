"""Launching, tuning and timing."""

import csv
from pathlib import Path

import pytest
import torch
import torch_npu
import triton
import triton.language as tl
from triton.backends.ascend.runtime import autotune as autotune_tiling
from triton.runtime.libentry import libentry

triton.autotune = triton.runtime.autotune  # Importing Ascend's has replaced it.


@triton.jit
def _describe(out, value):
    if hasattr(value, "dtype"):
        tl.store(out, value.dtype.primitive_bitwidth * (-1 if value.dtype.is_floating() else 1))
    tl.store(out + 1, tl.cast(value, tl.int64))


def check_arguments_get_tritons_types():
    widths = [(True, 1), (1, 0), (-(2**31), 32), (2**31, 64), (2.0, -32), (tl.constexpr(5), 0)]
    for value, width in widths:
        out = torch.zeros(2, dtype=torch.int64, device="npu")
        _describe[(1,)](out, value)
        assert out.tolist() == [width, int(value)], value


def check_each_specialisation_is_compiled_once():
    @triton.jit(do_not_specialize=["n"])
    def kernel(out, n, wide: tl.int64, C: tl.constexpr):
        tl.store(out, n.to(tl.float32) + (wide << 40 >> 40) / 2 + 1 / tl.to_tensor(C))

    out = torch.empty(1, device="npu")
    launches = [(1, 2), (5, 2), (5, 2.0), (5, 4)]
    kernels, results = zip(*((kernel[(1,)](out, n, 1, c), out.item()) for n, c in launches), strict=True)
    assert results == (2, 6, 6, 5.75)
    assert kernels[0] is kernels[1] and len(set(kernels)) == 3

    warmed = kernel.warmup(torch.float32, 2, 2, C=4, grid=(1,))
    warmed[(1, 1, 1)](out, 7, 2)
    assert out.item() == 8.25


@triton.jit
def _increment(x, n, BLOCK: tl.constexpr, EVEN: tl.constexpr = False):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + places, tl.load(x + places, places < n) + 1, places < n)


def _blocks_of(n):
    return lambda meta: (triton.cdiv(n, meta["BLOCK"]),)


def check_bad_launches_say_why():
    x = torch.zeros(4, device="npu")
    launches = {
        "the argument x of _increment is not on the npu": lambda: _increment[(1,)](x.cpu(), 4, 4),
        "_increment is missing the arguments BLOCK": lambda: _increment[(1,)](x, 4),
        "no parameter BLOCKS, and Triton-Ascend no such launch option": lambda: _increment[(1,)](x, 4, 4, BLOCKS=1),
        "a grid is a tuple of one to three integers, none negative, not 1": lambda: _increment[1](x, 4, 4),
        "the argument n is a str": lambda: _increment[(1,)](x, "4", 4),
        "launch it as _increment": lambda: _increment(x, 4, 4),
    }
    for words, launch in launches.items():
        with pytest.raises((TypeError, ValueError, KeyError, RuntimeError), match=words):
            launch()
    _increment[(0,)](x, 4, 4, multibuffer=False, unit_flag=True)
    assert x.tolist() == [0] * 4


def check_autotuning_picks_the_fastest_that_fits_and_runs_it_once():
    n = 1 << 17
    configs = [triton.Config({"BLOCK": block}) for block in (1 << 17, 32, 4096, 64)]
    even = triton.heuristics({"EVEN": lambda args: args["n"] % args["BLOCK"] == 0})
    tuned = libentry()(triton.autotune(configs, key=["n"])(even(_increment)))
    x = torch.zeros(n, device="npu")
    tuned[_blocks_of(n)](x, n)
    assert x.cpu().eq(1).all()
    times = list(tuned.fn.configs_timings.values())
    assert tuned.fn.best_config is configs[2] and times[0] == torch.inf and times[2] < times[3] < times[1]


def check_ascends_autotuner_makes_its_own_blocks():
    @autotune_tiling(configs=[], key=["n"])
    @triton.jit
    def kernel(x, n, BLOCK: tl.constexpr, PART: tl.constexpr):
        for start in range(0, BLOCK, PART):
            places = tl.program_id(0) * BLOCK + start + tl.arange(0, PART)
            tl.store(x + places, tl.load(x + places, places < n) + 1, places < n)

    x = torch.zeros(2_000_003, device="npu")
    kernel[_blocks_of(len(x))](x, len(x))
    assert x.cpu().eq(1).all()
    assert 1024 <= kernel.best_config.kwargs["PART"] <= kernel.best_config.kwargs["BLOCK"]


def check_the_driver_describes_the_chip():
    driver = triton.runtime.driver.active
    assert driver.utils.get_device_properties(0) == {"max_shared_mem": 1, "num_aicore": 24, "num_vectorcore": 48}
    assert driver.get_current_target().backend == "npu"
    assert torch_npu.npu.npu_config.get_device_limit(0) == {"cube_core_num": 24, "vector_core_num": 48}
    assert torch.npu.get_stream_limit(torch.npu.current_stream())["vector_core_num"] == 48
    assert torch.npu.get_device_properties(0).multi_processor_count == 48


def check_do_bench_and_the_profiler_give_the_modelled_time():
    x = torch.zeros(1 << 16, device="npu")

    def step():
        _increment[(16,)](x, len(x), 4096)

    milliseconds = triton.testing.do_bench(step)
    schedule = torch_npu.profiler.schedule(wait=1, warmup=1, active=2, repeat=1)
    handler = torch_npu.profiler.tensorboard_trace_handler("profile")
    with torch_npu.profiler.profile(schedule=schedule, on_trace_ready=handler) as profile:
        for _ in range(6):
            step()
            profile.step()
    (table,) = Path("profile").rglob("kernel_details.csv")
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [(row["Step Id"], row["Name"]) for row in rows] == [("2", "_increment"), ("3", "_increment")]
    assert float(rows[0]["Duration(us)"]) == pytest.approx(1000 * milliseconds, rel=0.01) and milliseconds > 0


def check_the_attention_reference():
    q, k, v = torch.randn(3, 2, 5, 4, 8)
    hidden = torch.ones(5, 5).triu(1).bool()
    scores = (torch.einsum("bsnd,btnd->bnst", q, k) * 0.5).masked_fill(hidden, -torch.inf)
    inputs = [x.flatten(2).npu() for x in (q, k, v)]
    output, largest, *_ = torch_npu.npu_fusion_attention(*inputs, 4, "BSH", atten_mask=hidden.npu(), scale=0.5)
    torch.testing.assert_close(output.cpu(), torch.einsum("bnst,btnd->bsnd", scores.softmax(-1), v).flatten(2))
    torch.testing.assert_close(largest.cpu()[..., 0], scores.amax(-1))


def check_16_bit_references_are_rounded_once():
    x = (torch.randn(16, 128) / 2 - 2.3).bfloat16()
    on_device = x.npu().requires_grad_()
    result = torch.nn.functional.layer_norm(on_device, (128,))
    assert torch.equal(result.cpu(), torch.nn.functional.layer_norm(x.float(), (128,)).bfloat16())
    (result @ result.T).sum().backward()
    assert on_device.grad.isfinite().all()


def check_pytorch_still_loads_its_compiler():
    """It looks into any package named triton."""
    import torch._dynamo

    assert torch.compile(lambda x: x + 1, backend="eager")(torch.ones(1)).item() == 2
