lamella_thrift_compact::thrift_struct! {
    /// A writer's note. Both parts are meant as text, but real files hold any bytes.
    #[derive(Copy, Default, Eq)]
    pub struct KeyValue<'a> {
        1: expected key: &'a [u8],
        2: optional value: &'a [u8],
    }
}
