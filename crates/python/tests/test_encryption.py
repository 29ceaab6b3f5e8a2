"""Encrypted files, exchanged with pyarrow."""

import base64
import json
from pathlib import Path
from types import ModuleType
from typing import Any

import lamella
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pyarrow_encryption
import pytest
from lamella import encryption

TABLE = pa.table({"id": [1, 2], "card": ["4000-0000-1111", "4000-0000-2222"]})
KEY = bytes(range(16))
BOTH_WAYS = pytest.mark.parametrize(("writer", "reader"), [(lamella, pq), (pq, lamella)], ids=["ours", "pyarrow's"])


def key_tools(library: ModuleType) -> Any:
    return encryption if library is lamella else pyarrow_encryption


@BOTH_WAYS
@pytest.mark.parametrize("settings", [{}, {"plaintext_footer": True}, {"encryption_algorithm": "AES_GCM_CTR_V1"}])
def test_one_key(tmp_path: Path, writer: Any, reader: Any, settings: dict[str, Any]) -> None:
    properties = key_tools(writer).create_encryption_properties(KEY, aad_prefix=b"pay", **settings)
    writer.write_table(TABLE, path := tmp_path / "f", compression=None, encryption_properties=properties)
    assert b"4000-0000" not in path.read_bytes()
    keys = key_tools(reader).create_decryption_properties(KEY, aad_prefix=b"pay")
    assert reader.read_table(path, decryption_properties=keys) == TABLE
    with pytest.raises(lamella.UnsupportedError, match="encrypted"):
        lamella.read_table(path)
    with pytest.raises(lamella.InvalidFileError, match="key"):
        lamella.read_table(path, decryption_properties=encryption.create_decryption_properties(bytes(16)))


def crypto_factory(tools: Any) -> Any:
    class Service(tools.KmsClient):  # type: ignore[misc]
        def wrap_key(self, key_bytes: bytes, master_key_identifier: str) -> bytes:
            return base64.b64encode(master_key_identifier.encode() + key_bytes)

        def unwrap_key(self, wrapped_key: str, master_key_identifier: str) -> bytes:
            return base64.b64decode(wrapped_key).removeprefix(master_key_identifier.encode())

    return tools.CryptoFactory(lambda _: Service())


@BOTH_WAYS
@pytest.mark.parametrize("wrapping", [{}, {"double_wrapping": False, "data_key_length_bits": 256}])
def test_keys_that_a_service_wraps(tmp_path: Path, writer: Any, reader: Any, wrapping: dict[str, Any]) -> None:
    tools = key_tools(writer)
    config = tools.EncryptionConfiguration("main", column_keys={"pci": ["card"]}, plaintext_footer=True, **wrapping)
    properties = crypto_factory(tools).file_encryption_properties(tools.KmsConnectionConfig(), config)
    writer.write_table(TABLE, path := tmp_path / "f", compression=None, encryption_properties=properties)
    assert b"4000-0000" not in path.read_bytes()
    assert reader.read_table(path, columns=["id"]) == TABLE.select(["id"])
    tools = key_tools(reader)
    keys = crypto_factory(tools).file_decryption_properties(tools.KmsConnectionConfig())
    assert reader.ParquetFile(path, decryption_properties=keys).read() == TABLE


def test_a_folder_with_a_key_file(tmp_path: Path) -> None:
    (key_file := tmp_path / "keys.json").write_text(json.dumps({"keys": {"main": KEY.hex()}}))
    properties = encryption.encryption_from_key_file(key_file)
    lamella.write_to_dataset(TABLE, folder := tmp_path / "t", ["id"], encryption_properties=properties)
    keys = encryption.decryption_from_key_file(key_file)
    assert lamella.read_table(folder, decryption_properties=keys, filters="id = 2")["card"] == TABLE["card"][1:]


def test_a_summary_does_not_give_away_encrypted_statistics(tmp_path: Path) -> None:
    footers: list[lamella.FileMetaData] = []
    properties = encryption.create_encryption_properties(KEY)
    lamella.write_table(TABLE, path := tmp_path / "f", encryption_properties=properties, metadata_collector=footers)
    footers.append(lamella.read_metadata(path, decryption_properties=encryption.create_decryption_properties(KEY)))
    for footer in footers:
        with pytest.raises(lamella.ArgumentError, match="encrypted"):
            lamella.write_metadata(TABLE.schema, tmp_path / "_metadata", [footer])


def test_pyarrows_own_properties_are_refused(tmp_path: Path) -> None:
    with pytest.raises(TypeError, match="lamella.encryption"):
        properties = pyarrow_encryption.create_encryption_properties(KEY)
        lamella.write_table(TABLE, tmp_path / "f", encryption_properties=properties)
