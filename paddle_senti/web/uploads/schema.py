"""What the routes under /files take and give, and their limits."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from paddle_senti.tables.dates import Order
from paddle_senti.web.schema import Described, Examples, Name, Problem, TopicExamples, TopicNames

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1000
MAX_FILES = 20
MAX_JSON_BYTES = 100_000
IDLE_SECONDS = 4 * 3600
LEFT_SECONDS = 120
LEAST_CHECKED = 20


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Layout(Described):
    """Where the table is in the file."""

    model_config = _example(sheet="2024")

    sheet: str | None = None
    """A workbook's sheet. By default, the one that has reviews."""
    has_header: bool | None = None
    """Whether the first row names the columns. It is needed only where the file leaves that in doubt."""


class Columns(Described):
    """What each column is for. Each is a name from the preview."""

    text: str | None
    """The reviews."""
    date: str | None = None
    """Their dates, for trends."""
    date_order: Order | None = None
    """For dates such as 05/03/2024, where no other date settles it."""
    rating: str | None = None
    """Their stars."""
    groups: list[str] = Field([], max_length=20)
    """Columns such as the product or the branch, whose groups are compared."""


class Preview(Described):
    """The start of a table, and what its columns seem to be for."""

    layout: Layout
    """As it was read. `has_header` is null unless that is in doubt."""
    sheets: list[str]
    """A workbook's visible sheets."""
    names: list[str]
    """The columns' names."""
    first_rows: list[list[str]]
    """A few rows, with long cells cut."""
    rows: int
    """How many rows the table has."""
    is_plain: bool
    """Whether it is bare lines of text, with no columns to choose from."""
    columns: Columns
    """What was found. `text` is null if no one column stands out."""


class Request(Described):
    """How to analyse a file."""

    model_config = _example(columns={"text": "review", "groups": ["branch"]}, topics={"price": ["cheap", "bill"]})

    layout: Layout = Field(default_factory=Layout)
    """As in the preview."""
    columns: Columns
    """As in the preview, or corrected."""
    topics: TopicExamples | None = None
    """Your own names, each with example words. Without them, topics are found in the file."""
    trained: bool = False
    """Label this file with the model that was trained on its corrections. No other file or route ever uses it."""


class DateQuestion(Problem):
    """The day and the month cannot be told apart. Ask, and send `date_order`."""

    example: str
    """A cell that can be read in several ways."""
    readings: dict[str, str]
    """For each `date_order` that fits, the date that the cell would be."""


class Work(Described):
    """What the server is doing with a file."""

    kind: Literal["analysis", "training"]
    """The job."""
    is_queued: bool = True
    """Whether it waits for others' jobs to end."""
    stage: int = 1
    """Training has several, as it scores the model too. `done` starts again with each."""
    done: int = 0
    """The rows or steps that are done."""
    total: int | None = None
    """Null while that is not known."""


class Scores(Described):
    """The share of checked reviews that are labelled as you did, each by a model that did not learn it."""

    reviews: int
    """How many were scored."""
    before: float
    """The accuracy of the server's model."""
    after: float
    """The trained model's accuracy."""
    margin: float
    """Half the width of the 95% interval of `after`."""


class State(Described):
    """A file on the server."""

    id: str
    """Its name in the routes."""
    name: str
    """Its own name."""
    work: Work | None
    """Null when nothing runs."""
    problem: str | None
    """Why the last job failed."""
    analysed: Request | None
    """What the present result answers. Null until there is one."""
    version: int
    """It grows whenever a job gives a new result."""
    checked: dict[int, str]
    """The labels that were corrected or confirmed, by the review's index."""
    topic_changes: int
    """How many additions, renames and merges can be undone."""
    has_model: bool
    """Whether training has finished."""
    scores: Scores | None
    """Of that training. Null if no checked review could be held out."""


class NewTopic(Described):
    """A topic to add. It takes the opinions that fit it from the others."""

    model_config = _example(name="delivery", examples=["courier", "late"])

    name: Name
    """Its name."""
    examples: Examples = Field([])
    """Words that belong to it."""


class Joining(Described):
    """Topics to put under one name. With one topic, that renames it."""

    model_config = _example(names=["waiter", "staff"], name="service")

    names: TopicNames
    """Present topics."""
    name: Name
    """Their new name. If another topic has it, they join that one."""


class Correction(Described):
    """A person's label for a review."""

    model_config = _example(label="negative")

    label: Name | None
    """It may be the model's own, which confirms it. Null takes it back."""
