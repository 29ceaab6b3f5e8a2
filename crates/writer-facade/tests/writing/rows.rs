use std::collections::BTreeMap;

use lamella::{ParquetFile, col};
use lamella_writer::rows;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Sex {
    Female,
    Male,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Nest {
    eggs: Vec<Option<f32>>,
    notes: BTreeMap<String, i8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Penguin {
    id: u64,
    name: Option<String>,
    sex: Sex,
    nests: Vec<Nest>,
    home: Option<Nest>,
}

#[test]
fn structs_go_in_and_come_out() {
    let penguin = |id: u64| {
        let nest =
            Nest { eggs: vec![None, Some(id as f32)], notes: [("stones".into(), id as i8)].into() };
        Penguin {
            id,
            name: id.is_multiple_of(3).then(|| format!("penguin {id}")),
            sex: if id.is_multiple_of(2) { Sex::Female } else { Sex::Male },
            nests: vec![nest.clone(); id as usize % 3],
            home: id.is_multiple_of(5).then_some(nest),
        }
    };
    let (folder, all): (_, Vec<_>) =
        (tempfile::tempdir().unwrap(), (0..9000).map(penguin).collect());
    let path = folder.path().join("penguins.parquet");
    rows::write(&path, &all).unwrap();
    assert_eq!(rows::read::<Penguin>(&path).unwrap(), all);

    let scan = ParquetFile::open(&path).unwrap().scan().filter(col("id").gt(8997));
    assert_eq!(
        rows::stream(scan).unwrap().collect::<Result<Vec<Penguin>, _>>().unwrap(),
        all[8998..]
    );
    assert!(rows::read::<Nest>(&path).unwrap_err().to_string().contains("eggs"));
}
