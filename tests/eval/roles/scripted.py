"""A role without PyTorch, for fork_server_test.cpp: it runs the request's code, and replies with `out`."""

import ctypes
import mmap
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path


def works(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True


def wait_for(path):
    deadline = time.monotonic() + 10
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.005)
    return path.read_text()


def publish(path, text):
    path.with_suffix(".partial").write_text(text)
    path.with_suffix(".partial").rename(path)


def handle(request, job):
    names = {
        **{module.__name__: module for module in (ctypes, mmap, os, signal, socket, subprocess, threading, time)},
        **{helper.__name__: helper for helper in (Path, works, wait_for, publish)},
        "job": job,
        "package": Path(request["folder"]),
        "home": Path.home(),
        "tmp": Path(tempfile.gettempdir()),
        "objects": Path(os.environ["CAIRN_OBJECT_CACHE"]),
        "common": Path(os.environ["COMMON"]),
    }
    exec(request["code"], names)
    return {"out": names.get("out")}
