"""remote_lookup.py FILE...: a point look-up in each lineitem file, over HTTP on loopback.

Every reply is held back for 100 ms, so that requests which do not wait for each other overlap.
"""

import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import lamella
import polars as pl


class Request(NamedTuple):
    start: float
    end: float
    size: int


class Server(ThreadingHTTPServer):
    request_queue_size = 128
    data = b""
    requests: list[Request]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def do_GET(self) -> None:
        began = time.perf_counter()
        data = self.server.data
        first, last = self.headers["Range"].removeprefix("bytes=").split("-")
        start = int(first) if first else max(0, len(data) - int(last))
        end = int(last) + 1 if first else len(data)
        time.sleep(0.1)
        self.server.requests.append(Request(began, time.perf_counter(), end - start))
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {start}-{end - 1}/{len(data)}")
        self.send_header("Content-Length", str(end - start))
        self.end_headers()
        self.wfile.write(data[start:end])

    def log_message(self, *_: object) -> None:
        pass


def round_trips(requests: list[Request]) -> int:
    """The longest chain of requests of which each began after the one before had its answer."""
    count = 0
    last_answer = 0.0
    for request in sorted(requests, key=lambda request: request.end):
        if request.start >= last_answer:
            count += 1
            last_answer = request.end
    return count


def main() -> None:
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("\n### A remote point look-up, the worst of five keys\n")
    print("| File | Columns | Round trips | Requests | Bytes fetched |\n|---|---|--:|--:|--:|")
    for path in map(Path, sys.argv[1:]):
        server.data = path.read_bytes()
        keys = pl.read_parquet(path, columns=["l_orderkey"]).to_series()
        for columns in (None, ["l_orderkey", "l_quantity", "l_shipdate"]):
            costs = []
            for tenth in (1, 3, 5, 7, 9):
                server.requests = []
                key = keys[len(keys) * tenth // 10]
                filters = [("l_orderkey", "=", key)]
                found = lamella.read_table(f"http://127.0.0.1:{server.server_port}/f", columns=columns, filters=filters)
                expected = pl.scan_parquet(path).filter(l_orderkey=key).select(found.column_names).collect()
                assert found.to_pylist() == expected.to_dicts()
                costs.append((round_trips(server.requests), len(server.requests), sum(r.size for r in server.requests)))
            trips, requests, size = map(max, zip(*costs))
            print(f"| {path.stem} | {found.num_columns} | {trips} | {requests} | {size / len(server.data):.2%} |")


if __name__ == "__main__":
    main()
