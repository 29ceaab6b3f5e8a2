"""make_encrypted.py FILE FOLDER KEY: write FILE's rows in plaintext and under each algorithm, alike in all else."""

import sys
from pathlib import Path

import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe


def main(source: Path, folder: Path, key: bytes) -> None:
    table = pq.read_table(source)
    codec = pq.read_metadata(source).row_group(0).column(0).compression.replace("UNCOMPRESSED", "NONE")
    partial = folder.with_name(f"{folder.name}.partial")
    partial.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, partial / "plaintext", compression=codec)
    for algorithm in ["AES_GCM_V1", "AES_GCM_CTR_V1"]:
        keys = pe.create_encryption_properties(key, encryption_algorithm=algorithm)
        pq.write_table(table, partial / algorithm, compression=codec, encryption_properties=keys)
    partial.rename(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3].encode())
