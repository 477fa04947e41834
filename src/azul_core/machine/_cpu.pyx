"""The instructions by which an x86 processor describes itself. On any other processor they give 0."""
from libc.stdint cimport uint32_t


cdef extern from "azul_core/machine/builtins.h" nogil:
    void azul_cpuid(uint32_t leaf, uint32_t* registers) noexcept
    uint32_t azul_saved_registers() noexcept


def cpuid(uint32_t leaf):
    cdef uint32_t registers[4]
    azul_cpuid(leaf, registers)
    return {"eax": registers[0], "ebx": registers[1], "ecx": registers[2], "edx": registers[3]}


def saved_registers():
    """XCR0: a bit for each set of registers that the operating system saves when it switches threads."""
    return azul_saved_registers()
