"""The text of a slot's file with other strips. Its comments and all other keys stay as they are."""

import os
import re
import textwrap
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from oddsdb.intake.toml_file import plain_keys, toml_text
from oddsdb.slots.file.strip_files import named_file, strips_of
from oddsdb.slots.file.strips import written_symbols
from oddsdb.slots.rules import Reel, Reels

# Such a symbol can stand in a string of several stops.
_ONE_WORD = re.compile(r"[^\s,;:\"\\]+")


def _strip(reel: Reel, spellings: dict[str, str]) -> Any:
    names = [spellings[symbol] for symbol in reel.symbols]
    if not all(map(_ONE_WORD.fullmatch, names)):
        return [[name, weight] for name, weight in zip(names, reel.weights, strict=True)]
    stops = (
        name if weight == 1 else f"{name}:{weight}" for name, weight in zip(names, reel.weights, strict=True)
    )
    lines = textwrap.wrap(" ".join(stops), 100, break_long_words=False, break_on_hyphens=False)
    return tomlkit.string("\n       ".join(lines), multiline=len(lines) > 1)


def _as_spelled(table: MutableMapping[str, Any], key: str) -> str | None:
    return plain_keys({spelled: spelled for spelled in table}, "The file").get(key)


def with_reels(original: Path, reels: Reels, new: Path) -> str:
    """The strips are written out, even if the original names a file for them. `new` is where the text will be saved."""
    document = tomlkit.parse(toml_text(original))
    place, strips = str(_as_spelled(document, "reels")), tomlkit.array()
    spellings = written_symbols(strips_of(document.unwrap()[place], original.parent))
    strips.extend(_strip(reel, spellings) for reel in reels)
    document[place] = strips.multiline(True)
    feature: Any = document.get(_as_spelled(document, "free_spins") or "", {})
    key = _as_spelled(feature, "reels")
    if key and (file := named_file(feature[key].unwrap(), original.parent)):
        # A file of strips is looked for beside the slot file, which may have moved.
        try:
            path = Path(os.path.relpath(file.path.resolve(), new.parent.resolve())).as_posix()
        except ValueError:  # On Windows, they are on different drives.
            path = file.path.resolve().as_posix()
        named = tomlkit.inline_table()
        named.update(file=path, sheet=file.sheet or "")
        feature[key] = named if file.sheet else path
    return tomlkit.dumps(document)
