//! Times the `parquet` crate, on the same allocator as Lamella's worker.

mod read;
mod write;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<()> {
    bench_protocol::serve(|job| match job.kind.as_str() {
        "read" => read::run(job),
        "write" => write::run(job),
        other => anyhow::bail!("no job is called {other}"),
    })
}
