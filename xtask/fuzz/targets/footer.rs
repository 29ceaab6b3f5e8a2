//! A footer's Thrift bytes, and all that is derived from them alone.

#![no_main]

use lamella_inspect::Inspector;

libfuzzer_sys::fuzz_target!(|thrift: &[u8]| {
    let bytes = [b"PAR1", thrift, &(thrift.len() as u32).to_le_bytes(), b"PAR1"].concat();
    let Some(file) = lamella_fuzz::open(&bytes) else { return };
    _ = (file.arrow_schema(), file.footer().decode(), file.footer().schema().to_string());

    let columns = file.footer().schema().num_columns();
    let inspector = Inspector::new(file);
    _ = (inspector.overview(), inspector.schema(), inspector.row_groups(), inspector.map());
    _ = (inspector.advice(), inspector.footer_tree(&[], 2));
    for column in 0..columns.min(4) {
        _ = (inspector.chunk(0, column), inspector.column_summary(column));
    }
});
