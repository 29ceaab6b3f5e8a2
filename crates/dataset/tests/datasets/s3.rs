use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use lamella::DatasetOptions;
use lamella::remote::{StoreOptions, Upload};

use super::*;

struct Server {
    script: Child,
    anonymous: StoreOptions,
    signed: StoreOptions,
    _folder: TempDir,
}

impl Server {
    fn start() -> Option<Self> {
        let ports = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = ports.map(|listener| listener.local_addr().unwrap().port().to_string());
        let folder = TempDir::new().unwrap();
        let mut script = Command::new(fixture("../s3-server.sh"));
        let script =
            script.arg(folder.path()).args(&ports).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut script = script.spawn().unwrap();
        if BufReader::new(script.stdout.take().unwrap()).lines().next().is_none() {
            assert_eq!(script.wait().unwrap().code(), Some(77));
            return None;
        }
        let set = |options: StoreOptions, key, value: &str| options.set(key, value).unwrap();
        let anonymous = StoreOptions::default().without_environment();
        let anonymous = set(anonymous, "endpoint", &format!("http://127.0.0.1:{}", ports[0]));
        let signed = set(
            set(anonymous.clone(), "access_key_id", "tester"),
            "secret_access_key",
            "very-secret-key",
        );
        let server = Self { script, anonymous, signed, _folder: folder };
        let is_up = |_| {
            server
                .put("s3://data/up", b"up")
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(500)))
                .is_ok()
        };
        assert!((0..100).any(is_up), "the server did not start");
        Some(server)
    }

    fn put(&self, url: &str, bytes: &[u8]) -> std::io::Result<()> {
        let mut upload = Upload::create(url, &self.signed)?;
        bytes.chunks(1 << 20).try_for_each(|part| upload.write_all(part))?;
        upload.finish()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the script's input, which ends it.
        let _ = self.script.wait();
    }
}

fn open(url: &str, options: &StoreOptions) -> lamella::Result<DatasetScan> {
    Ok(DatasetOptions::default().stores(options.clone()).open([url])?.scan())
}

#[test]
fn a_real_server() {
    let Some(server) = Server::start() else {
        // The test harness would hide `eprintln!`.
        return writeln!(std::io::stderr(), "SKIPPED: S3, since SeaweedFS is not installed")
            .unwrap();
    };
    let Server { signed, anonymous, .. } = &server;
    server.put("s3://data/t.parquet/k=a%20b/0.parquet", &numbers(0..2)).unwrap();
    server.put("s3://data/t.parquet/k=c d/1.parquet", &numbers(2..3)).unwrap();
    server.put("s3://data/t.parquet/_SUCCESS", b"").unwrap();
    for url in [
        "s3://data/t.parquet",
        "s3://data/t.parquet/",
        "s3://data/t.parquet/*/?.parquet",
        "s3a://data/t*",
    ] {
        assert_eq!(rows(open(url, signed).unwrap()), ["0|a b", "1|a b", "2|c d"], "{url}");
    }
    assert_eq!(
        rows(open("s3://data/t.parquet", signed).unwrap().filter(sql("k > 'b'"))),
        ["2|c d"]
    );
    assert_says(open("s3://data/t", signed), &["s3://data/t: ", "404"]);

    server.put("s3://data/run[1]/a.parquet", &numbers(1..2)).unwrap();
    server.put("s3://data/run1/a.parquet", &numbers(2..3)).unwrap();
    lamella::Overwrite::of_folder("s3://data/run[1]/", signed).unwrap().remove().unwrap();
    assert_eq!(rows(open("s3://data/run*", signed).unwrap()), ["2"]);

    server.put("s3://public/p", &numbers(7..8)).unwrap();
    assert_eq!(rows(open("s3://public", anonymous).unwrap()), ["7"]);
    assert_says(open("s3://data/t.parquet/", anonymous), &["403", "no credentials were sent"]);
    let wrong = signed.clone().set("secret_access_key", "wrong-secret").unwrap();
    assert_says(open("s3://data/up", &wrong), &["SignatureDoesNotMatch"]);

    server.put("s3://data/large", &numbers_in_groups(0..4_000_000, 1_500_000)).unwrap();
    let large = open("s3://data/large", signed).unwrap();
    assert!(values(&large.clone().collect().unwrap()).into_iter().eq(0..4_000_000));

    let splits = large.splits(1).unwrap();
    let stale = open("s3://data/large", signed).unwrap();
    server.put("s3://data/large", &numbers_in_groups(1..4_000_001, 1_500_000)).unwrap();
    assert_says(stale.collect(), &["has changed"]);
    let options = DatasetOptions::default().stores(signed.clone());
    assert_says(
        splits[2].batches_with(&options, 1, |it| it).unwrap().next().unwrap(),
        &["has changed"],
    );
}
