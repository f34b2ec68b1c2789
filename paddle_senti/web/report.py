"""One self-contained HTML page about a file of reviews."""

import jinja2

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("paddle_senti.web", "pages"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
