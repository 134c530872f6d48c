"""Build csrc/x/y.pyx as corefx._core.x.y; COREFX_BUILD chooses release, checked or sanitized."""

import os
import shutil
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCES = Path("csrc")
CORE = Path("corefx/_core")
# Holds Cython's memoryview support once, which every kernel would otherwise compile again.
RUNTIME = "corefx._core._runtime"

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"]
FLAGS = {
    "release": ["-O3", "-g0", "-fno-wrapv"],
    "checked": ["-O1", "-g0"],
    "sanitized": ["-Og", "-g1", "-fno-wrapv", "-DCOREFX_PORTABLE", *SANITIZERS],
}
# Fused multiply-add would make results depend on the processor.
PORTABLE_ARITHMETIC = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
# Mention records are read both as structs and as rows of integers.
ALIASING = ["-fno-strict-aliasing"]


def extension(name: str, source: Path, mode: str) -> Extension:
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[SOURCES.as_posix()],
        depends=[header.as_posix() for header in sorted(SOURCES.rglob("*.h"))],
        extra_compile_args=[] if os.name == "nt" else FLAGS[mode] + PORTABLE_ARITHMETIC + ALIASING,
        # Unlinked, `expf` would bind to glibc's oldest and slowest version of it.
        libraries=[] if os.name == "nt" else ["m"],
        extra_link_args=SANITIZERS if mode == "sanitized" else [],
    )


def module_name(kernel: Path) -> str:
    return ".".join((CORE / kernel.relative_to(SOURCES)).with_suffix("").parts)


def main() -> None:
    mode = os.environ.get("COREFX_BUILD", "release")
    if mode not in FLAGS:
        sys.exit(f"COREFX_BUILD must be one of {', '.join(FLAGS)}, not {mode!r}")
    kernels = sorted(SOURCES.rglob("*.pyx"))
    if not kernels:
        sys.exit(f"no Cython sources in {SOURCES}/: this copy of corefx is incomplete")

    # Cython finds the declarations of corefx._core.x.y only at corefx/_core/x/y.pxd.
    for declaration in [*SOURCES.rglob("*.pxd"), *SOURCES.rglob("*.h")]:
        shutil.copy2(declaration, CORE / declaration.relative_to(SOURCES))

    # Changed directives do not regenerate C, so each mode has its own folder.
    build = Path("build", mode)
    build.mkdir(parents=True, exist_ok=True)
    modules = cythonize(
        [extension(RUNTIME, build / "_runtime.c", mode)]
        + [extension(module_name(kernel), kernel, mode) for kernel in kernels],
        build_dir=build.as_posix(),
        include_path=["."],
        # With it, builds in other folders, and the release and sanitized ones, share their C.
        cache=os.environ.get("CYTHON_CACHE_DIR"),
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": mode == "checked",
            "initializedcheck": mode == "checked",
            "show_performance_hints": mode != "checked",
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
        },
    )
    options = {"build": {"build_base": build.as_posix()}, "build_ext": {"parallel": os.cpu_count()}}
    setup(ext_modules=modules, options=options)


# From Python 3.14, Cython's worker processes import this file.
if __name__ == "__main__":
    main()
