"""The command that writes the sets."""

import logging
from collections.abc import Collection
from pathlib import Path

import click

from corpora import barred, output
from corpora.leaks import leaking, wording
from corpora.sets import all_sources
from corpora.source import SPLITS, Splits
from corpora.splits import tidied
from paddle_senti.core.errors import UserError, suggest

logger = logging.getLogger(__name__)
_ROW = "{:<32}" + "{:>9}" * 7


@click.command()
@click.argument("names", nargs=-1)
@click.option("--output", "folder", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--hold-out",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="More texts to keep out of training: one a line, or the `text` column of a tab-separated file.",
)
def main(names: tuple[str, ...], folder: Path, hold_out: tuple[Path, ...]) -> None:
    """Write the sets called NAMES, or all of them, as documents. Their files are read from PADDLE_SENTI_DATA."""
    sources = all_sources()
    for name in names:
        if name not in sources:
            raise click.UsageError(f"There is no set '{name}'. {suggest(name, sources)}")
    chosen = list(names or sources)
    listed = {wording(text) for file in hold_out for text in barred.listed_texts(file)}
    read = _read_all(required=chosen)
    held_out = {wording(d.text) for splits in read.values() for split in SPLITS[1:] for d in splits.get(split, [])}
    tidy = {name: tidied(read[name]) for name in chosen}
    wordings = {d.text: wording(d.text) for splits in tidy.values() for d in splits["train"]}
    leaks = leaking(wordings.values(), held_out | listed)
    from_semeval = leaking(wordings.values(), map(wording, barred.semeval_sentences()))

    click.echo(_ROW.format("", "read", "untidy", "held out", "SemEval", *SPLITS))
    for name, splits in tidy.items():
        apart = [d for d in splits["train"] if wordings[d.text] not in leaks]
        kept = [d for d in apart if sources[name].evaluation_only or wordings[d.text] not in from_semeval]
        output.write(sources[name], {**splits, "train": kept}, folder)
        at_first, once_tidy = len(read[name].get("train", [])), len(splits["train"])
        removed = (at_first - once_tidy, once_tidy - len(apart), len(apart) - len(kept))
        click.echo(_ROW.format(name, at_first, *removed, len(kept), len(splits["dev"]), len(splits["test"])))


def _read_all(required: Collection[str]) -> dict[str, Splits]:
    """Every set that is at hand, since each one's held-out texts are kept out of all the others."""
    read = {}
    for name, source in all_sources().items():
        try:
            read[name] = source.read()
        except UserError as error:
            if name in required:
                raise click.ClickException(str(error)) from None
            logger.warning(f"{name} cannot be read, so its held-out texts are not looked for.")
    return read


if __name__ == "__main__":
    main()
