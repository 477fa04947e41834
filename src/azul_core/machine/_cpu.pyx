"""What this processor can run."""
from azul_core.machine.bits cimport vector_level


def level():
    """How many vector paths after the portable one are safe here."""
    return vector_level()
