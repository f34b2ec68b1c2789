"""One person's file, with its analysis, their corrections and the model that was trained on those."""

import logging
import os
import re
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.analysis.facets import Facets, FacetSettings, find_facets
from paddle_senti.analysis.table_job import Analysis, analyze_table
from paddle_senti.analysis.topic_names import read_topics
from paddle_senti.core import progress, threads
from paddle_senti.core.errors import UserError
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE
from paddle_senti.runtime import RuntimeSettings
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.table import Table, TableSettings
from paddle_senti.tables.writers import writer_for
from paddle_senti.web.report import write_report
from paddle_senti.web.uploads import lesson, schema, trainer
from paddle_senti.web.uploads.preview import preview
from paddle_senti.web.uploads.schema import Layout, Preview, Request, Scores, State, Work
from paddle_senti.web.view_data import view_data

logger = logging.getLogger(__name__)

Download = Literal["view.json", "report.html", "reviews.xlsx", "reviews.csv", "corrections.csv", "model.zip"]
Edit = Callable[[Analysis], None]

_QUICK_BYTES = 100_000
_ABOUT_AN_OPTION = re.compile(r"(?<=\.) (?:[^.]|\.(?! ))*? --(?:[^.]|\.(?! |$))*\.")


class NotNowError(UserError):
    """The file is busy, or the step before this one has not been taken."""


@dataclass
class Models:
    """What all uploads share."""

    analyzer: Analyzer
    choices: dict[str, Any]
    """The arguments that it was made with."""
    turns: dict[str, threading.Semaphore] = field(
        default_factory=lambda: {"analysis": threading.Semaphore(2), "training": threading.Semaphore(1)}
    )
    """How many jobs of each kind run at once."""

    def with_labels_from(self, model: Path) -> Analyzer:
        """Another analyzer. It is dynamic, as an export cannot be built while requests run."""
        return Analyzer(**{**self.choices, "sentiment": model, "engine": "dynamic"})


@dataclass
class _Result:
    request: Request
    analysis: Analysis
    facets: Facets
    model: Path | None
    edits: list[Edit] = field(default_factory=list)
    """The changes to its topics, which are made again when another model reads the file."""


