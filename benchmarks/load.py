"""A small HTTP client for the benchmarks, and a server to aim it at."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil


@contextmanager
def serving(*arguments):
    """Run a Python program that takes `--port`. Yields that port, and a function for its megabytes."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen([sys.executable, *map(str, arguments), "--port", str(port)]) as process:
        try:
            while process.poll() is None and not _is_open(port):
                time.sleep(0.1)
            server = psutil.Process(process.pid)
            yield port, lambda: server.memory_info().rss // 2**20
        finally:
            process.terminate()


def post_all(port, path, bodies, connections=1):
    """Each request's seconds and status, over connections that are kept alive."""
    pending = iter(bodies)
    outcomes = []

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for body in pending:
            content = json.dumps(body).encode()
            start = time.perf_counter()
            head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(re.search(rb"content-length: (\d+)", head)[1])
            await reader.readexactly(length)
            status = int(head.split()[1])
            outcomes.append((time.perf_counter() - start, status))
        writer.close()

    async def all_clients():
        await asyncio.gather(*(client() for _ in range(connections)))

    asyncio.run(all_clients())
    return outcomes


def _is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
