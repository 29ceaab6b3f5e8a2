//! The worker on the system's allocator.

fn main() -> anyhow::Result<()> {
    bench_protocol::serve(bench_lamella::run)
}
