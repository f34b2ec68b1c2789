"""Take docs/report.png: the report's first screen, as `analyze` makes it from made-up reviews.

python benchmarks/screenshot.py
"""

import csv
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from made_up import COLUMNS, made_up
from playwright.sync_api import sync_playwright

with tempfile.TemporaryDirectory() as folder:
    reviews, report = Path(folder, "reviews-2025.csv"), Path(folder, "report.html")
    with reviews.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([COLUMNS, *(cells for cells, _ in made_up(1200))])
    command = ["analyze", "--input", reviews, "--report", report, *sys.argv[1:]]
    subprocess.run([sys.executable, "-m", "paddle_senti", *command], check=True)

    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page(viewport={"width": 1240, "height": 1400})
        page.set_default_timeout(0)
        page.goto(report.as_uri())
        charts = page.locator("#trend .charts").first.bounding_box()
        clip = {"x": 0, "y": 0, "width": 1240, "height": charts["y"] + charts["height"] + 16}
        page.screenshot(path=Path(__file__).parents[1] / "docs/report.png", clip=clip)
