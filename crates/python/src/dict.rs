//! Building the dictionaries in which metadata goes to Python.

/// A Python `dict` with the given names as its keys. It returns early if a value does not convert.
macro_rules! dict {
    ($py:expr, $($key:ident: $value:expr,)*) => {{
        let dict = pyo3::types::PyDict::new($py);
        $(dict.set_item(pyo3::intern!($py, stringify!($key)), $value)?;)*
        dict
    }};
}

pub(crate) use dict;
