"""Keys for encrypted files, under the names of `pyarrow.parquet.encryption`.

What these functions return goes to `encryption_properties=` and `decryption_properties=`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

from lamella._lamella import FileDecryptionProperties, FileEncryptionProperties
from lamella._options import Location, location
from lamella.errors import ArgumentError, UnsupportedError

__all__ = [
    "CryptoFactory",
    "DecryptionConfiguration",
    "EncryptionConfiguration",
    "FileDecryptionProperties",
    "FileEncryptionProperties",
    "KmsClient",
    "KmsConnectionConfig",
    "create_decryption_properties",
    "create_encryption_properties",
    "decryption_from_key_file",
    "encryption_from_key_file",
]


def create_encryption_properties(
    footer_key: bytes,
    *,
    aad_prefix: bytes | None = None,
    store_aad_prefix: bool = True,
    encryption_algorithm: str = "AES_GCM_V1",
    plaintext_footer: bool = False,
) -> FileEncryptionProperties:
    """Encrypts the footer and every column with one key of 16, 24 or 32 bytes."""
    properties = FileEncryptionProperties.with_key(footer_key, aad_prefix, store_aad_prefix)
    return properties.with_format(encryption_algorithm, plaintext_footer)


def create_decryption_properties(
    footer_key: bytes,
    *,
    aad_prefix: bytes | None = None,
    check_footer_integrity: bool = True,
    allow_plaintext_files: bool = False,
) -> FileDecryptionProperties:
    """Reads files that have one key for everything."""
    if not check_footer_integrity:
        raise UnsupportedError("a footer's signature is always checked")
    return FileDecryptionProperties.with_key(footer_key, aad_prefix, allow_plaintext_files)


def encryption_from_key_file(path: Location) -> FileEncryptionProperties:
    """Encrypts as the command's JSON key file says."""
    return FileEncryptionProperties.from_key_file(Path(location(path)).read_bytes())


def decryption_from_key_file(path: Location) -> FileDecryptionProperties:
    """Reads with the keys in the command's JSON key file."""
    return FileDecryptionProperties.from_key_file(Path(location(path)).read_bytes())


class KmsClient:
    """The two calls to a key management service, for a subclass to make."""

    def wrap_key(self, key_bytes: bytes, master_key_identifier: str) -> str | bytes:
        raise NotImplementedError

    def unwrap_key(self, wrapped_key: str, master_key_identifier: str) -> bytes:
        raise NotImplementedError


@dataclass(kw_only=True)
class KmsConnectionConfig:
    """What a `KmsClient` is made from. The secrets are left out of its `repr`."""

    kms_instance_id: str = ""
    kms_instance_url: str = ""
    key_access_token: str = field(default="DEFAULT", repr=False)
    custom_kms_conf: Mapping[str, str] = field(default_factory=dict, repr=False)

    def refresh_key_access_token(self, value: str) -> None:
        self.key_access_token = value


@dataclass
class EncryptionConfiguration:
    """Which master key protects what. As in pyarrow, a column that `column_keys` leaves out is not encrypted."""

    footer_key: str
    _: KW_ONLY
    column_keys: Mapping[str, Sequence[str]] | None = None
    uniform_encryption: bool = False
    encryption_algorithm: str = "AES_GCM_V1"
    plaintext_footer: bool = False
    double_wrapping: bool = True
    cache_lifetime: timedelta | None = None
    internal_key_material: bool = True
    data_key_length_bits: int = 128


@dataclass(kw_only=True)
class DecryptionConfiguration:
    """Unwrapped keys are kept only as long as the properties that asked for them, whatever `cache_lifetime` is."""

    cache_lifetime: timedelta | None = None


class CryptoFactory:
    """Makes properties for files whose random keys are wrapped by a key management service, as Spark's are."""

    def __init__(self, kms_client_factory: Callable[[KmsConnectionConfig], Any]) -> None:
        self._connect = kms_client_factory

    def file_encryption_properties(
        self, kms_connection_config: KmsConnectionConfig, encryption_config: EncryptionConfiguration
    ) -> FileEncryptionProperties:
        config = encryption_config
        if bool(config.column_keys) == bool(config.uniform_encryption):
            raise ArgumentError("give either column_keys or uniform_encryption=True")
        if not config.internal_key_material:
            raise UnsupportedError("wrapped keys are written inside the file, so internal_key_material must be True")
        if config.data_key_length_bits not in (128, 192, 256):
            raise ArgumentError(f"data_key_length_bits is 128, 192 or 256, not {config.data_key_length_bits}")
        wrapping = {
            "key_bytes": config.data_key_length_bits // 8,
            "is_double": config.double_wrapping,
            "kms_instance_id": kms_connection_config.kms_instance_id or "DEFAULT",
            "kms_instance_url": kms_connection_config.kms_instance_url or "DEFAULT",
        }
        client = self._connect(kms_connection_config)

        def wrap(key: bytes, master_key: str) -> str:
            wrapped = client.wrap_key(key, master_key)
            return wrapped.decode() if isinstance(wrapped, bytes) else str(wrapped)

        columns = [(column, key) for key, columns in (config.column_keys or {}).items() for column in columns]
        properties = FileEncryptionProperties.with_master_keys(config.footer_key, columns, wrapping, wrap)
        return properties.with_format(config.encryption_algorithm, config.plaintext_footer)

    def file_decryption_properties(
        self, kms_connection_config: KmsConnectionConfig, decryption_config: DecryptionConfiguration | None = None
    ) -> FileDecryptionProperties:
        client = self._connect(kms_connection_config)
        return FileDecryptionProperties.with_master_keys(cache(client.unwrap_key))
