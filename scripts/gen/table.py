"""Reads sets.toml."""

import importlib
from dataclasses import dataclass
from pathlib import Path

import tomllib

from gen.layout import Layout, Row

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Set:
    name: str
    family: str
    row: Row
    layout: Layout

    @property
    def symbol(self) -> str:
        return "pqkem_" + self.name.replace("-", "_")

    @property
    def macro(self) -> str:
        return self.symbol.upper()


def all_sets() -> list[Set]:
    table = tomllib.loads((HERE / "sets.toml").read_text("utf-8"))
    return [
        Set(name, family, row, importlib.import_module(f"gen.{family}.layout").layout(row))
        for family, rows in table.items()
        for name, row in rows.items()
    ]
