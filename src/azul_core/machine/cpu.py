"""Which vector paths this processor and its operating system can run."""

from azul_core.machine import _cpu

# All that setup.py lets the compiler use, x86-64-v3 and what v4 adds: by CPUID's leaf and register, each one's bit.
# A missing one need not trap: without LZCNT, that instruction runs as another and gives a wrong number.
FEATURES = {
    "avx2": {
        (1, "ecx"): {
            **{"sse3": 0, "ssse3": 9, "fma": 12, "cx16": 13, "sse4.1": 19, "sse4.2": 20},
            **{"movbe": 22, "popcnt": 23, "xsave": 26, "avx": 28, "f16c": 29},
        },
        (7, "ebx"): {"bmi": 3, "avx2": 5, "bmi2": 8},
        (0x8000_0001, "ecx"): {"sahf": 0, "lzcnt": 5},
    },
    "avx512": {(7, "ebx"): {"avx512f": 16, "avx512dq": 17, "avx512cd": 28, "avx512bw": 30, "avx512vl": 31}},
}
# The registers that the operating system must save: XMM and YMM; then the masks and both parts of ZMM.
REGISTERS = {"avx2": 0b0000_0110, "avx512": 0b1110_0000}


def runnable_paths() -> list[str]:
    """Slowest first. Each path needs all that the one before it needs."""
    paths = ["portable"]
    for path, words in FEATURES.items():
        present = (
            _cpu.cpuid(leaf)[register] >> bit & 1 for (leaf, register), bits in words.items() for bit in bits.values()
        )
        if not all(present) or REGISTERS[path] & ~_cpu.saved_registers():
            break
        paths.append(path)
    return paths
