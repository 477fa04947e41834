"""Builds the compiled modules: the hot ones once for each vector path, the others once."""

import os
import sysconfig
from copy import copy
from pathlib import Path

import pybind11
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
HOT = {"_speed", "_batch", "_first_depth", "_loops", "_root", "_games", "_tree", "_solver", "_value", "_kernels"}
WINDOWS = os.name == "nt"
X86 = sysconfig.get_platform().endswith(("x86_64", "amd64"))
# These paths have kernels of their own. Elsewhere, to pack neighbouring fields into vectors only stalls the loads.
PATH_FLAGS = {
    "portable": [],
    "avx2": ["-march=x86-64-v3", "-fno-tree-slp-vectorize"],
    "avx512": ["-march=x86-64-v4", "-fno-tree-slp-vectorize"],
}
# Fused multiply-adds would round differently on one path than on another.
FLAGS = ["/std:c++17", "/O2"] if WINDOWS else ["-std=c++17", "-O3", "-g0", "-ffp-contract=off", "-fvisibility=hidden"]
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if os.environ.get("AZUL_SANITIZE") else []
if SANITIZE:
    FLAGS += ["-O1", "-g1", "-fno-wrapv", *SANITIZE]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}


def vector_paths() -> list[str]:
    """AZUL_BUILD_PATHS, such as `avx2`, shortens a developer's build."""
    usual = ",".join(PATH_FLAGS) if X86 and not WINDOWS else "portable"
    return (os.environ.get("AZUL_BUILD_PATHS") or usual).split(",")


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to(SOURCE).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[str(SOURCE), pybind11.get_include()],
        depends=sorted(
            header.as_posix()
            for header in SOURCE.rglob("*.h")
            if SOURCE / "azul_core" in header.parents or SOURCE / "azul_search" in source.parents
        ),
        extra_compile_args=FLAGS,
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
    tuned.extra_compile_args = FLAGS + PATH_FLAGS[path]
    return tuned


def extensions() -> list[Extension]:
    in_cython = [extension(source) for source in sorted(SOURCE.rglob("*.pyx"))]
    modules = cythonize(in_cython, build_dir="build/cython", include_path=[str(SOURCE)], compiler_directives=DIRECTIVES)
    modules += [extension(source) for source in sorted(SOURCE.rglob("*.cpp"))]
    hot = [module for module in modules if module.name.rpartition(".")[2] in HOT]
    others = [module for module in modules if module not in hot]
    return others + [for_path(module, path) for module in hot for path in vector_paths()]


class ParallelBuild(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def build_extension(self, ext: Extension) -> None:
        # Builds of one source must not share an object file.
        alone = copy(self)
        alone.build_temp = os.path.join(self.build_temp, ext.name)
        build_ext.build_extension(alone, ext)


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
