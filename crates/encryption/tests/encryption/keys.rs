//! Keys, key files and wrapped keys.

use lamella_encryption::key_material::{KeyMaterial, Wrapping, unwrap_locally, wrap_locally};
use lamella_encryption::{Decryption, Encryption, Error, Key, KeyFile};

use crate::common::{key, shows_statistics, write};

const DIGITS: &str = "000102030405060708090a0b0c0d0e0f";

#[test]
fn a_key_has_one_of_three_lengths_and_never_prints() {
    let lengths: Vec<usize> = (0..40).filter(|&len| Key::new(&vec![0; len]).is_ok()).collect();
    assert_eq!(lengths, [16, 24, 32]);
    assert_eq!(format!("{:?}", key(0xab)), "Key(..)");
}

#[test]
fn a_key_file_reads_what_it_writes() {
    for wrap_keys in [false, true] {
        let json = format!(
            r#"{{"keys": {{"all": "{DIGITS}", "pci": "{DIGITS}{DIGITS}"}}, "footer": "all",
                "columns": {{"card": "pci", "id": null}}, "wrap_keys": {wrap_keys}}}"#
        );
        let key_file = KeyFile::parse(json.as_bytes()).unwrap();
        let (footer, decryptor) =
            write(&key_file.encryption().unwrap()).open(&key_file.decryption()).unwrap();
        assert!((0..3).all(|column| shows_statistics(&footer, column)));
        assert!(decryptor.chunk(0, 0).unwrap().is_none());
    }
}

#[test]
fn a_bad_key_file_is_refused_without_being_quoted() {
    for json in [
        format!(r#"{{"keys": "{DIGITS}"}}"#),
        format!(r#"{{"keys": {{"all": "{DIGITS}00"}}}}"#),
        format!(r#"{{"keys": {{"all": "{DIGITS}"}}, "footer": "{DIGITS}"}}"#),
        format!(r#"{{"{DIGITS}": 1}}"#),
        DIGITS.into(),
    ] {
        let message = KeyFile::parse(json.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("invalid key file") && !message.contains("0a0b"), "{message}");
    }
}

#[test]
fn a_key_that_is_wrapped_once_or_twice_needs_its_master() {
    let with_master = |master: Key| {
        Decryption::new(move |request| {
            let material = KeyMaterial::parse(request.metadata).ok_or("no key material")?;
            let kms = |wrapped: &str| Ok(unwrap_locally(&master, &material.master_key, wrapped)?);
            material.unwrap(kms).map(Some)
        })
    };
    for (is_double, key_bytes) in [(false, 16), (true, 24), (true, 32)] {
        let mut wrapping = Wrapping::default();
        wrapping.is_double = is_double;
        wrapping.key_bytes = key_bytes;
        let footer_key =
            wrapping.generate("master", true, |bytes| wrap_locally(&key(1), "master", bytes));

        let file = write(&Encryption::new(footer_key.unwrap()));
        assert!(file.open(&with_master(key(1))).is_ok());
        assert!(matches!(file.open(&with_master(key(2))), Err(Error::KeySource(_))));
    }
}
