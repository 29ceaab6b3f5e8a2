//! Scans that a host drives with its own I/O, predicates, schema and pool.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use futures_executor::block_on;
use lamella::arrow_array::cast::AsArray;
use lamella::arrow_array::types::{Int32Type, Int64Type};
use lamella::arrow_array::{Array, ArrayRef, BooleanArray, Int64Array, ListArray, StringArray};
use lamella::arrow_schema::{ArrowError, DataType, Field, Schema};
use lamella::host::{FooterOptions, FooterReader, FooterStep, Plan, Step};
use lamella::{
    AsyncFile, AsyncSource, Bytes, HostPredicate, ParquetFile, Pool, RecordBatch, Scan, Source, col,
};
use lamella_writer::{Options, Writer};

use crate::{failure, fixtures, text};

const ROWS: i64 = 60_000;

/// A file in memory with `id`, `name` and `digits`, a list that is null in every seventh row.
fn table(options: Options) -> ParquetFile {
    let scrambled = |id: i64| id.wrapping_mul(0x9E37_79B9_7F4A_7C15_u64 as i64);
    let digits = |id: i64| (id % 7 != 0).then(|| (0..id % 5).map(|digit| Some(digit as i32)));
    let names =
        (0..ROWS).map(|id| format!("name {}", if id < 9_000 { id % 9 } else { scrambled(id) }));
    let lists = ListArray::from_iter_primitive::<Int32Type, _, _>((0..ROWS).map(digits));
    let batch = RecordBatch::try_from_iter([
        ("id", Arc::new(Int64Array::from_iter_values(0..ROWS)) as ArrayRef),
        ("name", Arc::new(StringArray::from_iter_values(names))),
        ("digits", Arc::new(lists)),
    ])
    .unwrap();
    let options = options.compression("none".parse().unwrap()).page_rows(700);
    let mut writer = Writer::new(Vec::new(), batch.schema(), &options).unwrap();
    writer.write(&batch).unwrap();
    ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap()
}

fn three_row_groups() -> ParquetFile {
    table(Options::default().row_group_rows(20_000).bloom_filter(0.01))
}

/// The ranges of one request for bytes.
type Round = Vec<Range<u64>>;

/// The batches of `scan` from tasks that have to ask for every byte, and what they asked for.
fn hosted(scan: &Scan) -> lamella::Result<(Vec<RecordBatch>, Vec<Round>)> {
    let mut batches = Vec::new();
    let mut rounds = Vec::new();
    for mut task in Plan::new(scan.file().info(), scan.options().clone())?.share().tasks() {
        loop {
            match task.next()? {
                Step::Need(ranges) => {
                    for range in &ranges {
                        task.supply(range.clone(), scan.file().source().read(range.clone())?)?;
                    }
                    rounds.push(ranges);
                }
                Step::Batch(batch) => batches.push(batch),
                Step::Done => break,
            }
        }
    }
    Ok((batches, rounds))
}

/// Fails each read with `WouldBlock` the first time that it is asked for.
struct Reluctant {
    file: ParquetFile,
    refused: Mutex<Vec<Range<u64>>>,
}

