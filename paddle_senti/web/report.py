"""One self-contained HTML page about a file of reviews."""

import base64
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path

import jinja2

from paddle_senti.analysis.facets import Facets
from paddle_senti.analysis.table_job import Analysis
from paddle_senti.core import files
from paddle_senti.web.view_data import view_data

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("paddle_senti.web", "pages"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_SCRIPTS = (
    "elements words language statistics reviews periods findings highlight quotes charts overview trends tables filters"
    " reader view"
)
_STYLES = "base view reader"
_EXPORTS = "mount, highlight, key, labelTag, element, addWords, t, language, setLanguage, languageSwitch"
_GZIP = 16 + zlib.MAX_WBITS


def write_report(path: Path, analysis: Analysis, facets: Facets, title: str) -> None:
    """Write the report, which loads nothing from elsewhere. `path` changes only once it is complete.

    Args:
        path: An HTML file.
        analysis: The reviews and their topics.
        facets: What `find_facets` chose for the analysis's table.
        title: The page's heading.
    """
    script, style = view_script() + _source("report.js"), view_style()
    page = PAGES.get_template("report.html").generate(
        title=title,
        analysis=analysis,
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; base-uri 'none'",
        data=_packed(view_data(analysis, facets, title)),
    )
    with files.replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        stream.writelines(page)


def view_script() -> str:
    """The view's JavaScript. Its files share one scope, of which only the global `Report` is seen outside."""
    sources = "\n".join(_source(f"view/{name}.js") for name in _SCRIPTS.split())
    return f'"use strict";\nconst Report = (() => {{\n{sources}\nreturn {{{_EXPORTS}}};\n}})();\n'


def view_style() -> str:
    return "\n".join(_source(f"view/{name}.css") for name in _STYLES.split())


def _source(name: str) -> str:
    return resources.files("paddle_senti.web").joinpath(f"pages/{name}").read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _packed(pieces: Iterable[bytes]) -> Iterator[str]:
    """Gzipped and in Base64, which is a third of the size and cannot end the element that holds it."""
    compressor, pending = zlib.compressobj(level=4, wbits=_GZIP), b""
    for piece in pieces:
        pending += compressor.compress(piece)
        whole = len(pending) - len(pending) % 3  # Base64 pads anything else
        yield base64.b64encode(pending[:whole]).decode()
        pending = pending[whole:]
    yield base64.b64encode(pending + compressor.flush()).decode()
