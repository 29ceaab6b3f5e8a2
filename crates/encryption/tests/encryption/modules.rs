//! Modules against the layout in Encryption.md.

use aws_lc_rs::aead::{self, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::cipher::{self, DecryptingKey, DecryptionContext, UnboundCipherKey};
use lamella_encryption::{Algorithm, Decryption, Encryption, Error, Key, Module, sealed_len};
use lamella_exam::{check, check_sized};
use lamella_file_metadata::Thrift;
use lamella_file_metadata::thrift::{EncryptionAlgorithm, FileCryptoMetaData};

use crate::common::{Written, key, write};

/// The random part of the file's AAD.
fn file_id(file: &Written) -> Vec<u8> {
    match FileCryptoMetaData::parse(&file.footer).unwrap().0.encryption_algorithm {
        EncryptionAlgorithm::AesGcmV1(stated) => stated.aad_file_unique.unwrap().to_vec(),
        other => panic!("{other:?} is not GCM"),
    }
}

#[test]
fn a_gcm_module_has_the_layout_and_the_aad_of_the_specification() {
    // The AAD ends with the module's type, then row group 1, column 2 and perhaps page 258.
    let suffixes: [(Module, &[u8]); 9] = [
        (Module::ColumnMetaData, &[1, 1, 0, 2, 0]),
        (Module::DataPage(258), &[2, 1, 0, 2, 0, 2, 1]),
        (Module::DictionaryPage, &[3, 1, 0, 2, 0]),
        (Module::DataPageHeader(258), &[4, 1, 0, 2, 0, 2, 1]),
        (Module::DictionaryPageHeader, &[5, 1, 0, 2, 0]),
        (Module::ColumnIndex, &[6, 1, 0, 2, 0]),
        (Module::OffsetIndex, &[7, 1, 0, 2, 0]),
        (Module::BloomFilterHeader, &[8, 1, 0, 2, 0]),
        (Module::BloomFilterBitset, &[9, 1, 0, 2, 0]),
    ];
    for algorithm in [&aead::AES_128_GCM, &aead::AES_192_GCM, &aead::AES_256_GCM] {
        let key_bytes = vec![7; algorithm.key_len()];
        let file = write(&Encryption::new(Key::new(&key_bytes).unwrap()).aad_prefix("sales", true));
        let plain_gcm = LessSafeKey::new(UnboundKey::new(algorithm, &key_bytes).unwrap());
        for (module, suffix) in suffixes {
            let mut sealed = Vec::new();
            file.encryptor.chunk(1, 2).unwrap().seal(module, b"hello", &mut sealed).unwrap();
            assert_eq!(sealed[..4], [12 + 5 + 16, 0, 0, 0]);

            let nonce = Nonce::try_assume_unique_for_key(&sealed[4..16]).unwrap();
            let aad = Aad::from([b"sales", &file_id(&file)[..], suffix].concat());
            assert_eq!(plain_gcm.open_in_place(nonce, aad, &mut sealed[16..]).unwrap(), b"hello");
        }
    }
}

#[test]
fn a_ctr_page_is_plain_ctr_from_a_counter_of_one() {
    for (algorithm, len) in [(&cipher::AES_128, 16), (&cipher::AES_192, 24), (&cipher::AES_256, 32)]
    {
        let key_bytes = vec![7; len];
        let file =
            write(&Encryption::new(Key::new(&key_bytes).unwrap()).algorithm(Algorithm::GcmCtr));
        let chunk = file.encryptor.chunk(0, 0).unwrap();
        let plain_ctr =
            DecryptingKey::ctr(UnboundCipherKey::new(algorithm, &key_bytes).unwrap()).unwrap();
        let decrypts = |page: Vec<u8>| {
            let mut sealed = Vec::new();
            chunk.seal(Module::DataPage(0), &page, &mut sealed).unwrap();
            let counter: [u8; 16] = [&sealed[4..16], &[0, 0, 0, 1]].concat().try_into().unwrap();
            let context = DecryptionContext::Iv128(counter.into());
            assert_eq!(plain_ctr.decrypt(&mut sealed[16..], context).unwrap(), page);
        };
        check_sized(200, 40, decrypts);
        check_sized(10, 10_000, decrypts);
    }
}

#[test]
fn what_the_writer_seals_the_reader_opens() {
    for algorithm in [Algorithm::Gcm, Algorithm::GcmCtr] {
        let file = write(&Encryption::new(key(1)).algorithm(algorithm));
        let (_, decryptor) = file.open(&Decryption::with_key(key(1))).unwrap();
        check(|(page, number): (Vec<u8>, u8)| {
            let module = Module::DataPage(number.into());
            let mut sealed = Vec::new();
            file.encryptor.chunk(1, 2).unwrap().seal(module, &page, &mut sealed).unwrap();
            assert_eq!(sealed_len(&sealed), Some(sealed.len()));

            let cipher = decryptor.chunk(1, 2).unwrap().unwrap();
            assert_eq!(cipher.open(module, &sealed).unwrap(), page);
            assert!(matches!(
                cipher.open(module, &sealed[..sealed.len() - 1]),
                Err(Error::Length(_))
            ));
        });
    }
}

#[test]
fn a_gcm_module_that_is_changed_or_moved_is_refused() {
    let encryption = Encryption::new(key(1));
    let file = write(&encryption);
    let cipher = file.encryptor.chunk(0, 0).unwrap();
    let module = Module::DataPage(3);
    let mut sealed = Vec::new();
    cipher.seal(module, b"a page", &mut sealed).unwrap();

    for bit in 0..8 * sealed.len() {
        let mut changed = sealed.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert!(cipher.open(module, &changed).is_err(), "bit {bit}");
    }
    assert!(cipher.open(Module::DataPage(4), &sealed).is_err());
    assert!(cipher.open(Module::DataPageHeader(3), &sealed).is_err());
    let in_other_file = write(&encryption).encryptor.chunk(0, 0);
    for elsewhere in [file.encryptor.chunk(1, 0), file.encryptor.chunk(0, 1), in_other_file] {
        assert!(matches!(elsewhere.unwrap().open(module, &sealed), Err(Error::Refused(_))));
    }
}

#[test]
fn page_numbers_end_at_the_limit_of_the_format() {
    let cipher = write(&Encryption::new(key(1))).encryptor.chunk(0, 0).unwrap();
    let seal = |page| cipher.seal(Module::DataPage(page), b"", &mut Vec::new());
    assert!(seal(32_767).is_ok());
    assert!(matches!(seal(32_768), Err(Error::TooMany(_))));
}
