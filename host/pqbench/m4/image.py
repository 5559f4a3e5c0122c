"""A linked Cortex-M4 image: its bytes, its functions, and which of them hash."""

import bisect
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from elftools.elf.elffile import ELFFile

HASH_FOLDER = "hash"  # the library keeps Keccak, AES, SHA-2 and their drivers in folders so named


@dataclass(frozen=True, order=True)
class Function:
    """A function's first address and name."""

    start: int
    name: str
    hashes: bool


def _hashing_ranges(elf: Any) -> list[range]:
    dwarf = elf.get_dwarf_info()
    table = dwarf.get_aranges()
    entries = table.entries if table else ()
    sources = {
        offset: dwarf.get_CU_at(offset).get_top_DIE().get_full_path()
        for offset in {entry.info_offset for entry in entries}
    }
    return [
        range(entry.begin_addr, entry.begin_addr + entry.length)
        for entry in entries
        if PurePath(sources[entry.info_offset]).parent.name == HASH_FOLDER
    ]


class Image:
    """An ELF file with a symbol table, and debug information if hashing is to be told apart."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            elf: Any = ELFFile(stream)
            self.segments: list[tuple[int, bytes]] = [
                (segment["p_paddr"], segment.data())
                for segment in elf.iter_segments("PT_LOAD")
                if segment["p_filesz"]
            ]
            hashing = _hashing_ranges(elf)
            names = {
                symbol["st_value"] & ~1: symbol.name
                for symbol in elf.get_section_by_name(".symtab").iter_symbols()
                if symbol["st_info"]["type"] == "STT_FUNC"
            }
        names.setdefault(0, "(no function)")
        self.functions = sorted(
            Function(start, name, any(start in each for each in hashing))
            for start, name in names.items()
        )

    def index_at(self, address: int) -> int:
        """Which of `functions` holds an address."""
        return bisect.bisect(self.functions, address, key=lambda function: function.start) - 1
