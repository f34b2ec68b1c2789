"""The report on large files: the memory and the time to write it, and the time to open it in Chromium.

python benchmarks/report.py 100000 1000000

No model runs. The reviews are made up, and lengthened with random words to about 400 characters.
"""

import argparse
import json
import random
import resource
import shutil
import string
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from harness import measure, show
from made_up import COLUMNS, made_up

_DISTINCT = 3000


class Repeated:
    """Stands for an `Analysis`, so that only the report's own work is measured."""

    def __init__(self, count):
        from paddle_senti.analysis.topics import count_topics

        chance, self._count, self._distinct = random.Random(0), count, list(made_up(_DISTINCT))
        words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 7))) for _ in range(2000)]
        for _, record in self._distinct:
            record["text"] += " " + " ".join(chance.choices(words, k=58))
        self.topics = count_topics(record for _, record in self._distinct)

    def __len__(self):
        return self._count

    def reviews(self):
        return ((row, *review) for row, review in enumerate(islice(cycle(self._distinct), self._count), 2))


def write(count, path):
    from paddle_senti.analysis.facets import Dates, Facets, Groups, Ratings
    from paddle_senti.web.report import write_report

    analysis, start = Repeated(count), time.process_time()
    write_report(path, analysis, Facets(COLUMNS, 3, Dates(0, "ymd"), Ratings(2, 5), [Groups(1)]), "reviews.csv")
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def browse(path):
    """Seconds until the findings are drawn, the page's CPU seconds in that time, and seconds for a search."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(path.as_uri(), timeout=0)
        page.wait_for_selector("#findings", timeout=0)
        opened = time.perf_counter() - start
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        page.fill(".view [name=search]", "late again")
        start = time.perf_counter()
        page.keyboard.press("Enter")
        page.wait_for_selector(".review")
        searched = time.perf_counter() - start
        return opened, max(process["cpuTime"] for process in processes if process["type"] == "renderer"), searched


parser = argparse.ArgumentParser()
parser.add_argument("counts", type=int, nargs="+")
parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
options = parser.parse_args()
if options.write:
    print(json.dumps(write(*options.counts, options.write)))
else:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for count in options.counts:
            path = Path(folder, "report.html")
            written = measure("report.py", count, "--write", path)
            rows.append((count, *written, path.stat().st_size / 1e6, *browse(path)))
    columns = ("reviews", "CPU s to write", "peak MB", "file MB", "s to open", "CPU s to open", "s to search")
    show("The report", columns, rows)
