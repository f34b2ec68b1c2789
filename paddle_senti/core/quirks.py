"""What has to happen before Paddle and the libraries around it are loaded. Imports nothing heavy."""

import os
import sys
import warnings
import zlib  # before Paddle 2.6, whose own copy of zlib's symbols would capture the system's
from contextlib import suppress
from pathlib import Path


def prepare_process() -> None:
    warnings.filterwarnings("ignore", message="No ccache found")
    os.environ.setdefault("KMP_BLOCKTIME", "0")  # idle MKL threads would spin on the cores that kernels need
    with suppress(OSError):
        if level := mkl_level(Path("/proc/cpuinfo").read_text()):
            os.environ.setdefault("MKL_DEBUG_CPU_TYPE", level)
    if getattr(sys.modules.get("paddle"), "__version__", "").startswith("2."):
        _replace_zlib()


def mkl_level(cpuinfo: str) -> str | None:
    """Paddle's MKL takes a slow path on AMD unless it is told which instructions there are."""
    words = set(cpuinfo.split())
    if "AuthenticAMD" not in words:
        return None
    if {"avx512f", "avx512bw", "avx512dq", "avx512vl"} <= words:
        return "7"
    return "5" if {"avx2", "fma"} <= words else None


def _replace_zlib() -> None:
    """Paddle 2.6 was imported first, so any call into the system's zlib may crash. zlib-ng shares no symbol."""
    from zlib_ng import zlib_ng

    for name in ("compress", "compressobj", "decompress", "decompressobj", "_ZlibDecompressor", "error"):
        setattr(zlib, name, getattr(zlib_ng, name))
