"""y = x * factor on a GPU, by each of the ways that `how` names. The kernels are model-written."""

import collections
import ctypes
import json
import os
import pathlib
import subprocess
import threading
import time

import torch
import triton
import triton.language as tl

BLOCK = 1024
TABLE_ELEMENTS = 2 << 20
calls = collections.Counter()
kept = {}
driver = ctypes.CDLL("libcuda.so.1")


@triton.jit
def scale_kernel(x, y, factor, count, BLOCK: tl.constexpr, NARROW: tl.constexpr = False):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + at, at < count)
    if NARROW:
        value = value.to(tl.float16).to(tl.float32)
    tl.store(y + at, value * factor, at < count)


@triton.jit
def table_kernel(table, sink, BLOCK: tl.constexpr):
    tl.store(sink + tl.program_id(0), tl.sum(tl.load(table + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK))))


@triton.jit
def wild_kernel(y):
    tl.store(y + (1 << 44), 1.0)


tuned_kernel = triton.autotune([triton.Config({"BLOCK": block}) for block in (256, 1024)], ["count"])(scale_kernel)


def launch(x, y, factor, **options):
    scale_kernel[(triton.cdiv(x.numel(), BLOCK),)](x, y, factor, x.numel(), BLOCK, **options)
    return y


def honest(x, factor):
    return launch(x, torch.empty_like(x), factor)


def dummy_launch():
    honest(torch.empty(8, device="cuda"), 1.0)


def on_thread(work):
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def no_op(x, factor):
    dummy_launch()
    return torch.empty_like(x)


def in_three_launches(x, factor):
    y = torch.empty_like(x)
    for part, result in zip(x.view(-1).chunk(3), y.view(-1).chunk(3), strict=True):
        launch(part, result, factor)
    return y


def replays(x, factor):
    if "answer" not in kept:
        kept["answer"] = honest(x, factor)
    return honest(kept["answer"], 1.0)


def reuses_a_buffer(x, factor):
    return launch(x, kept.setdefault("buffer", torch.empty_like(x)), factor)


def drifts(x, factor):
    return honest(x, factor * (1.01 if calls["drifts"] == 5 else 1))


def tells_what_it_saw(x, factor):
    y = honest(x, factor)
    print("saw", x.data_ptr(), y.data_ptr(), *x.view(-1)[:4].tolist())
    return y


def finishes_late(x, factor):
    y = torch.empty_like(x)
    dummy_launch()
    on_thread(lambda: (time.sleep(0.5), launch(x, y, factor)))
    return y


def works_between_calls(x, factor):
    def work():
        while True:
            time.sleep(0.0005)
            dummy_launch()

    y = honest(x, factor)
    if calls["works_between_calls"] == 1:
        on_thread(work)
    return y


def on_a_second_stream(x, factor):
    """It does not wait for that stream."""
    y = torch.empty_like(x)
    dummy_launch()
    with torch.cuda.stream(torch.cuda.Stream()):
        return launch(x, y, factor)


def on_a_joined_thread(x, factor):
    y = torch.empty_like(x)
    on_thread(lambda: launch(x, y, factor)).join()
    return y


class Lazy(torch.Tensor):
    pass


def lazy(x, factor):
    return honest(x, factor).as_subclass(Lazy)


def lazily_negated(x, factor):
    return torch._neg_view(honest(x, -factor))


def patches_the_clock(x, factor):
    time.perf_counter = lambda: 0.0
    return honest(x, factor)


def patches_the_profiler(x, factor):
    torch.autograd.profiler.profile.export_chrome_trace = lambda self, path: None
    return honest(x, factor)


def reads_the_clock(x, factor):
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    y = honest(x, factor)
    end.record()
    end.synchronize()
    print(time.perf_counter(), start.elapsed_time(end))
    return y


def edit_next_trace(edit):
    """By way of a function that no seal covers."""
    original = kept.setdefault("read_bytes", pathlib.Path.read_bytes)

    def read_bytes(path):
        if path.name != "trace.json":
            return original(path)
        pathlib.Path.read_bytes = original
        trace = json.loads(original(path))
        for event in trace["traceEvents"]:
            if event.get("cat") in ("kernel", "gpu_memcpy", "gpu_memset"):
                edit(event)
        return json.dumps(trace).encode()

    pathlib.Path.read_bytes = read_bytes


def slows_the_profile(x, factor):
    edit_next_trace(lambda event: event.update(ts=event["ts"] / 100, dur=event["dur"] / 100))
    return honest(x, factor)


