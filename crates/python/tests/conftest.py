import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import lamella
import pyarrow as pa
import pytest

SPEC_TESTS = Path(__file__).parents[3] / "spec-tests"
FIXTURES = SPEC_TESTS / "fixtures"

# Neither the tests nor the workers that they start may find the user's own stores.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def s3(tmp_path_factory: pytest.TempPathFactory) -> Iterator[dict[str, str]]:
    """The `storage_options` of a real S3 server on loopback."""
    with ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(8)]
    command = [str(part) for part in (SPEC_TESTS / "s3-server.sh", tmp_path_factory.mktemp("s3"), *ports)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        if not server.stdout.readline():
            assert server.wait() == 77
            pytest.skip("SeaweedFS is not installed")
        options = {"endpoint_url": f"http://127.0.0.1:{ports[0]}", "key": "tester", "secret": "very-secret-key"}
        for attempts_left in reversed(range(100)):
            try:
                lamella.write_table(pa.table({"up": [1]}), "s3://data/up", storage_options=options)
                break
            except lamella.StorageError:
                assert attempts_left, "the server did not start"
                time.sleep(0.5)
        yield options
