use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use futures_util::TryStreamExt;
use lamella::remote::object_store::{ObjectStoreExt, memory::InMemory};
use lamella::remote::{ObjectSource, StoreOptions, unblock};
use lamella::{DatasetOptions, ParquetFile};

use super::mock::{Act, Mock};
use super::*;

const ROWS: i32 = 300_000;

fn serve(script: impl Fn(usize, &str) -> Act + Send + Sync + 'static) -> Mock {
    Mock::start(numbers(0..ROWS), script)
}

fn read(url: &str, settings: &[(&str, &str)]) -> lamella::Result<Vec<i32>> {
    let mut options = StoreOptions::default().without_environment().set("max_retries", "2")?;
    for (key, value) in settings {
        options = options.set(key, *value)?;
    }
    Ok(values(&DatasetOptions::default().stores(options).open([url])?.scan().collect()?))
}

#[track_caller]
fn assert_reads(url: &str, settings: &[(&str, &str)]) {
    assert!(read(url, settings).unwrap().into_iter().eq(0..ROWS));
}

#[test]
fn pages_are_fetched_together() {
    let mock = serve(|_, _| Act::Serve);
    assert_reads(&mock.url(), &[]);
    assert_eq!(mock.requests().len(), 2);
}

#[test]
fn a_large_chunk_is_fetched_on_several_connections_at_once() {
    let arrived = (Mutex::new(0), Condvar::new());
    let mock = Mock::start(numbers(0..3_000_000), move |number, _| {
        let mut count = arrived.0.lock().unwrap();
        *count += 1;
        arrived.1.notify_all();
        let is_alone = |count: &mut i32| number > 0 && *count < 4;
        let waited =
            arrived.1.wait_timeout_while(count, Duration::from_secs(20), is_alone).unwrap();
        if waited.1.timed_out() { Act::Refuse(403) } else { Act::Serve }
    });
    assert!(read(&mock.url(), &[]).unwrap().into_iter().eq(0..3_000_000));
}

#[test]
fn passing_failures_are_retried() {
    let mock = serve(|number, _| {
        [Act::Refuse(503), Act::Serve, Act::CutOff, Act::Refuse(500), Act::Serve][number]
    });
    assert_reads(&mock.url(), &[]);
}

#[test]
fn lasting_failures_say_what_and_where() {
    let failing = serve(|number, _| if number == 0 { Act::Serve } else { Act::Refuse(500) });
    assert_says(read(&failing.url(), &[]), &["f.parquet: row group 0, column \"n\"", "500"]);
    let cut = serve(|number, _| if number == 0 { Act::Serve } else { Act::CutOff });
    assert_says(read(&cut.url(), &[]), &["f.parquet", "cut off"]);
    assert_says(read(&serve(|_, _| Act::Refuse(404)).url(), &[]), &["f.parquet", "404"]);
    assert_says(read(&Mock::start(Vec::new(), |_, _| Act::Serve).url(), &[]), &["empty"]);
}

#[test]
fn a_slow_reply_is_waited_for_but_a_stalled_one_is_not() {
    assert_reads(&serve(|_, _| Act::Trickle(Duration::from_millis(30))).url(), &[]);
    let stalled = serve(|_, _| Act::Trickle(Duration::from_secs(600)));
    assert_says(read(&stalled.url(), &[("read_timeout", "100ms")]), &["too slow"]);
}

#[test]
fn a_file_replaced_in_mid_read_is_an_error() {
    for act in [Act::Replaced, Act::Refuse(404), Act::Refuse(416)] {
        let mock = serve(move |number, _| if number == 0 { Act::Serve } else { act });
        assert_says(read(&mock.url(), &[]), &["f.parquet", "has changed"]);
    }
    let resumed = serve(|number, _| [Act::Serve, Act::CutOff, Act::Replaced][number.min(2)]);
    assert_says(read(&resumed.url(), &[]), &["f.parquet"]);
}

