"""As fuzz.py, for tables, dates, topics, records and encoders' folders: python tests/fuzz_readers.py ROUNDS"""

import gzip
import io
import json
import random
import resource
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from fuzz import attempt, damaged, with_one_value_changed
from samples import review_records, write_encoder

from paddle_senti.analysis.facets import find_facets
from paddle_senti.analysis.topic_names import read_topics
from paddle_senti.cli.console import console
from paddle_senti.dataset.files import read_documents
from paddle_senti.features.pieces import PieceSettings
from paddle_senti.models.encoder.body import Encoder, EncoderSettings
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.formats import open_table
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.tables.table import TableSettings

ROWS = [
    ("review", "date", "stars", "branch"),
    ("The soup was cold", "3/17/2024 10:30 PM", "2 out of 5", "North"),
    ("Lovely staff, fair prices", "30-Jul-18", "★★★★★", "north"),
    ("味道不差，就是太贵", "2024年3月", "4", "South"),
]
CSV = "\n".join(";".join(row) for row in ROWS).encode()
TOPICS = {
    "topics.txt": "# mine\n- delivery: courier, late\nprice\t贵、便宜\n",
    "topics.csv": 'topic,examples\ndelivery,"courier, late"\nprice,\n',
    "topics.yaml": "topics:\n  delivery: [courier, late]\n  price:\n",
}
SUMMARY = {"topics": [{"name": "price", "terms": ["cost"]}, {"delivery": ["late"]}, "staff"], "reviews": 3}


def read_table(path):
    table = open_table(path, TableSettings())
    facets = find_facets(table, TEXT.find(table, None))
    for _, cells in table.rows():
        for facet in filter(None, (facets.dates, facets.ratings, *facets.groups)):
            facet.of(cells)


def read_records(path):
    read_documents(path, ["label", "aspects", "polarity", "opinions"], LabelledSettings(), {})


def read_encoder(path):
    featurizer = PieceSettings(encoder=str(path.parent)).featurizer()
    Encoder(featurizer, EncoderSettings(name="encoder")).initialize(featurizer.encode(["good soup"]))


def parquet():
    content = io.BytesIO()
    pq.write_table(pa.table(list(zip(*ROWS[1:], strict=True)), ROWS[0]), content)
    return content.getvalue()


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.active.merge_cells("D2:D3")
    book.save(content)
    return content.getvalue()


def with_a_damaged_member(archive, chance):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(content, "w") as copy:
        victim = chance.choice([name for name in source.namelist() if name.startswith("xl/") and "theme" not in name])
        for name in source.namelist():
            copy.writestr(name, damaged(source.read(name), chance) if name == victim else source.read(name))
    return content.getvalue()


def changed(content, chance):
    return json.dumps(with_one_value_changed(json.loads(content), chance)).encode()


def main(rounds):
    console.quiet, chance = True, random.Random(0)
    tables = {"a.csv": CSV, "a.csv.gz": gzip.compress(CSV, mtime=0), "a.parquet": parquet(), "a.xlsx": workbook()}
    record, encoder = review_records(1).encode(), write_encoder(Path("encoder"))
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    for _ in range(rounds):
        for name, content in tables.items():
            attempt(read_table, Path(name), damaged(content, chance))
        attempt(read_table, Path("a.xlsx"), with_a_damaged_member(tables["a.xlsx"], chance))
        for name, content in TOPICS.items():
            attempt(read_topics, Path(name), damaged(content.encode(), chance))
        attempt(read_topics, Path("topics.json"), changed(json.dumps(SUMMARY), chance))
        attempt(read_records, Path("a.jsonl"), record + damaged(record, chance))
        attempt(read_records, Path("a.jsonl"), record + changed(record, chance))
        for file in sorted(encoder.iterdir()):
            whole = file.read_bytes()
            attempt(read_encoder, file, changed(whole, chance) if file.suffix == ".json" else damaged(whole, chance))
            file.write_bytes(whole)
    print("survived")


if __name__ == "__main__":
    main(int(sys.argv[1]))
