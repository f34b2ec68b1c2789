"""The notebooks, the README's commands and the guide's example all run, on small made-up data."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import nbformat
import openpyxl
import pytest
from jupyter_client.manager import run_kernel
from samples import ROOT, aspect_rows, cause_rows, conllu_text, reviews, write_csv

import paddle_senti
from paddle_senti.heads import HEADS
from paddle_senti.models import NETWORKS

TUTORIALS = ROOT / "tutorials"
NOTEBOOKS = sorted(file.stem for file in TUTORIALS.glob("*.ipynb"))
ASPECTS = [("text", "aspect", "label", "start"), *aspect_rows(60)]
SMALL_RUNS = {
    "de_cnn": (ASPECTS, []),
    "dependency_multitask": (ASPECTS, ["data.treebank=trees.conllu"]),
    "tree_bigru": ([("text", "label"), *reviews(60)], []),
    "conv_memnet": ([("text", "emotion", "cause"), *cause_rows(60)], []),
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def cells_of(name, kind="code"):
    return [cell for cell in nbformat.read(TUTORIALS / f"{name}.ipynb", 4).cells if cell.cell_type == kind]


def prose_of(page):
    if page.suffix == ".ipynb":
        return "\n".join(cell.source for cell in cells_of(page.stem, "markdown"))
    return page.read_text("utf-8")


def small_parameters(name, train_small):
    if name == "spreadsheet":
        lines = (TUTORIALS / "bike_hire.csv").read_text("utf-8").splitlines(keepends=True)
        Path("few.csv").write_text("".join(lines[:13]), "utf-8")
        return (
            "import pathlib, paddle_senti.training.automatic.job as job\n"
            f"job.START = pathlib.Path({str(train_small('encoder') / 'model')!r})\n"  # in place of the ready model
            "FILE, TRAINING = 'few.csv', {'use': 'encoder', 'minutes': 0.01}"
        )
    rows, overrides = SMALL_RUNS[name]
    return f"DATA, OVERRIDES = {write_csv('data.csv', rows).name!r}, {['training.epochs=1', *overrides]}"


@pytest.fixture(scope="module")
def run_in_jupyter():
    """Runs code in one kernel, which the notebooks share so that Paddle is imported only once."""
    with run_kernel() as kernel:

        def run(code):
            reply = kernel.execute_interactive(code, timeout=300, output_hook=lambda message: None)["content"]
            assert reply["status"] == "ok", "\n".join(reply["traceback"])

        yield run


@pytest.fixture
def small_imdb(monkeypatch):
    english = [row for row in reviews(400) if row[0].isascii()]
    for number, (text, label) in enumerate(english):
        for half in ("train", "test"):
            file = Path(f"data/imdb/aclImdb/{half}/{label[:3]}/{number}_5.txt")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{text} " * 4)
    monkeypatch.setenv("PADDLE_SENTI_DATA", str(Path("data").resolve()))


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if name != "book_zh"])  # it has book_en's code
def test_a_notebook_runs_from_top_to_bottom(name, small_imdb, train_small, run_in_jupyter):
    shutil.copy(TUTORIALS / "pictures.py", ".")
    Path("trees.conllu").write_text(conllu_text(40))
    run_in_jupyter(f"import os; os.chdir({str(Path.cwd())!r})")
    run_in_jupyter(f"os.environ['PADDLE_SENTI_DATA'] = {os.environ['PADDLE_SENTI_DATA']!r}")
    run_in_jupyter("%reset -f")
    for cell in cells_of(name):
        is_parameters = "parameters" in cell.metadata.get("tags", [])
        run_in_jupyter(small_parameters(name, train_small) if is_parameters else cell.source)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_is_stored_with_the_outputs_of_one_run(name):
    cells = cells_of(name)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1)), "run tutorials/store.py"
    assert cells[-1].outputs
    for cell in cells:
        assert not (cell.outputs and "quotes-corpus" in cell.metadata.get("tags", []))
        assert not re.search(r"/(tmp|home|work|root|Users)/|site-packages", json.dumps(cell.outputs))


def test_the_two_languages_have_the_same_code():
    assert cells_of("book_en") == cells_of("book_zh")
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
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *TUTORIALS.glob("*.md"), *TUTORIALS.glob("*.ipynb")]:
        for target, anchor in re.findall(r"\[[^]\n]+\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
            file = page.parent / target if target else page
            assert file.exists(), (page, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", prose_of(file), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
                assert anchor in anchors, (page, anchor)


def test_the_api_reference_has_every_public_name():
    documented = re.findall(r"^::: paddle_senti\.(\w+)$", prose_of(ROOT / "docs/api.md"), re.MULTILINE)
    assert set(paddle_senti.__all__) <= set(documented)
