"""Prints what the judge must know of this Python to confine it. It imports none of the packages it names."""

import importlib.util
import json
import os
import platform
import site
import sys
import sysconfig


def main() -> None:
    folders = [sys.prefix, sys.base_prefix, os.path.dirname(os.path.dirname(sys.executable)), *sys.path[1:]]
    specs = {name: importlib.util.find_spec(name) for name in ["torch", "numpy", "build", "setuptools", "wheel"]}
    torch = specs["torch"]
    if torch is not None and torch.origin is not None:
        # Conda's torch links to libraries in its prefix, which need not be this Python's.
        library = os.path.realpath(os.path.join(os.path.dirname(torch.origin), "lib", "libc10.so"))
        folders.append(os.path.dirname(os.path.dirname(library)))
    description = {
        "version": platform.python_version(),
        "folders": sorted({form(folder) for folder in folders for form in (os.path.abspath, os.path.realpath)}),
        "user_base": site.getuserbase(),
        "missing_packages": [name for name, spec in specs.items() if spec is None],
        "has_headers": os.path.exists(os.path.join(sysconfig.get_path("include"), "Python.h")),
    }
    print(json.dumps(description))


if __name__ == "__main__":
    main()
