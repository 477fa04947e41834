"""A vector path is taken only where all that its build assumes is there."""

import platform
import shutil
import subprocess
import sys

import pytest

from azul_core.machine import _cpu, cpu

x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 processor")
ALL_SET = dict.fromkeys(["eax", "ebx", "ecx", "edx"], 2**32 - 1)


@pytest.mark.parametrize(("saved", "best"), [(0, "portable"), (0x03, "portable"), (0x07, "avx2"), (0xE7, "avx2")])
def test_the_operating_system_must_save_the_registers(saved, best, monkeypatch):
    monkeypatch.setattr(_cpu, "cpuid", lambda leaf: ALL_SET)
    monkeypatch.setattr(_cpu, "saved_registers", lambda: saved)
    assert cpu.runnable_paths()[-1] == best


@x86
@pytest.mark.skipif(not shutil.which("qemu-x86_64-static"), reason="needs qemu-user-static")
@pytest.mark.parametrize(
    ("model", "best"), [("Haswell", "avx2"), ("Haswell,-abm", "portable"), ("Haswell,-xsave", "portable")]
)
def test_an_emulated_processor_gets_its_path(model, best):
    program = "from azul_core.machine.cpu import runnable_paths; print(runnable_paths()[-1])"
    # An empty stand-in for the package: a developer's build may lack the portable path, which the real one would load.
    package = f"sys.modules['azul_core'] = p = type(sys)('azul_core'); p.__path__ = {sys.modules['azul_core'].__path__}"
    command = ["qemu-x86_64-static", "-cpu", model, sys.executable, "-S", "-c", f"import sys; {package}; {program}"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == best
