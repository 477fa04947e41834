"""Writes the sdist to dist/, and from it manylinux wheels for this Python. `make wheels` runs this, in its tools."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

PROCESSORS = ("x86_64", "aarch64")
GLIBC = "2.28"
DIST = Path("dist")


def _build(kind: str, source: Path, folder: Path, environment: dict[str, str]) -> Path:
    command = ["python", "-m", "build", f"--{kind}", "--config-setting=--global-option=--quiet", "--outdir", folder]
    # A developer's settings must not reach a wheel.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AZUL_")}
    subprocess.run([*command, source], env=inherited | environment, check=True)
    (built,) = folder.iterdir()
    return built


def _multiarch_headers(processor: str, work: Path) -> Path:
    """Debian keeps pyconfig.h under each processor's name. The two agree in all that a compiled module uses."""
    include = Path(sysconfig.get_path("include"))
    own = include.parent / sysconfig.get_config_var("MULTIARCH") / include.name
    if own.is_dir():
        shutil.copytree(own, work / "include" / f"{processor}-linux-gnu" / include.name)
    return work / "include"


def _cross_environment(processor: str, work: Path) -> dict[str, str]:
    """Replaces the compiler and the flags that this Python was built with, which suit this machine alone."""
    compiler = f"python-zig c++ -target {processor}-linux-gnu.{GLIBC}"
    # Left to itself, Zig turns -O3 into -O2 and keeps a frame pointer, which costs random games a fifth.
    flags = f"-DNDEBUG -fwrapv -Xclang -O3 -fomit-frame-pointer -I{_multiarch_headers(processor, work)}"
    return {
        **dict.fromkeys(["CC", "CXX"], compiler),
        **dict.fromkeys(["CFLAGS", "CXXFLAGS"], flags),
        **dict.fromkeys(["CPPFLAGS", "LDFLAGS"], ""),
        **dict.fromkeys(["LDSHARED", "LDCXXSHARED"], f"{compiler} -shared -s -O3"),
        "_PYTHON_HOST_PLATFORM": f"linux-{processor}",
        "SETUPTOOLS_EXT_SUFFIX": f".{sys.implementation.cache_tag}{sys.abiflags}-{processor}-linux-gnu.so",
    }


def main() -> None:
    if sys.platform != "linux":
        sys.exit("The manylinux wheels are built on Linux. For this machine's own wheel: pip wheel .")
    DIST.mkdir(exist_ok=True)
    with TemporaryDirectory() as name:
        work = Path(name)
        sdist = _build("sdist", Path(), work / "sdist", {})
        shutil.copy(sdist, DIST)
        shutil.unpack_archive(sdist, work / "source")
        (source,) = (work / "source").iterdir()
        for processor in PROCESSORS:
            wheel = _build("wheel", source, work / processor, _cross_environment(processor, work))
            # This reads what each module needs of the system, and gives the wheel the tags that hold.
            subprocess.run(["auditwheel", "repair", "--wheel-dir", DIST, wheel], check=True)
    print(*sorted(DIST.glob("*.whl")), sep="\n")


if __name__ == "__main__":
    main()
