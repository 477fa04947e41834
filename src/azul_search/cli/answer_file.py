"""A file of answers that a killed run goes on with. A hidden file beside it lists the answers that are whole."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zlib import crc32

import msgspec

from azul_core import AzulError
from azul_core.machine.files import write_atomically
from azul_core.machine.locks import InUse, lock_file
from azul_core.notation.position_files import Entry

FORMAT, VERSION = "azul-answers", 1


class _Written(msgspec.Struct, array_like=True):
    question: int  # a checksum of the entry
    size: int
    checksum: int
    failed: bool


class AnswerFile:
    """`done` entries had their answers when it was opened, and `failed` of those are errors."""

    def __init__(self, file: BinaryIO, journal: BinaryIO, kept: Sequence[_Written]) -> None:
        self._file, self._journal = file, journal
        self.done, self.failed = len(kept), sum(each.failed for each in kept)

    def add(self, entry: Entry, text: str, failed: bool, is_final: bool) -> None:
        """An answer that is not final, as after Ctrl-C, is replaced when the run goes on."""
        self._file.write(data := text.encode())
        self._file.flush()
        if is_final:
            self._journal.write(_lines([_Written(_question(entry), len(data), crc32(data), failed)]))
            self._journal.flush()


@contextmanager
def open_answers(out: str, entries: Sequence[Entry], settings: dict[str, Any]) -> Iterator[AnswerFile]:
    """Refuses a file that holds anything but the start of this run's answers."""
    path, header = Path(os.path.realpath(out)), {"format": FORMAT, "version": VERSION, **settings}
    if path.exists() and not path.is_file():
        raise AzulError("bad_request", "/out", f"{out} is not a plain file")
    journal = path.with_name(f".{path.name}.progress")
    with ExitStack() as stack:
        stack.enter_context(lock_file(out, InUse("/out", f"Another run is writing {out}")))
        file = stack.enter_context(open(out, "a+b"))
        file.seek(0)
        try:
            kept = _whole_answers(file, journal, header, entries) if path.stat().st_size else []
        except ValueError as error:
            raise AzulError("bad_request", "/out", f"{out} {error}. Delete it, or choose another file") from None
        write_atomically(journal, _lines([header, *kept]))
        if len(kept) < len(entries):
            file.truncate(sum(each.size for each in kept))
        yield AnswerFile(file, stack.enter_context(journal.open("ab")), kept)


def _whole_answers(file: BinaryIO, journal: Path, header: dict[str, Any], entries: Sequence[Entry]) -> list[_Written]:
    try:
        first, *lines, _torn = journal.read_bytes().split(b"\n")
        before = msgspec.json.decode(first, type=dict[str, Any])
        written = [msgspec.json.decode(line, type=_Written) for line in lines]
    except (FileNotFoundError, ValueError, msgspec.MsgspecError):
        raise ValueError("exists, and is no run to go on with") from None
    for name, value in msgspec.json.decode(_lines([header])).items():
        if before.get(name) != value:
            raise ValueError(f"holds a run whose {name} is {before.get(name)}, not {value}")
    for index, each in enumerate(written):
        if index == len(entries) or each.question != _question(entries[index]):
            raise ValueError(f"holds the answers for other positions or notes, from position {index + 1:,} on")
        if len(data := file.read(each.size)) < each.size:
            return written[:index]
        if crc32(data) != each.checksum:
            raise ValueError("has been changed since it was written")
    return written


def _question(entry: Entry) -> int:
    return crc32(ascii((entry.given, entry.columns, entry.found)).encode())


def _lines(values: Sequence[object]) -> bytes:
    return msgspec.json.Encoder(enc_hook=str).encode_lines(values)
