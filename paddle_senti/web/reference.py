"""The OpenAPI schema as a page. FastAPI's own pages load scripts from elsewhere, and this one has none."""

import json
import re
from typing import Any

from markupsafe import Markup, escape

from paddle_senti.web.report import PAGES, view_style

Schema = dict[str, Any]

_LIMITS = {
    "maxItems": "at most {:,} items",
    "minItems": "at least {:,}",
    "maxProperties": "at most {:,} keys",
    "maxLength": "at most {:,} characters",
    "minimum": "from {:,g}",
    "maximum": "to {:,g}",
}


def render(openapi: Schema) -> str:
    return PAGES.get_template("api.html").render(
        api=openapi, style=Markup(view_style()), type_of=_type_of, prose=_prose, as_json=_as_json
    )


def _type_of(schema: Schema) -> Markup:
    """A type in words, with its limits. The name of an object is a link to its fields."""
    if reference := schema.get("$ref"):
        return Markup('<a href="#{0}">{0}</a>').format(reference.rpartition("/")[2])
    if choices := schema.get("anyOf"):
        return Markup(" or ").join(map(_type_of, choices))
    if "enum" in schema or "const" in schema:
        return Markup(" or ").join(map(_as_json, schema.get("enum") or [schema["const"]]))
    limits = ", ".join(words.format(schema[key]) for key, words in _LIMITS.items() if key in schema)
    own = escape(schema.get("type", "any") + (f" ({limits})" if limits else ""))
    inner = schema.get("items") or schema.get("additionalProperties")
    return own + " of " + _type_of(inner) if isinstance(inner, dict) else own


def _prose(text: str) -> Markup:
    """Descriptions use no more of Markdown than its backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
