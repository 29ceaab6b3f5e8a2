//! SQL as people type it, and what they are told when it is wrong.

use arrow_schema::{DataType, Field};
use lamella_predicate::{Filter, col};

#[test]
fn most_of_sqls_words_can_name_a_column() {
    for name in ["user", "interval", "time", "date", "order", "where", "größe"] {
        assert_eq!(format!("{name} = 1").parse(), Ok(col(name).eq(1)));
    }
}

#[test]
fn a_clause_may_be_pasted_whole() {
    for sql in ["WHERE a = 1", " where\n(a = 1);\n", "a = 1 ;"] {
        assert_eq!(sql.parse(), Ok(col("a").eq(1)));
    }
}

#[test]
fn a_mistake_is_named() {
    let fields = [
        ("species", DataType::Utf8),
        ("day", DataType::Date32),
        ("tags", DataType::new_list(DataType::Utf8, true)),
    ];
    let schema =
        arrow_schema::Schema::new(fields.map(|(name, kind)| Field::new(name, kind, true)).to_vec());
    let chain = vec!["day IS NULL"; 20_000].join(" OR ");
    for (sql, message) in [
        ("Specis = 'a'", "did you mean \"species\"?"),
        ("species = \"Adelie\"", "text goes in single quotes"),
        ("spec = 'a'", "did you mean \"species\"?"),
        ("species = 1", "takes text"),
        ("species = ‘Adelie’", "curly quotes"),
        ("species = 'a' && day IS NULL", "AND and OR"),
        ("day > 1994-01-01", "dates go in single quotes"),
        ("day > '01-02-03'", "look like '2024-01-31'"),
        ("day > '2023-02-30'", "look like '2024-01-31'"),
        ("day LIKE '2%'", "cannot apply LIKE"),
        ("tags.item = 'a'", "is a list"),
        ("species = 'a' garbage", "not valid SQL"),
        (&"(".repeat(1000), "nests too deeply"),
        (&chain, "use IN"),
    ] {
        let error = sql.parse().and_then(|filter: Filter| filter.bind(&schema)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_refusal_says_what_to_type() {
    for (sql, instead) in [
        ("Body Mass > 5", "\"Body Mass\" > 5"),
        ("a = 'it''s' AND Start Date IS NULL", "a = 'it''s' AND \"Start Date\" IS NULL"),
        ("city = New York OR n < -1", "city = 'New York' OR n < -1"),
        ("id => 5", "id >= 5"),
        ("id=<5", "id<=5"),
        ("id ≠ 5", "id != 5"),
        ("5 < id < 10", "5 < id AND id < 10"),
        ("lower(city) = 'x'", "city ILIKE 'x'"),
        ("'X' != UPPER(city)", "city NOT ILIKE 'X'"),
        ("lower(city) LIKE 'x%'", "city ILIKE 'x%'"),
    ] {
        let message = sql.parse::<Filter>().unwrap_err().to_string();
        assert!(message.ends_with(&format!("type {instead}")), "{message}");
        instead.parse::<Filter>().unwrap();
    }
}

#[test]
fn a_comparison_with_null_gets_a_hint() {
    let hint = |sql: &str| sql.parse::<Filter>().unwrap().hint();
    assert!(hint("a > 1 AND id = NULL").unwrap().ends_with("\"id\" IS NULL"));
    assert!(hint("id != NULL").unwrap().ends_with("\"id\" IS NOT NULL"));
    assert_eq!(hint("id IS NULL"), None);
}

#[test]
fn a_list_may_be_longer_than_a_chain_of_operators() {
    for item in ["-1", "DATE '2024-01-31'", "NULL"] {
        let sql = format!("x IN ({})", vec![item; 11_000].join(", "));
        assert!(sql.parse::<Filter>().is_ok(), "{item}");
    }
}
