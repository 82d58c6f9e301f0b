"""Packs cann_bench/, with the library that build.sh compiled, into a wheel."""

from setuptools import Distribution, find_packages, setup


class NativeDistribution(Distribution):
    """Tags the wheel with this platform, although setuptools compiles nothing."""

    def has_ext_modules(self) -> bool:
        return True


setup(
    name="cann_bench",
    version="1.0.0",
    packages=find_packages(include=["cann_bench*"]),
    package_data={"cann_bench": ["*.so"]},
    distclass=NativeDistribution,
)
