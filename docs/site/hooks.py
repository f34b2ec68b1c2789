"""MkDocs hooks. They bring in what the manual links to outside docs/, turn notebooks into pages, and set formulas.

Pages keep the links that work in the repository, so the manual reads the same there and as a site.
"""

import html
import json
import posixpath
import re
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[2]
RENAMED = {"README.md": "overview.md", "README.zh.md": "zh/overview.md"}  # a README would take the index's place
CODE_OR_LINK = re.compile(r"```.*?```|`[^`\n]*`|\]\((?!\w+:)(?P<target>[^)#\s]+)", re.DOTALL)
FORMULA = re.compile(r'<(?P<tag>span|div) class="arithmatex">\\[(\[](?P<latex>.*?)\\[)\]]</(?P=tag)>', re.DOTALL)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Follow the links from docs/ through the repository, and add each file that they reach."""
    waiting = [f"docs/{page.src_uri}" for page in files.documentation_pages()]
    seen = set(waiting)
    while waiting:
        source = waiting.pop()
        place = place_in_site(source)
        if place.endswith(".md"):
            content, targets = relinked(markdown_of(ROOT / source), source)
            waiting += targets - seen
            seen |= targets
            file = File.generated(config, place, content=content)
        else:
            file = File.generated(config, place, abs_src_path=str(ROOT / source))
        if earlier := files.get_file_from_path(place):
            files.remove(earlier)
        files.append(file)
    return files


def on_page_content(content: str, **_: Any) -> str:
    """Write formulas as MathML, which a browser shows with no script and no network."""

    def as_mathml(formula: re.Match[str]) -> str:
        tag = formula["tag"]
        mathml = convert(html.unescape(formula["latex"]), display="block" if tag == "div" else "inline")
        return f'<{tag} class="formula">{mathml}</{tag}>'

    return FORMULA.sub(as_mathml, content)


def place_in_site(source: str) -> str:
    return RENAMED.get(source, source.removeprefix("docs/").replace(".ipynb", ".md"))


def relinked(markdown: str, source: str) -> tuple[str, set[str]]:
    """The page with its links as the site needs them, and the files that they lead to."""
    targets = set()

    def moved(match: re.Match[str]) -> str:
        if not match["target"]:
            return match[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), match["target"]))
        if (ROOT / target).is_file():  # MkDocs reports the others
            targets.add(target)
        return "](" + posixpath.relpath(place_in_site(target), posixpath.dirname(place_in_site(source)) or ".")

    return CODE_OR_LINK.sub(moved, markdown), targets


def markdown_of(file: Path) -> str:
    text = file.read_text("utf-8")
    if file.suffix != ".ipynb":
        return text
    blocks = []
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"])
        blocks.append(f"```python\n{source}\n```" if cell["cell_type"] == "code" else source)
        blocks += map(output_as_markdown, cell.get("outputs", []))
    return "\n\n".join(blocks)


def output_as_markdown(output: dict[str, Any]) -> str:
    forms = output.get("data") or {"text/plain": output["text"]}
    shown = {kind: "".join(lines).rstrip() for kind, lines in forms.items()}
    if "image/png" in shown:
        return f"![A plot that the code above draws](data:image/png;base64,{shown['image/png']})"
    if "text/html" in shown:
        return f'<div class="output">{shown["text/html"]}</div>'
    return shown.get("text/markdown") or f"```{{.text .output}}\n{shown['text/plain']}\n```"
