"""Serves the judge's commands until it closes descriptor 3.

A command is a message with the descriptors of its request, its reply, its inputs and its outputs.
"""

import ctypes
import os
import socket
import sys
from json import dumps, loads  # Before a submission can replace them.

from .session import Memory, Session

CONTROL_FD = 3


def main() -> None:
    control = socket.socket(fileno=CONTROL_FD)
    control.set_inheritable(False)
    session = Session()
    while descriptors := socket.recv_fds(control, 16, 4)[1]:
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        request, reply, *memory = descriptors
        answer = session.handle(loads(os.pread(request, os.fstat(request).st_size, 0)), Memory(*memory))
        os.pwrite(reply, dumps(answer, allow_nan=False).encode(), 0)
        sys.stdout.flush()
        ctypes.CDLL(None).fflush(None)
        for descriptor in descriptors:
            os.close(descriptor)
        control.send(b".")
    os._exit(0)


main()
