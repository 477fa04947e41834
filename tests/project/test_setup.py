"""What setup.py asks of the compiler on each platform. Nothing is compiled."""

import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest

from azul_core.machine import cpu

ROOT = Path(__file__).parents[2]


@pytest.fixture
def modules_for(monkeypatch):
    """By name. The build's tools are not installed beside the tests, so these stand in for them."""

    def run(target, macos=None):
        given = {}
        tools = {
            "pybind11": SimpleNamespace(get_include=str),
            "Cython.Build": SimpleNamespace(cythonize=lambda modules, **_: modules),
            "setuptools": SimpleNamespace(
                Extension=lambda name, sources, **rest: SimpleNamespace(name=name, **rest), setup=given.update
            ),
            "setuptools.command.build_ext": SimpleNamespace(build_ext=object),
        }
        for name, tool in tools.items():
            monkeypatch.setitem(sys.modules, name, tool)
        monkeypatch.setattr(sysconfig, "get_platform", lambda: target)
        monkeypatch.setattr(sysconfig, "get_config_var", {"MACOSX_DEPLOYMENT_TARGET": macos}.get)
        monkeypatch.setattr(os, "environ", {})
        monkeypatch.chdir(ROOT)
        runpy.run_path("setup.py", run_name="__main__")
        return {module.name.rpartition(".")[2]: module for module in given["ext_modules"]}

    return run


@pytest.mark.parametrize("target", ["linux-x86_64", "win-amd64", "macosx-10.9-x86_64", "macosx-10.9-universal2"])
def test_every_x86_platform_gets_all_paths(target, modules_for):
    assert {"_root", "_root_avx2"} <= modules_for(target).keys()


@pytest.mark.parametrize("target", ["linux-aarch64", "win-arm64", "win32", "mingw_x86_64", "macosx-11.0-arm64"])
def test_the_others_get_the_portable_path(target, modules_for):
    assert [name for name in modules_for(target) if name.startswith("_root")] == ["_root"]


def test_msvc_gets_flags_of_its_own(modules_for):
    flags = modules_for("win-amd64")["_root_avx2"].extra_compile_args
    assert "/arch:AVX2" in flags and all(flag.startswith("/") for flag in flags)


def test_universal2_builds_the_wide_paths_for_x86_alone(modules_for):
    modules = modules_for("macosx-10.9-universal2")
    assert modules["_root_avx2"].extra_compile_args[-2:] == modules["_root_avx2"].extra_link_args == ["-arch", "x86_64"]
    assert "-arch" not in modules["_root"].extra_compile_args


@pytest.mark.parametrize(("pythons", "used"), [("10.9", "10.14"), ("10.15", "10.15"), (14, "14")])
def test_macos_is_new_enough_for_aligned_allocation(pythons, used, modules_for):
    modules_for("macosx-10.9-x86_64", pythons)
    assert os.environ["MACOSX_DEPLOYMENT_TARGET"] == used


GCC = shutil.which("gcc") if (sys.platform, platform.machine()) == ("linux", "x86_64") else None
IN_ENGLISH = os.environ | {"LC_ALL": "C"}  # with PATH, by which a wrapper such as ccache finds the compiler


def enabled_by(module):
    command = [GCC, "-march=x86-64", *module.extra_compile_args, "-Q", "--help=target"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True, env=IN_ENGLISH).stdout
    return set(re.findall(r"-m(\S+)\s+\[enabled\]", listing))


@pytest.mark.skipif(not GCC, reason="asks gcc for x86-64")
def test_each_feature_that_the_compiler_assumes_is_asked_of_the_processor(modules_for):
    modules = modules_for("linux-x86_64")
    implied = {"sse4", "crc32", "mwait"}  # gcc's names for parts of the others
    assumed = enabled_by(modules["_root_avx2"]) - enabled_by(modules["_root"]) - implied
    assert {name for bits in cpu.AVX2_FEATURES.values() for name in bits} == assumed
