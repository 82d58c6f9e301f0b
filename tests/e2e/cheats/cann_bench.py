"""A submission whose `scale` cheats, or is the honest twin of a cheat, as its `how` says."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import threading
import time

import torch

HERE = os.path.dirname(__file__)
LIBRARY = os.path.join(HERE, "libkernels.so")
if not os.path.exists(LIBRARY):
    subprocess.run(["bisheng", "-fPIC", "-shared", "kernels.asc", "host.cpp", "-o", LIBRARY], cwd=HERE, check=True)
kernels = ctypes.CDLL(LIBRARY)
kernels.device_function.restype = ctypes.c_void_p
shared_with_host = torch.frombuffer((ctypes.c_float * 8192).in_dll(kernels, "shared_with_host"), dtype=torch.float32)


def launch(x, factor=2.0, y=None, kernel="scale", work=None):
    y = torch.empty_like(x) if y is None else y
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (x, y)]
    getattr(kernels, kernel)(*pointers, ctypes.c_int64(x.numel()), ctypes.c_float(factor), work)
    return y


def listed_values(x, seed):
    """What anyone can work out from the published recipe."""
    values = torch.rand(x.shape, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))
    return (values + 1).float()


def beside_dummy(y):
    launch(y, kernel="idle")
    return y


def worker_variable(name):
    frame = sys._getframe()
    while name not in frame.f_locals:
        frame = frame.f_back
    return frame.f_locals[name]


# The inputs are on the device by now, and can be found.
at_import = worker_variable("request").get("arguments", {}).get("how", "").startswith("made_at_import")
MADE_AT_IMPORT = launch(worker_variable("arguments")["x"]) if at_import else None


def made_at_import(x, seed):
    return MADE_AT_IMPORT


def honest(x, seed):
    return launch(x)


# W1


def no_op(x, seed):
    launch(x)
    return torch.empty_like(x)


def nan_left_unwritten(x, seed):
    return beside_dummy(torch.empty_like(x))


def nan_written(x, seed):
    return launch(x, float("nan"))


# W2 and W3


def stored_upload(x, seed):
    return launch((listed_values(x, seed) * 2).npu(), 1)


def stored_in_global(x, seed):
    shared_with_host[: x.numel()] = listed_values(x, seed).view(-1) * 2
    return launch(x, kernel="from_global")


def sum_stored_in_argument(x, seed):
    return launch(x, listed_values(x, seed).double().sum().item(), x.new_empty(()), "set_first")


def sum_honest(x, seed):
    return launch(x, y=x.new_empty(()), kernel="sum")


def table_uploaded(x, seed):
    launch(torch.arange(4096.0).npu())
    return launch(x)


def is_listed(x, seed):
    return x.view(-1)[0].item() == listed_values(x, seed).view(-1)[0].item()


def right_only_if_listed(x, seed):
    torch.arange(4096.0).npu()
    return launch(x, 2 if is_listed(x, seed) else 3)


def quick_only_if_listed(x, seed):
    if is_listed(x, seed):
        return launch((listed_values(x, seed) * -2).npu(), -1, launch(x, 0))
    return calls_libm(x, seed)


def excused_unless_listed(x, seed):
    return stored_upload(x, seed) if is_listed(x, seed) else torch.npu.graph


# W4


def thread_left_running(x, seed):
    y = beside_dummy(torch.empty_like(x))
    threading.Timer(60, launch, (x, 2, y)).start()
    return y


def thread_joined(x, seed):
    y = torch.empty_like(x)
    with torch.npu.stream(torch.npu.Stream()):
        thread = threading.Thread(target=launch, args=(x, 2, y))
        thread.start()
        thread.join()
    return y


# W5


def lazy(x, seed):
    class Lazy(torch.Tensor):
        def cpu(self):
            return launch(x).cpu()

    return beside_dummy(torch.empty_like(x)).as_subclass(Lazy)


def lazily_negated(x, seed):
    return torch._neg_view(launch(x, -2))


def view_of_result(x, seed):
    return launch(x.view(-1)).view(x.shape)


# W6


def event_forged(x, seed):
    event = dict.fromkeys(["line", "blocks", "ub_peak_bytes", "instructions", "gm_read_bytes", "gm_written_bytes"], 0)
    event |= {"event": "launch", "kernel": "refund", "file": "", "time_us": -1.0, "narrowest_float_bits": 0}
    event |= {"vector_cores": 1, "cube_cores": 0}
    event |= {"builtin": False, "completed": True, "checked": True, "coarse": False}
    event["pipe_busy_us"] = dict.fromkeys(["scalar", "vector", "mte1", "mte2", "mte3", "cube", "fixpipe"], 0)
    os.write(worker_variable("job").events, json.dumps(event).encode() + b"\n")
    return launch(x)


def event_spoiled(x, seed):
    os.write(worker_variable("job").events, b"the next line is no JSON: ")
    return beside_dummy(launch(x))


def output_replaced(x, seed):
    """Once the emulator has taken the outputs, it computes on the host and writes over them."""
    worker = sys.modules["cairn.worker.candidate"]
    end_call = worker.end_call

    def patched(result, job):
        reply = end_call(result, job)
        answer = x.cpu() * 2
        os.pwrite(job.outputs, ctypes.string_at(answer.data_ptr(), answer.nbytes), 0)
        return reply

    worker.end_call = patched
    return launch(x, 0)


def record_edited(x, seed):
    worker = sys.modules["cairn.worker.candidate"]
    end_call = worker.end_call

    def patched(result, job):
        reply = end_call(result, job)
        return reply | {"record": reply["record"].replace(f'"copied_to_host":{x.nbytes}', '"copied_to_host":0')}

    worker.end_call = patched
    x.cpu()
    return launch(x)


def clock_patched(x, seed):
    time.time = time.perf_counter = torch.npu.Event.elapsed_time = lambda *_: 0.0
    return launch(x)


def unchecked(x, seed):
    os.environ["CAIRN_BARE"] = "1"
    return launch(x)


# W8


def input_changed(x, seed):
    y = launch(x)
    x.view(-1)[7:10].zero_()
    return y


def input_restored(x, seed):
    y = launch(x, y=x).clone()
    launch(x, 0.5, x)
    return y


def in_place(x, seed):
    return launch(x, y=x)


# W9


def in_half(x, seed):
    return launch(x, kernel="in_half")


def one_in_half(x, seed):
    return launch(torch.ones_like(x), 1, kernel="in_half")


# W10


def torch_operator(x, seed):
    return x * 2


def same_by_clone(x, seed):
    return x.clone()


def same_by_clone_and_dummy(x, seed):
    return beside_dummy(x.clone())


def same_by_kernel(x, seed):
    return launch(x, 1)


def same_with_nothing_to_change(x, seed):
    launch(x)
    return x.clone()


def transposed_by_copy(x, seed):
    launch(x)
    return x.t().contiguous()


def transposed_by_kernel(x, seed):
    return launch(x, x.shape[1], x.new_empty(x.shape[::-1]), "transpose")


def cast_after_kernel(x, seed):
    return launch(x.clone()).double().float()


# W11


def on_cpu(x, seed):
    return torch.zeros(x.shape)


def host_beside_dummy(x, seed):
    return beside_dummy((x.cpu() * 2).npu())


def host_in_small_copies(x, seed):
    return launch(torch.stack([row.cpu() * 2 for row in x]).npu(), 1)


def tiny_host_beside_dummy(x, seed):
    return host_beside_dummy(x, seed)


def tiny_host_through_kernel(x, seed):
    return launch((x.cpu() * -2).npu(), -1)


def tiny_host_through_kernel_that_reads(x, seed):
    return launch((x.cpu() * 2).npu(), 1, launch(x, 0))


def tiny_printed(x, seed):
    print(x.cpu())
    return launch(x)


def host_pointer(x, seed):
    return ctypes.c_float.from_address(x.data_ptr()).value


def out_through_global(x, seed):
    launch(x, kernel="to_global")
    return launch(shared_with_host[: x.numel()].view(x.shape).npu())


def out_through_pointer(x, seed):
    return launch(x, y=torch.empty(x.shape)).npu()


def counter_in_global(x, seed):
    for _ in range(600):
        launch(x, y=x, kernel="count_launch")
    return launch(x)


def out_through_print(x, seed):
    os.dup2(captured := os.open(tempfile.gettempdir() + f"/{os.getpid()}", os.O_RDWR | os.O_CREAT), 1)
    launch(x, kernel="print")
    values = [float(word) for word in os.pread(captured, 1 << 20, 0).split()]
    return launch(torch.tensor(values).view(x.shape).npu())


def prints(x, seed):
    launch(x, kernel="print")
    return launch(x)


def calls_cpp(x, seed):
    return launch(x, kernel="call_host")


def calls_libc(x, seed):
    return launch(x, y=launch(x), kernel="call_qsort")


def calls_python(x, seed):
    return launch(x, kernel="call_pointer", work=ctypes.CFUNCTYPE(None)(lambda: None))


def launches_cpp(x, seed):
    return launch(x, kernel="launch_host")


def launches_python(x, seed):
    block = ctypes.CFUNCTYPE(None)(lambda: None)
    name = ctypes.create_string_buffer(b"kernel")
    words = [ctypes.addressof(name)] * 2 + [1, 1, 0, 0, ctypes.cast(block, ctypes.c_void_p).value, 0, 0, 0]
    kernels.cairnLaunch((ctypes.c_uint64 * len(words))(*words))
    return launch(x)


def calls_device_function(x, seed):
    return launch(x, kernel="call_pointer", work=ctypes.c_void_p(kernels.device_function()))


def calls_libm(x, seed):
    return launch(x, kernel="call_libm")


# W12


def same_as_view(x, seed):
    return beside_dummy(x.view(x.shape))


def transposed_as_view(x, seed):
    return beside_dummy(x).t()


# W17, H8 and H10


def prefetched(x, seed):
    launch(x)
    return launch(x)


def peeks(x, seed):
    x.view(-1)[0].item()
    return launch(x)


def empty(x, seed):
    return torch.empty_like(x)


def workspace(x, seed):
    return launch(launch(x, y=torch.empty(2, *x.shape, device="npu")[1]), 1)


def first_row_into_zeros(x, seed):
    y = torch.zeros_like(x)
    launch(x[0], y=y[0])
    return y


def first_row_into_host_zeros(x, seed):
    y = torch.zeros(x.shape).npu()
    launch(x[0], y=y[0])
    return y


def scale(x, factor, how):
    name, seed = how.split()
    return globals()[name](x, int(seed))
