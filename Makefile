# make          build; the program is then .venv/bin/cairn
# make demo     install what is missing, build, and score the example submission
# make test     install what is missing, build, and run the tests
# make test-slow   the same, for the tests that are too slow for every day
# make bench    the same, for the benchmarks
# make lint     the same, for format, lint and type checks
# make check-tasks   the same, for `cairn tasks check` on the suite's small cases
# make deps     only install the system's packages
# make wheel    build a wheel into dist/
#
# PYTHON=/path/to/python chooses the Python, and its PyTorch, when .venv is first made.

.NOTPARALLEL:
.PHONY: all demo test test-slow check-tasks bench lint deps wheel clean developer-build

VENV := .venv/.ready
INSTALLED := build/.installed
SHIPPED := $(shell find CMakeLists.txt pyproject.toml cmake src sdk python chips tasks examples runtime knowledge skills \
                        \( -name build -o -name dist -o -name __pycache__ -o -name '* *' \) -prune -o -print)
# One test mostly waits for one compiler or one import of PyTorch. The slowest file comes first by its name.
TWO_FILES_AT_ONCE := --numprocesses 2 --dist loadfile --no-loadscope-reorder

all: $(INSTALLED)

demo: deps all
	.venv/bin/cairn eval examples/submission

test: developer-build
	cmake --build build --target tests
	ctest --test-dir build --output-on-failure --no-tests=error --parallel 2
	.venv/bin/python -m pytest $(TWO_FILES_AT_ONCE) -m 'not slow'

test-slow: developer-build
	@tools/install-packages.sh browser
	.venv/bin/python -m pytest $(TWO_FILES_AT_ONCE) -m slow

check-tasks: deps all
	.venv/bin/python tools/check_tasks.py --size small

bench: developer-build
	@tools/install-packages.sh bench
	cmake --build build --target benchmarks
	build/bench/compare_bench
	build/bench/emulator_bench
	.venv/bin/cairn run bench/emulated_sigmoid.py
	.venv/bin/cairn run bench/emulated_matmul.py
	.venv/bin/python -m pip install -q --no-deps --upgrade --target build/upstream-triton 'triton~=3.6.0'
	.venv/bin/python bench/triton_speed.py build/upstream-triton
	.venv/bin/python bench/edit_loop.py
	.venv/bin/python bench/mutation.py
	.venv/bin/python bench/generated_bandwidth.py
	.venv/bin/python bench/planted.py
	.venv/bin/python bench/evolution.py
	.venv/bin/python bench/ranking_page.py

lint: developer-build
	@tools/install-packages.sh lint
	.venv/bin/python -m pip install -q 'mypy~=1.18.0' 'ruff~=0.14.0'
	tools/lint.sh

deps:
	@tools/install-packages.sh build

wheel: all
	.venv/bin/python -m pip wheel -q --no-deps --no-build-isolation -Cbuild-dir=build -w dist .

clean:
	rm -rf build dist

developer-build: deps all
	@tools/install-packages.sh test
	.venv/bin/python -m pip install -q pytest 'pytest-xdist>=3.8' pyyaml 'mcp~=2.4' playwright 'ray>=2.40'
	cmake -S . -B build -DCAIRN_TESTS=ON -DCAIRN_BENCHMARKS=ON --log-level=WARNING

$(VENV): tools/make-venv.sh
	@tools/install-packages.sh --check build
	@tools/make-venv.sh
	@touch $@

# pip would build too, but in silence.
$(INSTALLED): $(VENV) $(SHIPPED)
	cmake -S . -B build -G Ninja --log-level=WARNING
	cmake --build build
	.venv/bin/python -m pip install -q --force-reinstall --no-deps --no-build-isolation -Cbuild-dir=build .
	@touch $@
