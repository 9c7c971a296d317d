"""The schemes that operators use, and the numbers that they give."""

from __future__ import annotations

import hashlib
import hmac
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from oddsdb.core.seeds import WORDS_IN_A_DIGEST, Numbers, Scheme
from oddsdb.core.sqltext import literal

if TYPE_CHECKING:
    import polars as pl

Item = TypeVar("Item")

STAKE = Scheme("stake", "{client}:{nonce}:{block}")
BETKYO = Scheme("betkyo", "{client}-{nonce}-{block}", words=2)
BCGAME = Scheme("bcgame", "{client}:{nonce}", bits=52)

# Python works out this many digests in the time that DuckDB takes to start.
FEW_DIGESTS = 8_000
_KEY_BYTES = 64
_PADS = {
    "inner_key": bytes(byte ^ 0x36 for byte in range(256)),
    "outer_key": bytes(byte ^ 0x5C for byte in range(256)),
}


def _padded_keys(servers: pl.Series) -> pl.DataFrame:
    """HMAC's inner and outer key for each server seed, as RFC 2104 defines them."""
    import polars as pl

    texts = [server.encode() for server in servers]
    keys = [
        (hashlib.sha256(t).digest() if len(t) > _KEY_BYTES else t).ljust(_KEY_BYTES, b"\0") for t in texts
    ]
    pads = {
        name: pl.Series([key.translate(pad) for key in keys], dtype=pl.Binary) for name, pad in _PADS.items()
    }
    return pl.DataFrame({"server": servers, **pads})


def _numbers_in(digests: bytes, scheme: Scheme, count: int) -> Numbers:
    import numpy as np

    words = WORDS_IN_A_DIGEST[scheme.hash] * scheme.blocks(count)
    return scheme.numbers(np.frombuffer(digests, dtype=">u4").reshape(-1, words), count)


def plain_numbers(scheme: Scheme, rounds: Iterable[tuple[str, str, int]], count: int) -> Numbers:
    """A row of numbers for each server seed, client seed and nonce."""
    digests = (
        hmac.digest(
            server.encode(),
            scheme.message.format(client=client, nonce=nonce, block=block).encode(),
            scheme.hash,
        )
        for server, client, nonce in rounds
        for block in range(scheme.blocks(count))
    )
    return _numbers_in(b"".join(digests), scheme, count)


def seeded_numbers(scheme: Scheme, rounds: pl.DataFrame, count: int) -> Numbers:
    """As `plain_numbers`, for a frame of `server`, `client` and `nonce`.

    DuckDB hashes many rounds, because it frees the interpreter lock, so that threads can use every core.
    """
    import duckdb
    import polars as pl

    seeds, blocks = rounds.select("server", "client", "nonce"), scheme.blocks(count)
    if scheme.hash != "sha256" or seeds.height * blocks <= FEW_DIGESTS:
        return plain_numbers(scheme, seeds.iter_rows(), count)
    keyed = (
        seeds.join(_padded_keys(rounds["server"].unique()), on="server", maintain_order="left")
        .drop("server")
        .join(pl.DataFrame({"block": range(blocks)}), how="cross", maintain_order="left_right")
    )
    template = scheme.message.replace("{client", "{0").replace("{nonce", "{1").replace("{block", "{2")
    message = f"encode(format({literal(template)}, client, nonce, block))"
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("set enable_progress_bar = false")
        hashed = connection.from_arrow(keyed.__arrow_c_stream__()).select(
            f"sha256(outer_key || unhex(sha256(inner_key || {message})))"
        )
        digests = bytes.fromhex(pl.DataFrame(hashed).to_series().str.join().item())
    return _numbers_in(digests, scheme, count)


def drawn_from(pool: Iterable[Item], numbers: Iterable[float]) -> Iterator[Item]:
    """Without replacement: each number picks among what is left, which keeps its order.

    >>> list(drawn_from("abcd", [0.5, 0.5]))
    ['c', 'b']
    """
    left = list(pool)
    return (left.pop(int(number * len(left))) for number in numbers)


def commitment_of(server_seed: str) -> str:
    return hashlib.sha256(server_seed.encode()).hexdigest()
