//! Levels against the Dremel paper's example and against random nestings.

use lamella_kernels::at_every_level;
use lamella_levels::{Bitmap, Error, Layer, Levels, Scope, shred};
use quickcheck::{Arbitrary, Gen};

#[test]
fn the_country_column_of_the_dremel_paper() {
    let country: Bitmap = [true, false, true].into_iter().collect();
    let names = [0, 3, 4];
    let languages = [0, 2, 2, 3, 3];
    let layers = [
        Layer::Repeated(&names),
        Layer::Repeated(&languages),
        Layer::Optional(Some(country.bits())),
    ];
    let entries = shred(2, &layers).unwrap();
    assert_eq!(entries.repetition, [0, 2, 1, 1, 0]);
    assert_eq!(entries.definition, [3, 2, 1, 3, 1]);
}

enum Owned {
    Optional(Bitmap),
    Repeated(Vec<i32>),
}

/// Layers in which all that lies under a null is itself null or empty, as decoding gives it.
fn random_layers(random: &mut Gen, records: usize, depth: usize) -> Vec<Owned> {
    let mut present = vec![true; records];
    let layer = |_| {
        if bool::arbitrary(random) {
            for slot in &mut present {
                *slot &= u8::arbitrary(random) > 40;
            }
            return Owned::Optional(present.iter().copied().collect());
        }
        let mut offsets = vec![0];
        for &slot in &present {
            offsets.push(
                offsets[offsets.len() - 1] + i32::from(u8::arbitrary(random) % 4 * u8::from(slot)),
            );
        }
        present = vec![true; offsets[offsets.len() - 1] as usize];
        Owned::Repeated(offsets)
    };
    (0..depth).map(layer).collect()
}

#[test]
fn any_nesting_survives_the_round_trip() {
    at_every_level(|| {
        let mut random = Gen::from_size_and_seed(100, 3);
        for (records, depth) in
            [0, 1, 9, 150].into_iter().flat_map(|n| (0..10).map(move |d| (n, d)))
        {
            let owned = random_layers(&mut random, records, depth);
            let layers = owned.iter().map(|layer| match layer {
                Owned::Optional(valid) => Layer::Optional(Some(valid.bits())),
                Owned::Repeated(offsets) => Layer::Repeated(offsets),
            });
            let entries = shred(records, &layers.collect::<Vec<_>>()).unwrap();
            let levels = Levels::new(&entries.definition, Some(&entries.repetition)).unwrap();
            let mut slots = levels.slots(Scope::RECORDS);
            let mut repetition = 0;
            for (definition, layer) in (1..).zip(&owned) {
                match layer {
                    Owned::Optional(valid) => match slots.validity(definition) {
                        Some(found) => assert!(found.bits().iter().eq(valid.bits().iter())),
                        None => assert_eq!(valid.bits().count_ones(), slots.len()),
                    },
                    Owned::Repeated(offsets) => {
                        repetition += 1;
                        let elements = levels.slots(Scope { repetition, definition });
                        assert_eq!(&slots.offsets(&elements), offsets);
                        slots = elements;
                    }
                }
            }
        }
    });
}

#[test]
fn impossible_input_is_refused() {
    assert_eq!(Levels::new(&[1], Some(&[1])).unwrap_err(), Error::StartsInsideRecord);
    assert!(matches!(Levels::new(&[1], Some(&[])), Err(Error::Unpaired { .. })));
    assert_eq!(shred(2, &[Layer::Repeated(&[0, 1])]), Err(Error::BadLayer(0)));
    assert_eq!(shred(1, &[Layer::Repeated(&[2, 1])]), Err(Error::BadLayer(0)));
}

#[test]
fn any_lists_of_optional_values_survive_the_round_trip() {
    lamella_exam::check(|lists: Vec<Vec<bool>>| {
        let mut offsets = vec![0];
        for list in &lists {
            offsets.push(offsets[offsets.len() - 1] + list.len() as i32);
        }
        let valid: Bitmap = lists.iter().flatten().copied().collect();
        let layers = [Layer::Repeated(&offsets), Layer::Optional(Some(valid.bits()))];
        let entries = shred(lists.len(), &layers).unwrap();
        let levels = Levels::new(&entries.definition, Some(&entries.repetition)).unwrap();
        let elements = levels.slots(Scope { repetition: 1, definition: 1 });
        assert_eq!(levels.slots(Scope::RECORDS).offsets(&elements), offsets);
        let found =
            elements.validity(2).unwrap_or_else(|| (0..elements.len()).map(|_| true).collect());
        assert!(found.bits().iter().eq(valid.bits().iter()));
    });
}
