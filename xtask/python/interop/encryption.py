"""Encrypted files, from pyarrow to Lamella and back."""

import base64
import itertools
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

KEYS = {"all": os.urandom(16), "pay": os.urandom(32), "odd": os.urandom(24)}
ROWS = range(3000)
TABLE = pa.table({"id": ROWS, "pay": [f"{row % 7}" for row in ROWS], "tags": [[row, None] for row in ROWS]})


class Kms(pe.KmsClient):  # type: ignore[misc]
    def wrap_key(self, key: bytes, name: str) -> bytes:
        nonce = os.urandom(12)
        return base64.b64encode(nonce + AESGCM(KEYS[name]).encrypt(nonce, key, name.encode()))

    def unwrap_key(self, wrapped: str, name: str) -> bytes:
        sealed = base64.b64decode(wrapped)
        return AESGCM(KEYS[name]).decrypt(sealed[:12], sealed[12:], name.encode())


FACTORY = pe.CryptoFactory(lambda _: Kms())
CONNECTION = pe.KmsConnectionConfig()


def modes() -> Iterator[tuple[dict[str, Any], Any, Any]]:
    """A key file's settings, and pyarrow's properties for writing and for reading the same."""
    for algorithm, plaintext, choice in itertools.product(["AES_GCM_V1", "AES_GCM_CTR_V1"], [False, True], range(3)):
        ours = {"algorithm": algorithm, "plaintext_footer": plaintext}
        theirs = {"encryption_algorithm": algorithm, "plaintext_footer": plaintext}
        name = list(KEYS)[choice]
        prefix = b"may" if choice else None
        yield (
            ours | {"footer": name, "aad_prefix": prefix and prefix.decode(), "store_aad_prefix": choice < 2},
            pe.create_encryption_properties(KEYS[name], aad_prefix=prefix, store_aad_prefix=choice < 2, **theirs),
            pe.create_decryption_properties(KEYS[name], aad_prefix=prefix),
        )
        wrapped = pe.EncryptionConfiguration("all", column_keys={"pay": ["pay"]}, double_wrapping=choice > 0, **theirs)
        yield (
            ours | {"footer": "all", "columns": {"pay": "pay", "id": None}, "wrap_keys": True},
            FACTORY.file_encryption_properties(CONNECTION, wrapped),
            FACTORY.file_decryption_properties(CONNECTION, pe.DecryptionConfiguration()),
        )


def check(cli: Path, folder: Path) -> int:
    """Prints the outcome, and returns how many checks failed."""
    keys = folder / "keys.json"
    theirs = folder / "theirs.parquet"
    ours = folder / "ours.parquet"
    passed = 0
    failed = 0
    for version, (settings, writing, reading) in ((version, mode) for version in "12" for mode in modes()):
        keys.write_text(json.dumps(settings | {"keys": {name: key.hex() for name, key in KEYS.items()}}))
        layout = {"row_group_size": 1000, "max_rows_per_page": 300, "data_page_version": f"{version}.0"}
        pq.write_table(TABLE, theirs, encryption_properties=writing, write_page_index=True, **layout)
        cat: list[str | Path] = [cli, "cat", theirs, "--key-file", keys, "--where", "id >= 1700"]
        rewrite: list[str | Path] = [cli, "rewrite", theirs, ours, "--force", "--key-file", keys, "--encrypt", keys]
        try:
            lines = subprocess.check_output(cat).splitlines()
            subprocess.run([*rewrite, "--page-version", version, "--page-rows", "300"], check=True)
            back = pq.read_table(ours, decryption_properties=reading, page_checksum_verification=True)
            if list(map(json.loads, lines)) != TABLE.to_pylist()[1700:] or back.to_pylist() != TABLE.to_pylist():
                raise ValueError("other values")
            passed += 1
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            print(f"encryption: FAILED: pages of version {version}, {settings}: {error}")
            failed += 1
    print(f"encryption: {passed} settings agree with pyarrow both ways")
    return failed
