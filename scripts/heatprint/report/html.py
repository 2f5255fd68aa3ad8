"""Fill a page's template. Every value is escaped."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from jinja2 import DictLoader, Environment, StrictUndefined


def render(templates: Mapping[str, str], name: str, **values: Any) -> str:
    """The page that the template `name` makes of `values`."""
    environment = Environment(
        loader=DictLoader(templates), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["shown"] = shown
    return environment.get_template(name).render(values)


def shown(value: Any) -> str:
    """A value in a table."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return (
            f"{value:.0f}"
            if value >= 100
            else f"{value:.3f}"
            if abs(value) >= 0.01
            else f"{value:.2g}"
        )
    return str(value)


def png_url(content: bytes) -> str:
    """An image that needs no file."""
    return "data:image/png;base64," + b64encode(content).decode()
