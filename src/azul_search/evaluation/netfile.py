"""Network files: a header, then 16-bit little-endian weights in the order of network.h."""

import os
import struct
import sys
import zlib
from array import array
from typing import BinaryIO

import msgspec

from azul_core import AzulError
from azul_search.evaluation.evaluator import VERSION, Weights, check_size, stored_features

MAGIC = b"AZULNET\n"
MAX_BYTES = 8 << 20
# The magic, the version, a CRC-32 of all that follows, the width, 1 for the gray wall, the fewest and the most players.
_HEADER = struct.Struct("<8sIIHHHH")
_CHECKED_FROM = 16
_CONFIDENCE = struct.Struct("<H")  # in hundredths; it follows the header from version 2 on


class Network(msgspec.Struct, frozen=True):
    """A network and the games that it was trained for."""

    variant: str
    players: range
    width: int  # of its board layer, or 0
    values: bytes  # those of the file, in this machine's byte order
    confidence: float = 1.0  # see evaluator.pxd
    version: int = VERSION  # kept, since runs and matches know their networks by checksum

    def weights(self) -> Weights:
        return Weights(self.values, self.width, stored_features(self.version, self.variant, self.players))

    def plays(self, variant: str, players: int) -> bool:
        return variant == self.variant and players in self.players

    def checksum(self) -> int:
        return zlib.crc32(self.to_bytes()[_CHECKED_FROM:])

    def to_bytes(self) -> bytes:
        shape = (self.width, self.variant == "gray", self.players[0], self.players[-1])
        checked = _HEADER.pack(MAGIC, self.version, 0, *shape)[_CHECKED_FROM:]
        if self.version > 1:
            checked += _CONFIDENCE.pack(round(100 * self.confidence))
        checked += _swapped_if_big_endian(self.values)
        return _HEADER.pack(MAGIC, self.version, zlib.crc32(checked), *shape)[:_CHECKED_FROM] + checked


def _swapped_if_big_endian(values: bytes) -> bytes:
    if sys.byteorder == "little":
        return values
    numbers = array("h", values)
    numbers.byteswap()
    return numbers.tobytes()


def _read(file: BinaryIO) -> Network:
    header = file.read(_HEADER.size)
    if not header.startswith(MAGIC):
        raise ValueError("it is not a network file")
    if len(header) < _HEADER.size:
        raise ValueError("it is cut short")
    _, version, checksum, width, gray, fewest, most = _HEADER.unpack(header)
    header += file.read(_CONFIDENCE.size if version > 1 else 0)
    values = file.read(MAX_BYTES + 1 - len(header))
    if len(header) + len(values) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES >> 20} MiB")
    if not 1 <= version <= VERSION:
        raise ValueError(f"its format is version {version}, and this release reads versions 1 to {VERSION}")
    if zlib.crc32(values, zlib.crc32(header[_CHECKED_FROM:])) != checksum:
        raise ValueError("it is damaged or cut short: its checksum does not match")
    if gray > 1 or not 2 <= fewest <= most <= 4:
        raise ValueError("its header names no kind of game")
    variant, players = "gray" if gray else "standard", range(fewest, most + 1)
    if not width and version < 4:
        raise ValueError("its width is 0")
    check_size(len(values), width, stored_features(version, variant, players))
    (hundredths,) = _CONFIDENCE.unpack_from(header, _HEADER.size) if version > 1 else (100,)
    if not 25 <= hundredths <= 400:
        raise ValueError(f"its confidence is {hundredths / 100}, not from 0.25 to 4")
    values = _swapped_if_big_endian(values)
    return Network(variant, players, width, values, hundredths / 100, version)


def read_network(path: str | os.PathLike[str]) -> Network:
    try:
        with open(path, "rb") as file:
            return _read(file)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise AzulError("bad_request", "/network", f"Cannot use the network {os.fspath(path)!r}: {cause}") from None
