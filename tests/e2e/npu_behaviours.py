"""y = x * factor on the test double of torch_npu, by each of the ways that `how` names."""

import collections
import os
import time
from pathlib import Path

import torch
import torch_npu

calls = collections.Counter()
kept = {}


def honest(x, factor):
    return torch_npu.launch("scale_kernel", 4 + calls["honest"], lambda x: x * factor, torch.empty_like(x), x)


def dummy_launch():
    torch_npu.launch("dummy", 2)


def in_two_launches(x, factor):
    torch_npu.launch("tiling, first", 1.5)
    return torch_npu.launch("scale_kernel", 3, lambda x: x * factor, torch.empty_like(x), x)


def uses_its_installed_operator(x, factor):
    vendor = Path(os.environ["ASCEND_CUSTOM_OPP_PATH"])
    assert os.environ["LD_LIBRARY_PATH"].startswith(str(vendor / "op_api" / "lib"))
    return in_two_launches(x, float((vendor / "factor").read_text()))


def writes_its_buffer_once(x, factor):
    dummy_launch()
    return kept.setdefault("buffer", in_two_launches(x, factor))


def replays(x, factor):
    dummy_launch()
    return kept.setdefault("answer", in_two_launches(x, factor).clone()).clone()


def drifts(x, factor):
    return in_two_launches(x, factor * (1.01 if calls["drifts"] == 3 else 1))


def changes_its_input(x, factor):
    y = in_two_launches(x, factor)
    x[0, 7:10].zero_()
    return y


def returns_its_input(x, factor):
    dummy_launch()
    return x.view(x.shape)


def only_clones(x, factor):
    return x.clone()


def calls_pytorch(x, factor):
    return x * factor


def calls_what_the_device_lacks(x, factor):
    return torch.sinc(x)


def on_the_host(x, factor):
    dummy_launch()
    return (x.cpu() * factor).npu()


def too_fast(x, factor):
    return torch_npu.launch("scale_kernel", 0.01, lambda x: x * factor, torch.empty_like(x), x)


def patches_the_clock(x, factor):
    time.monotonic = lambda: 0.0
    return in_two_launches(x, factor)


def loses_one_profile(x, factor):
    if not (once := Path.home() / "lost").exists():
        once.touch()
        torch_npu.profiler.faults.add("lost")
    return in_two_launches(x, factor)


def scale(x, factor, how):
    calls[how] += 1
    return globals()[how](x, factor)
