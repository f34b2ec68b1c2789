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
    _let_openmp_survive_forks()
    with suppress(OSError):  # only Linux has this file
        if level := mkl_level(Path("/proc/cpuinfo").read_text("utf-8")):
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


def _let_openmp_survive_forks() -> None:
    """joblib and scikit-learn turn this off, and a forked child then waits for ever for its parent's threads."""
    too_late = "paddle" in sys.modules and os.environ.get("KMP_INIT_AT_FORK") == "FALSE"
    if too_late and hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_keep_openmp_serial)
    os.environ["KMP_INIT_AT_FORK"] = "TRUE"


def _keep_openmp_serial() -> None:
    import ctypes

    with suppress(OSError):  # this build of Paddle does not use Intel's OpenMP
        ctypes.CDLL("libiomp5.so", mode=os.RTLD_NOLOAD).omp_set_max_active_levels(0)


def _replace_zlib() -> None:
    """Paddle 2.6 was imported first, so any call into the system's zlib may crash. zlib-ng shares no symbol."""
    from zlib_ng import zlib_ng

    for name in ("compress", "compressobj", "decompress", "decompressobj", "_ZlibDecompressor", "error"):
        setattr(zlib, name, getattr(zlib_ng, name))
