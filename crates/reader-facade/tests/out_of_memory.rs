//! Reads under an allocator that runs out. An allocation that cannot fail softly aborts the test.

#[allow(dead_code)]
#[path = "reading/build.rs"]
mod build;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrow_schema::{DataType, Field, Schema};
use build::{File, Page, int32, ints, levels, string, strings};
use lamella::metadata::{KeyValue, keys};
use lamella::page::Encoding::Plain;
use lamella::schema::Repetition::{Optional, Repeated, Required};
use lamella::schema::{LogicalType, PhysicalType, SchemaElement};
use lamella::{Bytes, ParquetFile, StringLayout};

/// Allocations from this size up count, and may be refused.
const LARGE: usize = 256 << 10;

static USED: AtomicUsize = AtomicUsize::new(0);
static CAP: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Scarce;

#[global_allocator]
static ALLOCATOR: Scarce = Scarce;

fn counted(layout: Layout) -> usize {
    if layout.size() >= LARGE { layout.size() } else { 0 }
}

#[expect(unsafe_code)]
// SAFETY: every block comes from the system's allocator, and goes back to it.
unsafe impl GlobalAlloc for Scarce {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if counted(layout) > CAP.load(Relaxed).saturating_sub(USED.load(Relaxed)) {
            return std::ptr::null_mut();
        }
        USED.fetch_add(counted(layout), Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USED.fetch_sub(counted(layout), Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Gives the read more and more memory. Until it has enough, it must say that it has not.
fn starve(name: &str, file: File, layout: StringLayout) {
    let bytes = Bytes::from(file.bytes());
    let mut room = 0;
    let read = || ParquetFile::new(bytes.clone())?.scan().threads(1).strings(layout).collect();
    loop {
        CAP.store(USED.load(Relaxed) + room, Relaxed);
        let outcome = read();
        CAP.store(usize::MAX, Relaxed);
        match outcome {
            Ok(_) => return assert!(room > 0, "{name} needs no large allocation"),
            Err(error) => assert!(error.is_out_of_memory(), "{name}: {error}"),
        }
        room += LARGE.max(room / 8);
    }
}

fn list(
    name: &'static str,
    repetition: lamella::schema::Repetition,
) -> [SchemaElement<'static>; 2] {
    let outer = SchemaElement::group(name, repetition, 1).annotated(LogicalType::List);
    [outer, SchemaElement::group("list", Repeated, 1)]
}

/// One row: a list of this many lists, each with a boolean or a null.
fn lists_in_a_row(count: usize) -> File {
    let leaf = SchemaElement::leaf("element", Optional, PhysicalType::Boolean);
    let elements = list("a", Required).into_iter().chain(list("element", Required)).chain([leaf]);
    let mut repetition = vec![1; count];
    let mut definition = vec![3; count];
    (repetition[0], definition[1]) = (0, 2);
    let levels = [levels(2, &repetition), levels(3, &definition)];
    File::new(elements).group(1, &[&[Page::v1(count as i32, Plain, &levels, vec![0; count / 8])]])
}

fn null_vectors(size: i32) -> File {
    let elements = list("a", Optional).into_iter().chain([int32(Required)]);
    let page = Page::v1(2, Plain, &[levels(1, &[0, 0]), levels(2, &[0, 0])], vec![]);
    let mut file = File::new(elements).group(2, &[&[page]]);
    let vectors = DataType::FixedSizeList(Arc::new(Field::new("n", DataType::Int32, false)), size);
    let hint = lamella_arrow_mapping::to_hint(&Schema::new(vec![Field::new("a", vectors, true)]));
    let entry =
        KeyValue { key: keys::ARROW_SCHEMA.as_bytes(), value: Some(hint.leak().as_bytes()) };
    file.footer.key_value_metadata = Some(vec![entry]);
    file
}

fn distinct_strings(count: i32) -> File {
    let values = Vec::from_iter((0..count).map(|number| format!("a long string, {number}")));
    File::new([string()]).group(count.into(), &[&[Page::v1(count, Plain, &[], strings(&values))]])
}

fn many_columns(count: usize) -> File {
    let leaf = |number| SchemaElement::leaf(format!("c{number}"), Required, PhysicalType::Int32);
    let group = SchemaElement::group("g", Required, count as i32);
    let pages: &[Page] = &[Page::v1(1, Plain, &[], ints(&[1]))];
    File::new([group].into_iter().chain((0..count).map(leaf))).group(1, &vec![pages; count])
}

fn many_row_groups(count: usize) -> File {
    (0..count).fold(File::new([int32(Required)]), |file, _| file.group(1, &[&[Page::of(&[1])]]))
}

/// One test, since the cap is the process's.
#[test]
fn a_refused_allocation_is_an_error() {
    starve("lists", lists_in_a_row(2_400_000), StringLayout::View);
    starve("null vectors", null_vectors(1 << 20), StringLayout::View);
    starve("interned strings", distinct_strings(60_000), StringLayout::Dictionary);
    starve("columns", many_columns(10_000), StringLayout::View);
    starve("row groups", many_row_groups(10_000), StringLayout::View);
}