#[test]
fn servers_with_few_kinds_of_range_or_none_are_read() {
    assert_reads(&serve(|_, _| Act::IgnoreRange).url(), &[]);
    for act in [Act::Refuse(501), Act::Refuse(416), Act::IgnoreRange] {
        let mock = serve(move |_, head| if head.contains("bytes=-") { act } else { Act::Serve });
        assert_reads(&mock.url(), &[]);
        assert!(mock.requests().iter().all(|head| head.contains("range:")));
    }
}

#[test]
fn credentials_are_sent_and_never_shown() {
    let mock = serve(|number, _| if number == 0 { Act::Serve } else { Act::Refuse(403) });
    let url = format!("http://me:hunter2@{}/a%2Fb.parquet?sig=hunter2", mock.address);
    let message = assert_says(read(&url, &[]), &["a%2Fb.parquet: ", "403 Forbidden: Refused"]);
    assert!(!message.contains("hunter2"), "{message}");
    let head = &mock.requests()[1];
    assert!(
        head.starts_with("get /a%2fb.parquet?sig=hunter2 ")
            && head.contains("basic bwu6ahvudgvymg=="),
        "{head}"
    );

    let endpoint = format!("http://{}", mock.address);
    let keys = [
        ("endpoint", &*endpoint),
        ("access_key_id", "hunter2"),
        ("secret_access_key", "hunter2"),
        ("token", "hunter2"),
    ];
    for url in ["s3://bucket/key", "s3://hunter2:hunter2/hunter2@bucket/key"] {
        let message = assert_says(read(url, &keys), &["s3://bucket/key: "]);
        assert!(!message.contains("hunter2"), "{message}");
    }
}

#[test]
fn without_credentials_requests_go_unsigned() {
    let mock = serve(|_, _| Act::Serve);
    assert_reads("s3://bucket/key", &[("endpoint", &format!("http://{}", mock.address))]);
    assert!(
        mock.requests()
            .iter()
            .all(|head| head.starts_with("get /bucket/key ") && !head.contains("authorization"))
    );
}

#[test]
fn any_store_streams_on_any_executor() {
    let read = async {
        let store = Arc::new(InMemory::new());
        store.put(&"f".into(), numbers_in_groups(0..ROWS, 70_000).into()).await.unwrap();
        let file = unblock(|| ParquetFile::new(ObjectSource::open(store, "f".into())?)).await?;
        file.scan().filter(sql("n >= 10")).stream().await?.try_collect::<Vec<_>>().await
    };
    let batches = futures_executor::block_on(read);
    assert!(values(&batches.unwrap()).into_iter().eq(10..ROWS));
}

#[test]
fn chunked_replies_and_dates_in_utc_are_read() {
    for has_ranges in [true, false] {
        assert_reads(&serve(move |_, _| Act::Chunked { has_ranges }).url(), &[]);
    }
}

#[test]
fn mirrors_may_have_their_own_tags_but_not_their_own_bytes() {
    for mirrors in [2, 3, usize::MAX] {
        assert_reads(&serve(move |number, _| Act::Mirror(number % mirrors)).url(), &[]);
    }
    let stale = serve(|number, _| if number % 2 == 0 { Act::Serve } else { Act::StaleMirror });
    assert_says(read(&stale.url(), &[]), &["has changed"]);
}

#[test]
fn a_refusal_is_known_by_its_status() {
    use std::io::ErrorKind::{NotFound, Other, PermissionDenied};

    for (status, kind) in [(401, PermissionDenied), (404, NotFound), (418, Other)] {
        let error = read(&serve(move |_, _| Act::Refuse(status)).url(), &[]).unwrap_err();
        assert!(matches!(error.kind(), lamella::ErrorKind::Io(it) if it.kind() == kind), "{error}");
    }
}

#[test]
fn the_process_is_left_without_a_tls_provider() {
    assert_reads(&serve(|_, _| Act::Serve).url(), &[]);
    assert!(rustls::crypto::CryptoProvider::get_default().is_none());
}
