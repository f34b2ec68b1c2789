"""The base of every config section and stored JSON file. Each part of the package declares its own."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,  # YAML reads a column called 2024 as a number
        use_attribute_docstrings=True,
    )
