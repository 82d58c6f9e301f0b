"""Runs clang-tidy on the tracked sources, or on those whose path has one of the arguments in it.

With --new it takes only what differs from the commit in .ci/tidy-base, at which all had passed.

Each gets the flags of the build, or else those that a user's build would give it. Most of the time goes into the
libraries' headers, so sources with the same flags and no name in common are checked as one.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
MOST_IN_A_BATCH = 24

# What an unindented line declares, unless that is a member or a test.
DECLARED = re.compile(
    r"^(?:(?:class|struct|enum class) (\w+)|(?!namespace|using|TEST)[\w\[][^(={\n]*[ *&](\w+)(?:\(| =|\{|\[))", re.M
)
# These change how the headers after them are read.
STANDS_ALONE = re.compile(r"foreach_target|^#define \w+\n+#include", re.M)
INCLUDED = re.compile(r'^#include ["<](.+\.h)[">]', re.M)
# Left out, so that a source must include what it uses.
PRECOMPILED = re.compile(r" -include-pch .*? -fmodule-file-deps")


@dataclass
class Batch:
    flags: list[str]
    sources: list[Path]
    names: set[str]
    is_open: bool


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def user_flags() -> list[str]:
    torch = output_of(sys.executable, "python/torch_npu/_backend.py", "--cmake").strip().split(";")[3:]
    system = [*torch, sysconfig.get_path("include"), ROOT / "sdk/include", ROOT / "sdk/torch_npu/include"]
    system.append(ROOT / "build/sdk/include")
    own = [
        ROOT / "examples/submission/csrc",
        ROOT / "runtime/ascendc/csrc",
        ROOT / "runtime",
        ROOT / "tests/e2e/kernels",
    ]
    return ["-std=c++20", *(f"-isystem{folder}" for folder in system), *(f"-I{folder}" for folder in own)]


def build_flags() -> dict[Path, list[str]]:
    found = {}
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        words = shlex.split(PRECOMPILED.sub("", entry["command"]))
        found[Path(entry["file"])] = words[1 : words.index("-o")]
    return found


def batches_of(sources: list[Path]) -> list[Batch]:
    built, unbuilt = build_flags(), user_flags()
    batches: list[Batch] = []
    for source in sources:
        text = source.read_text()
        is_kernel = source not in built and ("<<<" in text or source.suffix == ".asc")
        flags = built.get(source, unbuilt) + (["-include", "cairn/builtins.h"] if is_kernel else [])
        names = {kind or other for kind, other in DECLARED.findall(text)}
        may_join = not is_kernel and not STANDS_ALONE.search(text)
        for batch in batches if may_join else []:
            if batch.is_open and batch.flags == flags and not batch.names & names:
                batch.sources.append(source)
                batch.names |= names
                batch.is_open = len(batch.sources) < MOST_IN_A_BATCH
                break
        else:
            batches.append(Batch(flags, [source], names, may_join))
    return batches


def tidy(sources: list[Path], flags: list[str]) -> list[str]:
    """The complaints. Sources that do not compile together are parted."""
    with tempfile.NamedTemporaryFile("w", dir=sources[0].parent, prefix=".tidy-") as joined:
        if "cairn/builtins.h" in flags:
            # A launch is checked as the plain call that it stands for.
            pieces = sources[0].read_text().split("<<<")
            joined.write(pieces[0] + "".join(piece.partition(">>>")[2] for piece in pieces[1:]))
        elif len(sources) > 1:
            joined.writelines(f'#include "{each}"  // NOLINT(bugprone-suspicious-include)\n' for each in sources)
        joined.flush()
        file = joined.name if joined.tell() > 0 else str(sources[0])
        done = subprocess.run([*TIDY, file, "--", "-xc++", *flags], capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return []
    if len(sources) == 1 or "clang-diagnostic-error" not in done.stdout:
        return [f"{sources[0]}:\n{done.stdout}{done.stderr}"]
    failed = set(re.findall(r"^(\S+):\d+:\d+: error: .*\[clang-diagnostic-error", done.stdout, re.M))
    apart = [each for each in sources[1:] if str(each) in failed] or sources[len(sources) // 2 :]
    return tidy([each for each in sources if each not in apart], flags) + tidy(apart, flags)


def new_among(sources: list[Path]) -> list[Path]:
    """Those that changed, and for each changed header one that reads it. All, if the base or its checks are gone."""
    base = (ROOT / ".ci/tidy-base").read_text().strip()
    try:
        changed = {ROOT / name for name in output_of("git", "diff", "--name-only", base, "--").splitlines()}
        checks = output_of("git", "show", f"{base}:.clang-tidy").partition("HeaderFilterRegex")[0]
    except subprocess.CalledProcessError:
        return sources
    if not (ROOT / ".clang-tidy").read_text().startswith(checks):
        return sources
    headers = [ROOT / name for name in output_of("git", "ls-files", "*.h").splitlines()]
    readers: dict[Path, list[Path]] = {header: [] for header in headers}
    for file in sources + headers:
        for name in INCLUDED.findall(file.read_text()):
            for header in headers:
                if str(header).endswith(f"/{name}"):
                    readers[header].append(file)
    chosen = changed.intersection(sources)
    for header in sorted(changed.intersection(headers)):
        reached = [header]
        for file in reached:
            reached += [reader for reader in readers.get(file, []) if reader not in reached]
        if chosen.isdisjoint(reached):
            chosen.update([file for file in reached if file in sources][:1])
    return [source for source in sources if source in chosen]


def main() -> int:
    # Those projects compile only through their own CMake files.
    names = output_of("git", "ls-files", "*.cpp", "*.asc", ":!tests/e2e/projects").splitlines()
    sources = [ROOT / name for name in names]
    chosen = [source for source in sources if len(sys.argv) == 1 or any(part in str(source) for part in sys.argv[1:])]
    if sys.argv[1:] == ["--new"]:
        chosen = new_among(sources)
    batches = sorted(batches_of(chosen), key=lambda batch: -len(batch.sources))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = sum(pool.map(lambda batch: tidy(batch.sources, batch.flags), batches), [])
    print(*complaints, f"clang-tidy: {len(chosen)} files, {len(complaints)} groups with findings", sep="\n")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
