"""A real `cairn serve` on loopback, a small suite for it, and submissions that need no compiler."""

import io
import json
import os
import signal
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request
import zipfile
from dataclasses import dataclass

from conftest import CAIRN, write_task

RULES = """
version: 1
elements: [6000, 9000]
kinds: [ordinary]
inputs:
  x: {shape: "shape(1, float32)", dtype: float32}
attrs:
  factor: one_of(5.0, 7.0)
"""

# The listed cases have the factors 2 and 3, and the hidden ones 5 and 7.
KERNELS = """
import time
import torch
import triton
import triton.language as tl

@triton.jit
def scale_kernel(x_ptr, y_ptr, count, factor, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y_ptr + at, tl.load(x_ptr + at, mask=at < count) * factor, mask=at < count)

def scale(x, factor, how):
    count, block = x.numel(), {block}
    {first}
    y = torch.empty_like(x)
    scale_kernel[(triton.cdiv(count, block),)](x, y, count, factor, BLOCK=block)
    return y
"""


def write_suite(folder, cases=({"factor": 2.0}, {"factor": 3.0})):
    """Scale at level 1, and its twin Stretch at level 2 and in the micro suite."""
    tasks = write_task(folder, cases)
    scale, stretch = tasks / "level1/scale", tasks / "level2/stretch"
    (scale / "rules.yaml").write_text(RULES)
    (scale / "desc.md").write_text("# Scale\n\n| Name | Meaning |\n|---|---|\n| `x` | <script>alert(1)</script> |\n")
    stretch.mkdir(parents=True)
    for file in scale.iterdir():
        (stretch / file.name).write_text(file.read_text().replace("scale", "stretch").replace("Scale", "Stretch"))
    (tasks / "metadata").mkdir()
    (tasks / "metadata/VERSION").write_text("1.0\n")
    (tasks / "metadata/micro.txt").write_text("stretch\n")
    return tasks


def source(first="pass", block=1024, both=True):
    return KERNELS.format(first=first, block=block) + ("stretch = scale\n" if both else "")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def archive(**options):
    return zipped({"mine/cann_bench.py": source(**options)})


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


@dataclass
class Reply:
    status: int
    headers: dict
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """A context manager. `token` is the admin's, from the first start."""

    def __init__(self, data, *flags, prefix=(), env=None, log=None):
        self.data, self.flags, self.prefix, self.env = data, flags, prefix, env
        self.log = log or data.with_name(data.name + ".log")
        self.port, self.token = 0, None

    def launch(self):
        command = [*self.prefix, CAIRN, "serve", "--data", self.data, "--port", self.port, *self.flags]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*map(str, command)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=self.env,
                start_new_session=True,
            )

    def start(self):
        self.launch()
        for line in self.process.stdout:
            if line.startswith("The admin's token"):
                self.token = line.split()[-1]
            if line.startswith("Serving on"):
                self.url = line.split()[-1]
                self.port = self.url.rpartition(":")[2]
                return self
        raise AssertionError(self.log.read_text())

    def stop(self, how=signal.SIGTERM, whole_group=False):
        (os.killpg if whole_group else os.kill)(self.process.pid, how)
        self.process.stdout.close()
        return self.process.wait(60)

    __enter__ = start

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.stop()

    def ask(self, path, body=None, token=None, method=None, headers=None, **query):
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        url = self.url + path + ("?" + urllib.parse.urlencode(query) if query else "")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            reply = direct.open(urllib.request.Request(url, body, headers, method=method), timeout=60)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return Reply(reply.status, dict(reply.headers), reply.read())

    def get(self, path, **query):
        reply = self.ask("/api/v1/" + path, **query)
        assert reply.status == 200, reply.text
        return reply.json

    def add_token(self, team, **query):
        return self.ask("/api/v1/tokens", b"", self.token, team=team, **query).json["token"]

    def upload(self, content, token=None, name="mine", **labels):
        return self.ask("/api/v1/submissions", content, token or self.token, name=name, **labels)

    def submit(self, content, **labels):
        reply = self.upload(content, **labels)
        assert reply.status == 201, reply.text
        return reply.json["id"]

    def ended(self, submission, seconds=180):
        return wait_for(lambda: (now := self.get(f"submissions/{submission}"))["ended_at"] and now, seconds)
