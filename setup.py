"""Compiles the kernels where a C compiler exists, and ships the samples inside the package."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECK_BOUNDS = os.environ.get("MLRUN_CHECK_BOUNDS") == "1"
# A wheel for others has to have every kernel; an install falls back on their sources.
REQUIRE_KERNELS = os.environ.get("MLRUN_REQUIRE_KERNELS") == "1"
# Fused multiply-adds round differently, which would change ties between machines.
GCC_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]
FLAGS = ["/fp:precise"] if sys.platform == "win32" else GCC_FLAGS
# Unless it is named, glibc gives its oldest and slowest exp and log.
LIBRARIES = ["m"] if sys.platform == "linux" else []
SAMPLES = {"mlrun.datasets": "datasets", "mlrun.configs": "configs"}

# Cython's support code, compiled once rather than into every kernel.
SHARED = "mlrun.support._cython_runtime"

sources = {
    ".".join(path.with_suffix("").parts): path.as_posix()
    for path in sorted(Path("mlrun").rglob("*_kernel.py"))
}
sources[SHARED] = "mlrun/support/_cython_runtime.c"
kernels = cythonize(
    [
        Extension(name, [source], extra_compile_args=FLAGS, libraries=LIBRARIES)
        for name, source in sources.items()
    ],
    shared_utility_qualified_name=SHARED,
    build_dir="build/checked" if CHECK_BOUNDS else "build/kernels",
    compiler_directives={
        "language_level": 3,
        "boundscheck": CHECK_BOUNDS,
        "wraparound": False,
        "cdivision": True,
        "initializedcheck": False,
    },
    quiet=True,
)
for kernel in kernels:
    kernel.optional = not REQUIRE_KERNELS  # cythonize does not carry this setting over

setup(
    packages=[*find_packages(include=["mlrun", "mlrun.*"]), *SAMPLES],
    package_dir={"mlrun": "mlrun", **SAMPLES},
    include_package_data=False,
    ext_modules=kernels,
    options={"build_ext": {"parallel": os.cpu_count()}},
)
