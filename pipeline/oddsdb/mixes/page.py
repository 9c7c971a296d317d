"""The result of `hold` as one HTML file, with no script and nothing to fetch."""

from collections.abc import Sequence
from pathlib import Path
from statistics import NormalDist

import polars as pl

from oddsdb import __version__
from oddsdb.core.errors import OddsError
from oddsdb.delivery.files import reserve_file, writing_file
from oddsdb.mixes import phrases
from oddsdb.mixes.chart import histogram
from oddsdb.mixes.pools import PERCENTILES, TOTAL, Pool

_TEMPLATE = Path(__file__).parent / "template"


def require_page_name(path: Path) -> Path:
    """Refuses a name before any work is spent."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise OddsError(f"--report writes an HTML page, and {path} is none. Name one such as hold.html.")
    reserve_file(path)
    return path


def _short(amount: float) -> str:
    """
    >>> _short(-20000), _short(1.25e6), _short(0.5)
    ('-20k', '1.25M', '0.5')
    """
    for size, letter in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if abs(amount) >= size:
            return f"{amount / size:.7g}{letter}"
    return f"{amount:z.7g}"


def write_page(
    path: Path, title: str, result: pl.DataFrame, whole: Pool, alpha: float, remarks: Sequence[str]
) -> None:
    """`whole` is the last row of the result. A failure leaves an earlier file as it was."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATE),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    decimals = phrases.money_decimals(result)
    environment.filters |= {
        "chance": phrases.chance,
        "money": lambda amount: f"{amount:z,.{decimals}f}",
        "short": _short,
    }
    html = environment.get_template("hold.html").render(
        title=title,
        groups=phrases.names(result)[1:],
        findings=phrases.findings(result),
        rows=phrases.written(result),
        figures=result.row(-1, named=True),
        total_id=TOTAL,
        chart=histogram(whole),
        percentiles=PERCENTILES,
        normal={
            name: whole.theoretical_win + whole.std_dev * NormalDist().inv_cdf(chance)
            for name, chance in PERCENTILES.items()
        },
        alpha=f"{100 * alpha:.6g}%",
        remarks=remarks,
        style=(_TEMPLATE / "hold.css").read_text("utf-8"),
        version=__version__,
    )
    with writing_file(path) as scratch:
        # A title taken from a file's name may hold bytes that are no characters.
        scratch.write_bytes(html.encode(errors="replace"))
