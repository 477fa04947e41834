"""Which vector paths this processor and its operating system can run."""

from azul_core.machine import _cpu

# All that setup.py lets the compiler use, x86-64-v3: by CPUID's leaf and register, each one's bit.
# A missing one need not trap: without LZCNT, that instruction runs as another and gives a wrong number.
AVX2_FEATURES = {
    (1, "ecx"): {
        **{"sse3": 0, "ssse3": 9, "fma": 12, "cx16": 13, "sse4.1": 19, "sse4.2": 20},
        **{"movbe": 22, "popcnt": 23, "xsave": 26, "avx": 28, "f16c": 29},
    },
    (7, "ebx"): {"bmi": 3, "avx2": 5, "bmi2": 8},
    (0x8000_0001, "ecx"): {"sahf": 0, "lzcnt": 5},
}
AVX2_REGISTERS = 0b110  # that the operating system must save: XMM and YMM


def runnable_paths() -> list[str]:
    """Slowest first."""
    words = AVX2_FEATURES.items()
    present = all(_cpu.cpuid(leaf)[register] >> bit & 1 for (leaf, register), bits in words for bit in bits.values())
    return ["portable", "avx2"] if present and not AVX2_REGISTERS & ~_cpu.saved_registers() else ["portable"]
