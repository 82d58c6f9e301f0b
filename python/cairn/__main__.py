"""Starts the C++ program, telling it which Python to run its workers with."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "cairn")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on.
    try:
        os.execve(program, [program, *sys.argv[1:]], {**os.environ, "CAIRN_PYTHON": sys.executable})
    except OSError as error:
        print(f"cairn: cannot start {program}: {error.strerror}. Install Cairn again.", file=sys.stderr)
        sys.exit(4)


if __name__ == "__main__":
    main()
