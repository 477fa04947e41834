"""The vector kernels against the plain loops, for each instruction set that this machine runs or emulates."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from azul_core.machine.cpu import runnable_paths

HERE = Path(__file__).parent


def checked(folder, compiler, *flags, emulator=()):
    if not all(map(shutil.which, [compiler, *emulator])):
        pytest.skip(f"needs {' and '.join([compiler, *emulator])}")
    build = [compiler, "-std=c++17", "-w", *flags, f"-I{HERE.parent.parent / 'src'}", HERE / "kernel_check.cpp"]
    subprocess.run([*build, "-o", folder / "check"], check=True)
    return subprocess.check_output([*emulator, folder / "check"], text=True)


def test_sse2_or_neon_as_this_processor_has(tmp_path):
    if platform.machine().lower() not in ("x86_64", "amd64", "aarch64", "arm64"):
        pytest.skip("this processor gets the plain loops")
    assert checked(tmp_path, "c++") == "8 lanes: 240 of 240\n"


def test_avx2(tmp_path):
    if "avx2" not in runnable_paths():
        pytest.skip("this machine cannot run that path")
    assert checked(tmp_path, "c++", "-mavx2") == "16 lanes: 240 of 240\n"


def test_neon_under_emulation(tmp_path):
    printed = checked(tmp_path, "aarch64-linux-gnu-g++", "-static", emulator=["qemu-aarch64-static"])
    assert printed == "8 lanes: 240 of 240\n"
