"""Builds the compiled modules: the hot ones once for each vector path, the others once."""

import os
import shlex
import subprocess
import sysconfig
from copy import copy
from itertools import count
from pathlib import Path

import pybind11
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
HOT = {"_speed", "_batch", "_loops", "_root", "_games", "_tree", "_solver", "_value", "_kernels"}
PLATFORM = sysconfig.get_platform()
MSVC, MACOS = PLATFORM.startswith("win"), PLATFORM.startswith("macosx")
X86 = PLATFORM.endswith(("-x86_64", "-amd64", "-universal2"))  # not MinGW, which misaligns the stack for AVX
if MSVC:
    FLAGS = ["/std:c++17", "/O2"]
    PATH_FLAGS = {"portable": [], "avx2": ["/arch:AVX2"]}
else:
    # Fused multiply-adds would round differently on one path than on another.
    FLAGS = ["-std=c++17", "-O3", "-g0", "-ffp-contract=off", "-fvisibility=hidden"]
    # x86-64-v3 spelled out, since gcc knows that name only from 11 on, and clang from 12.
    V3 = [f"-m{name}" for name in ("avx2", "bmi", "bmi2", "cx16", "f16c", "fma", "lzcnt", "movbe", "popcnt", "sahf")]
    # Outside the kernels, to pack neighbouring fields into vectors only stalls the loads.
    V3 += ["-fno-tree-slp-vectorize"]
    PATH_FLAGS = {"portable": [], "avx2": V3}
if MSVC or PLATFORM.startswith("mingw"):
    FLAGS += ["/D_USE_MATH_DEFINES" if MSVC else "-D_USE_MATH_DEFINES"]  # for M_PI
TUNING_MACROS = {"__k8", "__k8__", "__tune_k8__"}  # of plain x86-64; they name no instruction set
# A universal2 Python compiles for Arm too, unless told otherwise.
ONLY_X86 = ["-arch", "x86_64"] if MACOS else []
OLDEST_MACOS = "10.14"  # before it, std::vector cannot hold an over-aligned type
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if os.environ.get("AZUL_SANITIZE") else []
if SANITIZE:
    FLAGS += ["-O1", "-g1", "-fno-wrapv", *SANITIZE]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    # These two only shorten the build. A module with public methods turns binding on, so that they show signatures.
    "binding": False,
    "emit_code_comments": False,
}


def vector_paths() -> list[str]:
    """All, so that a wheel runs on any processor. AZUL_BUILD_PATHS names fewer: `avx2`, say, or `native`."""
    usual = list(PATH_FLAGS) if X86 else ["portable"]
    asked = os.environ.get("AZUL_BUILD_PATHS") or "all"
    if asked == "native" and X86 and not MSVC and not MACOS:
        here = compiler_macros(["-march=native"])
        return [[path for path in usual if compiler_macros(PATH_FLAGS[path]) - TUNING_MACROS <= here][-1]]
    return usual if asked in ("all", "native") else asked.split(",")


def compiler_macros(flags: list[str]) -> set[str]:
    """There is one for each instruction set that the flags allow."""
    command = [*shlex.split(os.environ.get("CXX", "c++")), *flags, "-dM", "-E", "-x", "c++", os.devnull]
    return {line.split()[1] for line in subprocess.check_output(command, text=True).splitlines()}


def extension(source: Path) -> Extension:
    # Most of a module that is not hot is Cython's own glue, which -O3 only makes slower to build.
    level = [] if source.stem in HOT or MSVC or SANITIZE else ["-O2"]
    return Extension(
        ".".join(source.relative_to(SOURCE).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[str(SOURCE), pybind11.get_include()],
        depends=sorted(
            header.as_posix()
            for header in SOURCE.rglob("*.h")
            if SOURCE / "azul_core" in header.parents or SOURCE / "azul_search" in source.parents
        ),
        extra_compile_args=FLAGS + level,
        extra_link_args=SANITIZE,
        language="c++",
    )


def for_path(portable: Extension, path: str) -> Extension:
    """The same source under another name: `_root` becomes `_root_avx2`."""
    if path == "portable":
        return portable
    stem = portable.name.rpartition(".")[2]
    tuned = copy(portable)
    tuned.name = f"{portable.name}_{path}"
    tuned.define_macros = [(f"PyInit_{stem}", f"PyInit_{stem}_{path}")]
    tuned.extra_compile_args = FLAGS + PATH_FLAGS[path] + ONLY_X86
    tuned.extra_link_args = SANITIZE + ONLY_X86
    return tuned


def extensions() -> list[Extension]:
    in_cython = [extension(source) for source in sorted(SOURCE.rglob("*.pyx"))]
    modules = cythonize(
        in_cython,
        build_dir="build/cython",
        include_path=[str(SOURCE)],
        compiler_directives=DIRECTIVES,
        nthreads=min(os.cpu_count() or 1, len(in_cython)),
    )
    modules += [extension(source) for source in sorted(SOURCE.rglob("*.cpp"))]
    hot = [module for module in modules if module.name.rpartition(".")[2] in HOT]
    others = [module for module in modules if module not in hot]
    paths = vector_paths()
    return [for_path(module, path) for module in hot for path in paths] + others  # the short builds fill in at the end


class ParallelBuild(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()
        self.started = count(1)

    def build_extension(self, ext: Extension) -> None:
        # The Makefile shows the lines of this form. One write, so that the threads' lines stay apart.
        print(f"[{next(self.started)}/{len(self.extensions)}] Compiling {ext.name}\n", end="", flush=True)
        # Builds of one source must not share an object file.
        alone = copy(self)
        alone.build_temp = os.path.join(self.build_temp, ext.name)
        build_ext.build_extension(alone, ext)


def macos_target() -> str:
    asked = os.environ.get("MACOSX_DEPLOYMENT_TARGET") or sysconfig.get_config_var("MACOSX_DEPLOYMENT_TARGET")
    return max(str(asked or OLDEST_MACOS), OLDEST_MACOS, key=lambda version: [*map(int, version.split("."))])


if __name__ == "__main__":  # Cython's worker processes may import this file
    if MACOS:
        os.environ["MACOSX_DEPLOYMENT_TARGET"] = macos_target()
    setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
