//! What a footer shows, and to whom.

use lamella_encryption::{Decryption, Encryption, Error};
use lamella_file_metadata::Footer;

use crate::common::{SECRET, key, schema, shows_statistics, write};

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn statistics_show_only_with_the_key() {
    for plaintext_footer in [false, true] {
        let file = write(&Encryption::new(key(1)).plaintext_footer(plaintext_footer));
        assert!(!contains(&file.footer, SECRET));
        assert_eq!(contains(&file.footer, b"numbers"), plaintext_footer);

        let (footer, _) = file.open(&Decryption::with_key(key(1))).unwrap();
        assert!((0..3).all(|column| shows_statistics(&footer, column)));
        assert!(file.open(&Decryption::with_key(key(2))).is_err());
    }
}

#[test]
fn a_changed_plaintext_footer_fails_its_signature() {
    let mut file = write(&Encryption::new(key(1)).plaintext_footer(true));
    let name = file.footer.windows(4).position(|window| window == b"card").unwrap();
    file.footer[name] = b'h';
    assert!(matches!(file.open(&Decryption::with_key(key(1))), Err(Error::Signature)));
}

#[test]
fn a_missing_key_closes_only_its_own_column() {
    let encryption = Encryption::new(key(1))
        .column("card.number", key(2).with_metadata("pci"))
        .plaintext_column("id")
        .plaintext_footer(true);
    let file = write(&encryption);
    let without_keys = Footer::parse(file.footer.clone().into()).unwrap();
    assert_eq!(
        [0, 1, 2].map(|column| shows_statistics(&without_keys, column)),
        [true, false, false]
    );

    let footer_key_alone = Decryption::new(|request| Ok(request.column.is_none().then(|| key(1))));
    let (footer, decryptor) = file.open(&footer_key_alone).unwrap();
    assert_eq!([0, 1, 2].map(|column| shows_statistics(&footer, column)), [true, false, true]);
    assert!(decryptor.chunk(0, 0).unwrap().is_none());
    assert!(decryptor.chunk(0, 1).unwrap_err().to_string().contains("the key \"pci\""));
    assert!(decryptor.chunk(0, 2).unwrap().is_some());
}

#[test]
fn the_longest_path_decides_and_must_end_where_a_name_does() {
    let encryption = Encryption::new(key(1)).column("card.number", key(2)).plaintext_column("card");
    let encryptor = encryption.start(&schema()).unwrap();
    assert_eq!([0, 1, 2].map(|column| encryptor.chunk(0, column).is_some()), [true, true, false]);

    for path in ["car", "card.", "number"] {
        let started = Encryption::new(key(1)).plaintext_column(path).start(&schema());
        assert!(matches!(started, Err(Error::NoSuchColumn(_))), "{path}");
    }
}

#[test]
fn an_aad_prefix_names_the_file() {
    let expecting = |prefix: &str| Decryption::with_key(key(1)).aad_prefix(prefix);
    let stored = write(&Encryption::new(key(1)).aad_prefix("may", true));
    assert!(stored.open(&Decryption::with_key(key(1))).is_ok());
    assert!(matches!(stored.open(&expecting("june")), Err(Error::OtherAadPrefix)));

    let unstored = write(&Encryption::new(key(1)).aad_prefix("may", false));
    assert!(unstored.open(&expecting("may")).is_ok());
    assert!(matches!(unstored.open(&Decryption::with_key(key(1))), Err(Error::NoAadPrefix)));
    assert!(matches!(unstored.open(&expecting("june")), Err(Error::Refused(_))));
}
