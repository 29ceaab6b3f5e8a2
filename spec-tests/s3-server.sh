#!/usr/bin/env bash
# s3-server.sh FOLDER PORT...: a SeaweedFS S3 server on 127.0.0.1, until standard input closes.
# It needs eight free ports, and S3 is on the first. Its key is "tester", with "very-secret-key".
# Anyone may read the bucket "public". Exits with 77 if `weed` is not installed.
set -euo pipefail
PATH="$PATH:$(cd "$(dirname "$0")/.." && pwd)/target/seaweedfs/bin"
weed=$(command -v weed) || exit 77
cd "$1"
cat >s3.json <<'JSON'
{"identities": [
  {"name": "tester", "actions": ["Admin", "Read", "List", "Write"],
   "credentials": [{"accessKey": "tester", "secretKey": "very-secret-key"}]},
  {"name": "anonymous", "actions": ["Read:public", "List:public"]}
]}
JSON
env -i HOME="$PWD" "$weed" server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
    -master.peers=none -master.volumeSizeLimitMB=256 -volume.max=100 -volume.minFreeSpace=0 \
    -s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock \
    -s3.port="$2" -s3.port.grpc="$3" -master.port="$4" -master.port.grpc="$5" \
    -volume.port="$6" -volume.port.grpc="$7" -filer.port="$8" -filer.port.grpc="$9" >log 2>&1 &
trap 'kill -KILL $!; wait $! 2>/dev/null' EXIT
echo started
read -r || true