class Upload:
    """Its methods block, and may be called from any thread. The two jobs run in a thread of their own."""

    def __init__(self, folder: Path, name: str, models: Models) -> None:
        self.id, self.name, self.folder = folder.name, name, folder
        self.path = folder / f"upload{_extension(name)}"  # nothing else of the sender's name reaches the disk
        self._models = models
        self._lock = threading.RLock()
        self._is_closed = False
        self._opened: tuple[Table, Preview] | None = None
        self._result: _Result | None = None
        self._version = 0
        self._model: Path | None = None
        self._scores: Scores | None = None
        self._problem: str | None = None
        self._work: Work | None = None
        self._worker: threading.Thread | None = None
        self._stop = threading.Event()

    def state(self) -> State:
        """This one never blocks. The work is read first, so that a job that has ended shows its result."""
        work, result = self._work, self._result
        return State(
            id=self.id,
            name=self.name,
            work=work,
            problem=self._problem,
            analysed=result.request if result else None,
            version=self._version,
            checked=dict(result.analysis.corrections) if result else {},
            topic_changes=len(result.edits) if result else 0,
            has_model=self._model is not None,
            scores=self._scores,
        )

    def preview(self, layout: Layout) -> Preview:
        with self._in_use():
            return self._open(layout)[1]

    def analyse(self, request: Request) -> None:
        """Check the request, and start its job. The model runs only if the reviews or the model have changed."""
        with self._in_use():
            self._check_idle()
            if request.trained and not self._model:
                raise NotNowError("No model has been trained on this file.")
            if not request.columns.text:
                raise UserError("Choose the column that has the reviews.")
            if request.topics is not None:
                read_topics(request.topics)
            table, shown = self._open(request.layout)
            facets = _facets(table, request)
            is_quick = self.path.stat().st_size <= _QUICK_BYTES
            self._start(
                Work(kind="analysis", total=shown.rows), lambda: self._analyse(table, facets, request), is_quick
            )

    def train(self) -> None:
        with self._in_use():
            self._check_idle()
            analysis = self._ready().analysis
            if (count := len(analysis.corrections)) < schema.LEAST_CHECKED:
                raise NotNowError(f"Check at least {schema.LEAST_CHECKED} reviews first; {count} are checked.")
            self._start(Work(kind="training"), lambda: self._train(analysis), is_quick=False)

    def stop(self) -> None:
        """End the job, if there is one. The earlier result stays."""
        self._stop.set()
        if self._worker:
            self._worker.join()

    def edit_topics(self, edit: Edit) -> None:
        with self._in_use():
            result = self._ready()
            edit(result.analysis)
            result.edits.append(edit)

    def undo_topic_edit(self) -> None:
        with self._in_use():
            result = self._ready()
            if not result.edits:
                raise NotNowError("The topics have not been changed.")
            result.edits.pop()
            result.analysis.regroup(result.request.topics)
            for edit in result.edits:
                edit(result.analysis)

    def relabel(self, index: int, label: str | None) -> None:
        with self._in_use():
            analysis = self._ready().analysis
            labels = next((list(each["probabilities"]) for each in analysis.records() if each["label"]), [])
            if label is not None and label not in labels:
                raise UserError(f"The labels are {', '.join(labels)}.")
            analysis.relabel(index, label)

    def write(self, kind: Download) -> Path:
        """A new file, which the caller deletes."""
        with self._in_use():
            result, file = self._ready(), self.folder / f"{secrets.token_hex(8)}-{kind}"
            if kind == "view.json":
                with file.open("wb") as stream:
                    stream.writelines(view_data(result.analysis, result.facets, self.name))
            elif kind == "report.html":
                write_report(file, result.analysis, result.facets, self.name)
            elif kind == "corrections.csv":
                writer_for(file)(file, ["text", "label"], lesson.checked_rows(result.analysis.records()))
            elif kind != "model.zip":
                result.analysis.write(file)
            elif self._model:
                shutil.copyfile(self._model, file)
            else:
                raise NotNowError("No model has been trained on this file.")
            return file

    def delete(self) -> None:
        self._is_closed = True
        self.stop()
        with self._lock:
            if self._result:
                self._result.analysis.close()
            self._result = self._opened = None
            shutil.rmtree(self.folder, ignore_errors=True)

    def plain_words(self, error: Exception) -> str:
        """A message for somebody who has no command line, and should not see this machine's paths."""
        message = _ABOUT_AN_OPTION.sub("", str(error))
        return message.replace(str(self.path), self.name).replace(f"{self.folder}{os.sep}", "")

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock, threads.in_background(lambda: self._is_closed):
            threads.stop_if_abandoned()
            with progress.reported_to(lambda _: threads.stop_if_abandoned()):
                yield

    def _open(self, layout: Layout) -> tuple[Table, Preview]:
        if self._opened is None or self._opened[1].layout != layout:
            self._opened = preview(self.path, layout)
        return self._opened

    def _ready(self) -> _Result:
        if self._result is None:
            raise NotNowError("The file has not been analysed yet.")
        return self._result

    def _check_idle(self) -> None:
        if self._work:
            raise NotNowError(f"The {self._work.kind} of this file is still running. Wait for it, or stop it.")

    def _start(self, work: Work, job: Callable[[], None], is_quick: bool) -> None:
        def run() -> None:
            try:
                with threads.in_background(lambda: self._stop.is_set() or self._is_closed):
                    turn: AbstractContextManager[None] = nullcontext() if is_quick else self._turn(work.kind)
                    with turn, progress.reported_to(self._note):
                        work.is_queued = False
                        job()
            except threads.AbandonedError:
                pass
            except (UserError, OSError) as error:
                self._problem = self.plain_words(error)
            except Exception:
                logger.exception(f"The {work.kind} of an uploaded file failed.")
                self._problem = f"The {work.kind} failed through a fault in paddle_senti."
            finally:
                self._work = None

        self._stop.clear()
        self._work, self._problem = work, None
        self._worker = threading.Thread(target=run, daemon=True)
        self._worker.start()

    @contextmanager
    def _turn(self, kind: str) -> Iterator[None]:
        turns = self._models.turns[kind]
        while not turns.acquire(timeout=0.2):
            threads.stop_if_abandoned()
        try:
            yield
        finally:
            turns.release()

    def _note(self, update: progress.Progress) -> None:
        threads.stop_if_abandoned()
        if work := self._work:
            work.stage += update.done < work.done
            work.done, work.total = update.done, update.total or work.total

    def _analyse(self, table: Table, facets: Facets, request: Request) -> None:
        model, old = self._model if request.trained else None, self._result
        if old and (old.request.layout, old.request.columns.text) != (request.layout, request.columns.text):
            old = None  # other reviews, so no correction or edit applies
        if old and old.model == model:
            analysis = old.analysis
        else:
            analyzer = self._models.with_labels_from(model) if model else self._models.analyzer
            analysis = analyze_table(analyzer, table, TableSettings(text_column=request.columns.text), request.topics)
        with self._lock:
            has_same_topics = old is not None and old.request.topics == request.topics
            edits = old.edits if old and has_same_topics else []
            if old and analysis is not old.analysis:
                analysis.corrections.update(old.analysis.corrections)
                for edit in edits:
                    edit(analysis)
            elif old and not has_same_topics:
                analysis.regroup(request.topics)
            if self._result and self._result.analysis is not analysis:
                self._result.analysis.close()
            self._result = _Result(request, analysis, facets, model, edits)
            self._version += 1

    def _train(self, analysis: Analysis) -> None:
        checked = dict(lesson.checked_rows(analysis.records()))
        rows = {**lesson.sure_rows(analysis.records(), checked), **checked}
        before = {record["text"]: record["label"] for record in self._models.analyzer.analyze(list(checked))}
        settings = {key: value for key, value in self._models.choices.items() if key in RuntimeSettings.model_fields}
        if set(rows.values()) <= {POSITIVE, NEUTRAL, NEGATIVE}:  # the file may have no review with one of them
            settings["init_labels"] = "keep"
        packed = self.folder / f"model-{secrets.token_hex(8)}.zip"
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            data = Path(scratch, "corrections.jsonl")
            writer_for(data)(data, ["text", "label"], rows.items())
            after = trainer.train(data, packed, settings, self._note)
        if self._model:
            self._model.unlink()
        self._model, self._scores = packed, lesson.scores(checked, before, after)
        if self._result:  # its labels, if an earlier model's, are not this one's
            self._result.request = self._result.request.model_copy(update={"trained": False})


def _facets(table: Table, request: Request) -> Facets:
    columns = request.columns
    settings = FacetSettings(
        by=tuple(columns.groups or ["none"]),
        date_column=columns.date or "none",
        date_order=columns.date_order,
        rating_column=columns.rating or "none",
    )
    return find_facets(table, TEXT.find(table, columns.text), settings)


def _extension(name: str) -> str:
    found = re.search(r"(\.[a-z0-9]{1,8})?(\.gz|\.gzip)?$", name.lower(), re.ASCII)
    return found[0] if found else ""
