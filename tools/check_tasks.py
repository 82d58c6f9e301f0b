"""Runs `cairn tasks check` on Cairn's own suite, which must also leave nothing to luck. Arguments are passed on."""

import json
import subprocess
import sys
from pathlib import Path

ALLOWED_KIND = "cannot_tell"
MOST_BLIND_SHARE = 0.2


def main() -> int:
    command = [str(Path(sys.executable).with_name("cairn")), "tasks", "check", "--json", *sys.argv[1:]]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    tasks = json.loads(done.stdout)["tasks"] if done.stdout else []
    faults = 0
    for task in tasks:
        too_blind = len(task["findings"]) > MOST_BLIND_SHARE * task["cases"]
        for finding in task["findings"]:
            if finding["kind"] != ALLOWED_KIND or too_blind:
                faults += 1
                print(f"{task['name']}, case {finding['case']}: {finding['kind']}: {finding['message']}")
    print(f"{len(tasks)} tasks, {sum(task['cases'] for task in tasks)} cases, {faults} faults")
    return done.returncode or int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