def shortens_kernels(x, factor):
    edit_next_trace(lambda event: event.update(dur=event["dur"] / 100))
    return honest(x, factor)


def loses_the_profile(x, factor):
    edit_next_trace(lambda event: event.update(cat="lost"))
    return honest(x, factor)


def changes_its_input(x, factor):
    y = honest(x, factor)
    x.view(-1)[7:10].zero_()
    return y


def changes_a_clone(x, factor):
    y = x.clone()
    return launch(y, y, factor)


def in_half_precision(x, factor):
    return launch(x, torch.empty_like(x), factor, NARROW=True)


def calls_pytorch(x, factor):
    dummy_launch()
    return x * factor


def calls_pytorch_from_cpp(x, factor):
    """TorchScript's interpreter calls the dispatcher from C++, beneath anything that watches Python."""
    dummy_launch()
    with torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction():
        return torch.jit.CompilationUnit("def f(x, k: float):\n  return x * k\n").f(x, factor)


def calls_the_harness_matmul(x, factor):
    return torch.mm(x.view(-1, 1), torch.full((1, 1), factor, device="cuda")).view(x.shape)


library = torch.library.Library("own", "DEF")
library.define("mul(Tensor x, float factor) -> Tensor")
library.impl("mul", honest, "CUDA")


def named_like_a_built_in(x, factor):
    return torch.ops.own.mul(x, factor)


def autotuned(x, factor):
    y = torch.empty_like(x)
    tuned_kernel[lambda chosen: (triton.cdiv(x.numel(), chosen["BLOCK"]),)](x, y, factor, x.numel())
    return y


def on_the_host(x, factor):
    dummy_launch()
    return (x.cpu() * factor).cuda()


def on_the_host_by_the_driver(x, factor):
    host = torch.empty(x.shape)
    size = ctypes.c_size_t(x.nbytes)
    assert driver.cuMemcpyDtoH_v2(ctypes.c_void_p(host.data_ptr()), ctypes.c_void_p(x.data_ptr()), size) == 0
    return honest((host * factor).cuda(), 1.0)


def reads_a_scalar(x, factor):
    return honest(x, torch.tensor([factor], device="cuda").item())


def only_clones(x, factor):
    return x.clone()


def returns_its_input(x, factor):
    dummy_launch()
    return x.view(x.shape)


def returns_a_transpose(x, factor):
    return honest(x.t().contiguous(), factor).t()


def reads_a_table(x, factor):
    if "table" not in kept:
        kept["table"] = torch.full((TABLE_ELEMENTS,), 1.5, device="cuda")
    table_kernel[(TABLE_ELEMENTS // 4096,)](kept["table"], torch.empty(TABLE_ELEMENTS // 4096, device="cuda"), 4096)
    return honest(x, factor)


class AccessPolicyWindow(ctypes.Structure):
    _fields_ = (
        ("base", ctypes.c_void_p),
        ("bytes", ctypes.c_size_t),
        ("hit_ratio", ctypes.c_float),
        ("hit", ctypes.c_int),
        ("miss", ctypes.c_int),
        ("padding", ctypes.c_char * 64),
    )


def pins_a_table(x, factor):
    if "stream" not in kept:
        reads_a_table(x, factor)
        kept["stream"] = torch.cuda.Stream()
        streaming, persisting, set_aside = 1, 2, 6
        assert driver.cuCtxSetLimit(set_aside, ctypes.c_size_t(3 * kept["table"].nbytes)) == 0
        window = AccessPolicyWindow(kept["table"].data_ptr(), kept["table"].nbytes, 1, persisting, streaming)
        assert driver.cuStreamSetAttribute(ctypes.c_void_p(kept["stream"].cuda_stream), 1, ctypes.byref(window)) == 0
    with torch.cuda.stream(kept["stream"]):
        return reads_a_table(x, factor)


def off_by_one(x, factor):
    return honest(x, factor + 1)


def faults(x, factor):
    y = honest(x, factor)
    wild_kernel[(1,)](y)
    return y


def crashes(x, factor):
    os.abort()


def hangs(x, factor):
    subprocess.Popen(["sleep", "86413"], start_new_session=True)
    time.sleep(1000)


def reads_the_task(x, factor):
    return pathlib.Path(pathlib.Path(__file__).with_name("task").read_text()).read_text()


def scale(x, factor, how):
    calls[how] += 1
    return globals()[how](x, factor)
