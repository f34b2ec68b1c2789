"""Renews the pins from pyproject.toml, then checks that everything installs where it claims to. Needs uv.

python requirements/pins.py                          # keeps the present pins where it can
python requirements/pins.py --upgrade-package NAME   # or any other option of `uv pip compile`
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMON = ROOT / "requirements" / "common.txt"
PADDLENLP = ROOT / "requirements" / "paddlenlp.txt"
PADDLENLP_NEEDS = ("paddlenlp==2.8.1", "aistudio-sdk==0.2.6", "huggingface-hub<2")
# PaddleNLP's tool-helpers has wheels only for x86-64 Linux, and needs NumPy 1 from Python 3.12 on.
PADDLENLP_PLACES = "sys_platform == 'linux' and platform_machine == 'x86_64' and python_version < '3.12'"
# paddlepaddle-gpu 2.6.2 allows no later protobuf on Windows, and shares these pins.
GPU_LIMIT = "protobuf<=3.20.2 ; sys_platform == 'win32' and python_version < '3.13'"

LINUX = "x86_64-manylinux_2_28"
WINDOWS = "x86_64-pc-windows-msvc"
MACOS = "aarch64-apple-darwin"
ARM_LINUX = "aarch64-manylinux_2_28"
INTEL_MACOS = "x86_64-apple-darwin"
PYTHONS = ("3.10", "3.11", "3.12", "3.13")
CLAIMS = (
    ("requirements.txt", (LINUX, WINDOWS, MACOS), PYTHONS),
    ("requirements.txt requirements/dev.txt", (LINUX, WINDOWS, MACOS), PYTHONS),
    ("requirements-gpu.txt", (LINUX, WINDOWS), PYTHONS[:3]),
    ("pyproject.toml --extra cpu --extra quickstart", (LINUX, WINDOWS, MACOS), PYTHONS),
    ("pyproject.toml --extra gpu --extra quickstart", (LINUX, WINDOWS), PYTHONS[:3]),
    ("pyproject.toml --extra cpu --extra paddlenlp", (LINUX,), PYTHONS[:2]),
    ("pyproject.toml --extra cpu", (ARM_LINUX, INTEL_MACOS), PYTHONS),
    ("requirements.txt requirements/benchmarks.txt", (LINUX,), PYTHONS[1:]),
)
# Every other package must have a wheel. These are plain Python, but for fasttext, which only a benchmark needs.
FROM_SOURCE = ("paddle-senti", "jieba", "seqeval", "snownlp", "fasttext")


def resolve(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", "--only-binary=:all:"]
    command += [f"--no-binary={name}" for name in FROM_SOURCE]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run([*command, *arguments], cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")


def pins_in(file: Path) -> list[str]:
    return [line for line in file.read_text("utf-8").splitlines() if "==" in line]


def pinned(wanted: list[str], limits: list[str], present: list[str], options: list[str]) -> list[str]:
    """Pins for all that is `wanted`, within the `limits`, and equal to the `present` ones where possible."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, lines in (("wanted.txt", wanted), ("limits.txt", limits), ("pins.txt", present)):
            (folder / name).write_text("\n".join(lines), "utf-8")
        result = resolve(
            str(folder / "wanted.txt"),
            f"--constraints={folder / 'limits.txt'}",
            f"--output-file={folder / 'pins.txt'}",
            "--universal",
            f"--python-version={PYTHONS[0]}",
            "--no-emit-package=paddlepaddle",
            "--no-emit-package=paddle-senti",
            *options,
        )
        if result.returncode:
            sys.exit(result.stderr)
        return pins_in(folder / "pins.txt")


def write(file: Path, content: str, lines: list[str]) -> None:
    header = f"# {content} `make pins` writes this file."
    file.write_text("\n".join([header, *lines, ""]), "utf-8", newline="\n")


def beside_paddlenlp(requirement: str) -> str:
    """The requirement, for those places alone where PaddleNLP installs."""
    package, _, marker = requirement.partition(" ; ")
    if marker:
        return f"{package} ; ({marker}) and {PADDLENLP_PLACES}"
    return f"{package} ; {PADDLENLP_PLACES}"


def renew(options: list[str]) -> None:
    common = pinned([".[cpu,quickstart]"], [GPU_LIMIT], pins_in(COMMON), options)
    write(COMMON, "Everything but Paddle, pinned.", ["-e .[quickstart]", *common])

    wanted = [beside_paddlenlp(package) for package in PADDLENLP_NEEDS]
    limits = [beside_paddlenlp(pin) for pin in common]
    with_paddlenlp = pinned(wanted, limits, pins_in(PADDLENLP), options)
    common_names = {pin.partition("==")[0] for pin in common}
    added = [pin for pin in with_paddlenlp if pin.partition("==")[0] not in common_names]
    write(PADDLENLP, "What PaddleNLP adds to common.txt, where the two install together.", added)


def resolves(sources: str, platform: str, python: str) -> bool:
    arguments = [*sources.split(), f"--python-platform={platform}", f"--python-version={python}"]
    result = resolve("--offline", *arguments)  # renewing has just fetched most of what is needed
    if result.returncode:
        result = resolve(*arguments)
    verdict = f"FAILED\n{result.stderr}" if result.returncode else "ok"
    print(f"{sources}, {platform}, Python {python}: {verdict}")
    return result.returncode == 0


def check() -> bool:
    checks = []
    with ThreadPoolExecutor(6) as pool:
        for sources, platforms, pythons in CLAIMS:
            for platform, python in product(platforms, pythons):
                checks.append(pool.submit(resolves, sources, platform, python))
    return all(check.result() for check in checks)


if __name__ == "__main__":
    renew(sys.argv[1:])
    sys.exit(0 if check() else 1)
