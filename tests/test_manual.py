"""The notebooks, the README's commands and the guide's example all run, on small made-up data."""

import re
import shlex
from pathlib import Path

import nbclient
import nbformat
import openpyxl
import pytest
from samples import ROOT, aspect_rows, cause_rows, conllu_text, reviews, write_csv

import paddle_senti
from paddle_senti.heads import HEADS
from paddle_senti.models import NETWORKS

ASPECTS = [("text", "aspect", "label", "start"), *aspect_rows(60)]
NOTEBOOKS = {
    "de_cnn": (ASPECTS, []),
    "dependency_multitask": (ASPECTS, ["data.treebank=trees.conllu"]),
    "tree_bigru": ([("text", "label"), *reviews(60)], []),
    "conv_memnet": ([("text", "emotion", "cause"), *cause_rows(60)], []),
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def code_of(name):
    return [
        cell.source for cell in nbformat.read(ROOT / f"tutorials/{name}.ipynb", 4).cells if cell.cell_type == "code"
    ]


@pytest.fixture
def small_imdb(monkeypatch):
    english = [row for row in reviews(400) if row[0].isascii()]
    for number, (text, label) in enumerate(english):
        for half in ("train", "test"):
            file = Path(f"data/imdb/aclImdb/{half}/{label[:3]}/{number}_5.txt")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{text} " * 4)
    monkeypatch.setenv("PADDLE_SENTI_DATA", str(Path("data").resolve()))


@pytest.mark.parametrize("file", sorted((ROOT / "tutorials").glob("*.ipynb")), ids=lambda file: file.stem)
def test_a_notebook_runs_from_top_to_bottom(file, small_imdb):
    notebook = nbformat.read(file, 4)
    Path("pictures.py").write_bytes((ROOT / "tutorials/pictures.py").read_bytes())
    Path("trees.conllu").write_text(conllu_text(40))
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            rows, overrides = NOTEBOOKS[file.stem]
            cell.source = f"DATA, OVERRIDES = {write_csv('data.csv', rows).name!r}, {['training.epochs=1', *overrides]}"
    nbclient.execute(notebook, cwd=".", timeout=300)
    assert [cell for cell in notebook.cells if cell.cell_type == "code"][-1].outputs


def test_the_two_languages_have_the_same_code():
    assert code_of("book_en") == code_of("book_zh")
    english, chinese = (
        [re.sub(r" +#.*", "", block) for block in blocks(page, "(?:sh|powershell|python)")]
        for page in ("README.md", "README.zh.md")
    )
    assert english == chinese


def test_the_readmes_commands(cli, small_imdb, small_start):
    workbook = openpyxl.Workbook()
    for row in [("review", "label", "product"), *((*row, "A") for row in reviews(100))]:
        workbook.active.append(row)
    workbook.save("reviews.xlsx")
    write_csv("new.csv", [("review",), ("good",)])
    lines = [shlex.split(line, comments=True) for block in blocks("README.md", "sh") for line in block.splitlines()]
    commands = [line[1:] for line in lines if line[:1] == ["paddle-senti"] and line[1] != "serve"]  # see test_server
    assert len(commands) >= 5
    for command in commands:
        cli(*command)
    for block in blocks("README.md", "python"):
        exec(block, {})


def test_a_new_network_is_one_file_and_one_config(reviews_file, monkeypatch):
    module = {}
    exec(blocks("docs/architecture.md", "python")[0], module)
    monkeypatch.setitem(NETWORKS, "mean_of_words", module["MeanOfWordsSettings"])
    Path("mean_of_words.yaml").write_text(blocks("docs/architecture.md", "yaml")[0])
    run = paddle_senti.train("mean_of_words.yaml", reviews_file)
    assert paddle_senti.evaluate(run, engine="inference")["accuracy"] > 0.85


def test_a_new_head_is_one_file_and_one_config(reviews_file, monkeypatch):
    module = {}
    exec(blocks("docs/architecture.md", "python")[2], module)
    monkeypatch.setitem(HEADS, "ordinal", module["OrdinalHead"])
    Path("ordinal.yaml").write_text(blocks("docs/architecture.md", "yaml")[1])
    metrics = paddle_senti.evaluate(paddle_senti.train("ordinal.yaml", reviews_file), engine="inference")
    assert metrics["mean_steps_off"] == pytest.approx(1 - metrics["accuracy"])
    assert metrics["accuracy"] > 0.85


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tutorials/*.*[bd]")]:
        for target, anchor in re.findall(r"(?<!\w)\[[^]\n]+\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            assert file.exists(), (page, target)
            titles = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], (
                page,
                anchor,
            )
