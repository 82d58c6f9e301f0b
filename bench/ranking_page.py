"""The ranking page's 95th percentile under 50 clients, with 10,000 stored submissions against 100. Target: 3 times.

    python bench/ranking_page.py

The load comes from wrk, on the same machine. The two servers take turns, and each figure is the median of its rounds.
"""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path

CAIRN = Path(sys.executable).with_name("cairn")
FILL = Path(__file__).resolve().parent.parent / "build/bench/fill_leaderboard_bench"
COUNTS = (100, 10_000)
TARGET = 3.0
CLIENTS, ROUNDS, SECONDS = 50, 3, 3
# Only the first has a target. With 100 entries the filter leaves a short page, and the last page is the second.
PAGES = {"ranking": "/", "one level": "/?level=3", "one model": "/?model=model+1", "last page": "/?page={last}"}
REPORT = """function done(run, latency)
  local errors = run.errors
  io.write(string.format("\\n%f %f %d\\n", latency:percentile(95) / 1000, run.requests / run.duration * 1e6,
                         errors.status + errors.timeout + errors.connect + errors.read + errors.write))
end
"""


@contextlib.contextmanager
def filled_server(data: Path, count: int) -> Iterator[str]:
    command = [CAIRN, "serve", "--data", data, "--port", "0", "--rate", "0", "--jobs", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout or [] if line.startswith("Serving on")).split()[-1]
            board = json.load(urllib.request.urlopen(f"{url}/api/v1/boards"))["current"]
            subprocess.run([FILL, data, board, str(count)], check=True)
            yield url
        finally:
            server.terminate()


def load(url: str, script: Path) -> tuple[float, float]:
    """The 95th percentile in ms, and the pages a second."""
    command = ["wrk", "-t1", f"-c{CLIENTS}", f"-d{SECONDS}", "-s", str(script), url]
    late_ms, rate, errors = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-3:]
    if int(errors):
        sys.exit(f"{url}: {errors} requests failed")
    return float(late_ms), float(rate)


def main() -> int:
    ratios = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as servers:
        script = Path(folder, "report.lua")
        script.write_text(REPORT)
        urls = {count: servers.enter_context(filled_server(Path(folder, str(count)), count)) for count in COUNTS}
        print(f"{'Measured':10}" + "".join(f"{f'{count} stored':>30}" for count in COUNTS) + "   ratio")
        for name, path in PAGES.items():
            rounds = [[load(urls[n] + path.format(last=n // 50), script) for n in COUNTS] for _ in range(ROUNDS)]
            few, many = ([*map(statistics.median, zip(*side, strict=True))] for side in zip(*rounds, strict=True))
            ratios[name] = many[0] / few[0]
            cells = "".join(f"{f'{late_ms:.1f} ms, {rate:.0f} pages/s':>30}" for late_ms, rate in (few, many))
            print(f"{name:10}{cells}{ratios[name]:8.2f}")
    print(f"The ranking page: {ratios['ranking']:.2f} times (target: at most {TARGET})")
    return 0 if ratios["ranking"] <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
