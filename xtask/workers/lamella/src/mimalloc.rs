//! The worker on mimalloc, as the `lamella` command and the arrow-rs worker are.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<()> {
    bench_protocol::serve(bench_lamella::run)
}