impl Source for Reluctant {
    fn len(&self) -> u64 {
        self.file.source().len()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let mut refused = self.refused.lock().unwrap();
        if !refused.contains(&range) {
            refused.push(range);
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.file.source().read(range)
    }
}

/// The batches of `scan` from jobs that are stopped at each of their reads, and run again.
fn interrupted(scan: &Scan) -> Vec<RecordBatch> {
    use lamella::host::{WorkQueue, Worker};
    use std::task::Poll;

    let plan = Arc::new(Plan::new(scan.file().info(), scan.options().clone()).unwrap());
    let source = Arc::new(Reluctant { file: scan.file().clone(), refused: Mutex::default() });
    let mut worker = Worker::new(plan.clone(), source, 1);
    let mut queue = WorkQueue::new(&plan);
    let mut batches = Vec::new();
    loop {
        match queue.next_batch() {
            Poll::Ready(Some(parts)) => batches.push(parts.unwrap().assemble(&plan).unwrap()),
            Poll::Ready(None) => return batches,
            Poll::Pending => {
                let mut job = queue.claim(&worker).unwrap();
                while let Err(error) = job.run(&mut worker) {
                    assert!(error.to_string().ends_with("would block"), "{error}");
                }
                queue.post(job, Ok(()));
            }
        }
    }
}

fn varied_scans(file: &ParquetFile) -> Vec<Scan> {
    let scan = || file.scan();
    vec![
        scan(),
        scan().offset(25_000).limit(1_000),
        scan().take([3, 701, 19_999, 20_000, 47_123]),
        scan().filter(col("id").eq(41_234)),
        scan().filter(col("name").eq("name 3")).columns(["id"]),
        scan().filter(col("name").like("%77%").and(col("digits").is_not_null())),
        scan().filter(col("name").like("%7%")).offset(30_000).limit(500).row_numbers("row"),
    ]
}

#[test]
fn tasks_give_what_the_blocking_reader_gives() {
    let file = three_row_groups();
    for scan in varied_scans(&file).into_iter().chain(fixtures().map(|file| file.scan())) {
        let expected = text(&scan.clone().collect().unwrap());
        assert_eq!(text(&hosted(&scan).unwrap().0), expected, "{:?}", scan.options());
    }
}

#[test]
fn a_job_goes_on_where_a_missing_read_stopped_it() {
    let without_index = table(Options::default().statistics(lamella_writer::Statistics::Chunk));
    for scan in [three_row_groups(), without_index].iter().flat_map(varied_scans) {
        let expected = text(&scan.clone().collect().unwrap());
        assert_eq!(text(&interrupted(&scan)), expected, "{:?}", scan.options());
    }
}

#[test]
fn a_look_up_asks_for_little_in_few_rounds() {
    let file = three_row_groups();
    let (batches, rounds) = hosted(&file.scan().filter(col("id").eq(21_234))).unwrap();
    assert_eq!(batches[0].num_rows(), 1);
    assert!(rounds.len() <= 3, "{rounds:?}");
    let asked: u64 = rounds.iter().flatten().map(|range| range.end - range.start).sum();
    assert!(asked < file.source().len() / 10, "{asked} of {}", file.source().len());
}

#[test]
fn a_host_that_supplies_the_wrong_bytes_is_told() {
    let file = three_row_groups();
    let mut reader = FooterReader::new(file.source().len(), Some("t"), FooterOptions::default());
    let FooterStep::Need(ranges) = reader.next().unwrap() else { panic!("it has no bytes yet") };
    let short = reader.supply(ranges[0].clone(), Bytes::new()).unwrap_err();
    assert!(short.to_string().starts_with("t: the source gave 0 bytes"), "{short}");
    assert!(reader.supply(0..1, Bytes::from_static(b"P")).is_err());

    reader.supply(ranges[0].clone(), file.source().read(ranges[0].clone()).unwrap()).unwrap();
    let FooterStep::Done(info) = reader.next().unwrap() else { panic!("the tail has the footer") };
    assert_eq!(info.footer().num_rows(), ROWS as u64);
}

/// Notes the thread of each read.
struct Remote {
    file: ParquetFile,
    threads: Arc<Mutex<Vec<std::thread::ThreadId>>>,
}

impl AsyncSource for Remote {
    fn len(&self) -> u64 {
        self.file.source().len()
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        self.threads.lock().unwrap().push(std::thread::current().id());
        self.file.source().read(range)
    }
}

#[test]
fn an_async_scan_stays_on_its_executor_and_reuses_a_footer() {
    let file = three_row_groups();
    let threads = Arc::new(Mutex::new(Vec::new()));
    let remote = || Remote { file: file.clone(), threads: threads.clone() };
    let footer = block_on(AsyncFile::open(remote())).unwrap().info().clone();
    assert_eq!(threads.lock().unwrap().len(), 1);

    let scan = file.scan().filter(col("id").gt(59_990));
    let batches = AsyncFile::with_info(footer, remote()).scan(scan.options().clone()).unwrap();
    let batches = futures_executor::block_on_stream(Box::pin(batches.into_stream()));
    let batches: Vec<_> = batches.map(Result::unwrap).collect();
    assert_eq!(text(&batches), text(&scan.collect().unwrap()));
    assert!(threads.lock().unwrap().iter().all(|&id| id == std::thread::current().id()));
}

/// Keeps the rows whose list is as long as their `id` modulo 3.
#[derive(Debug, Default)]
struct LengthMatches {
    rows_seen: Arc<AtomicUsize>,
}

impl HostPredicate for LengthMatches {
    fn columns(&self) -> Vec<String> {
        vec!["digits".into(), "id".into()]
    }

    fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanArray, ArrowError> {
        self.rows_seen.fetch_add(batch.num_rows(), Relaxed);
        let ids = batch.column(1).as_primitive::<Int64Type>().values();
        let rows = batch.column(0).as_list::<i32>().iter().zip(ids);
        Ok(rows.map(|(list, id)| Some(list?.len() as i64 == id % 3)).collect())
    }
}

fn ids(scan: Scan) -> Vec<i64> {
    let batches = scan.collect().unwrap();
    let columns = batches.iter().map(|batch| batch["id"].as_primitive::<Int64Type>());
    columns.flat_map(|column| column.values().to_vec()).collect()
}

#[test]
fn a_hosts_predicate_sees_only_what_the_filter_keeps() {
    let file = three_row_groups();
    let expected: Vec<_> = (15_000..45_000).filter(|id| id % 7 != 0 && id % 5 == id % 3).collect();
    for batch_bytes in [64 << 20, 4 << 10] {
        let predicate = LengthMatches::default();
        let rows_seen = predicate.rows_seen.clone();
        let scan = file.scan().filter(col("id").between(15_000, 44_999)).predicate(predicate);
        assert_eq!(ids(scan.batch_bytes(batch_bytes)), expected);
        assert_eq!(rows_seen.load(Relaxed), 30_000);
    }
}

/// Keeps the rows above a threshold that the host may raise.
#[derive(Debug)]
struct Above(Arc<AtomicI64>);

impl HostPredicate for Above {
    fn columns(&self) -> Vec<String> {
        vec!["id".into()]
    }

    fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanArray, ArrowError> {
        let ids = batch.column(0).as_primitive::<Int64Type>();
        Ok(BooleanArray::from_unary(ids, |id| id > self.0.load(Relaxed)))
    }
}

#[test]
fn a_predicate_may_tighten_while_the_scan_runs() {
    let threshold = Arc::new(AtomicI64::new(-1));
    let scan = three_row_groups().scan().predicate(Above(threshold.clone()));
    let mut batches = scan.batch_rows(100).threads(1).batches().unwrap();
    assert_eq!(batches.next().unwrap().unwrap().num_rows(), 100);
    threshold.store(ROWS - 6, Relaxed);
    assert_eq!(batches.map(|batch| batch.unwrap().num_rows()).sum::<usize>(), 5);
}

#[test]
fn a_bitmap_chooses_rows() {
    let mask = (0..ROWS).map(|row| row % 9_973 == 1).collect();
    let expected: Vec<_> = (1..ROWS).step_by(9_973).collect();
    assert_eq!(ids(three_row_groups().scan().row_mask(&mask)), expected);
}

#[test]
fn batches_have_the_target_schema() {
    let file = three_row_groups();
    let target =
        |fields: Vec<Field>| file.scan().limit(2).target_schema(Schema::new(fields).into());
    let name = Field::new("name", DataType::LargeUtf8, true);
    let added = Field::new("added", DataType::Date32, true);
    let id = Field::new("id", DataType::Int64, false);

    let batches = target(vec![name, added.clone(), id.clone()]).collect().unwrap();
    assert_eq!(batches[0].column(0).data_type(), &DataType::LargeUtf8);
    assert_eq!(text(&batches), ["name 0|null|0", "name 1|null|1"]);
    assert!(failure(target(vec![added.with_nullable(false)])).contains("no column \"added\""));
    assert!(
        failure(target(vec![id.with_data_type(DataType::Boolean)])).contains("asks for Boolean")
    );
}

#[test]
fn a_hosts_pool_says_what_the_batches_hold() {
    let pool = Pool::new(1 << 20);
    let batches =
        three_row_groups().scan().columns(["digits"]).pool(pool.clone()).collect().unwrap();
    assert!(pool.lent_bytes() >= ROWS as usize * size_of::<i32>());
    drop(batches);
    assert_eq!(pool.lent_bytes(), 0);
    assert!(pool.idle_bytes() <= 1 << 20);
}
