//! The fuzzer's invariants over seeded mutations.

#[path = "../../tests/fuzz/invariants.rs"]
mod invariants;
#[path = "../../tests/fuzz/seeds.rs"]
mod seeds;

use fastrand::Rng;

const ROUNDS: usize = 2000;

/// What readers tend to trip over.
const PIECES: &str =
    "' \" ` \\ $ ${ $( $(( ( ) { } [ ] < << > | & ; \n \r \0 # % ! @ * .. - é \u{10FFFD} 0 -1 99999999999999999999";

fn assert_hold(inputs: impl Iterator<Item = Vec<u8>>) {
    let fails = |input: &Vec<u8>| std::panic::catch_unwind(|| invariants::check(input)).is_err();
    let failed: Vec<String> = inputs.filter(fails).map(|input| input.escape_ascii().to_string()).collect();
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

fn mutated(seed: &[u8], other: &[u8], random: &mut Rng) -> Vec<u8> {
    let (mut input, pieces) = (seed.to_vec(), PIECES.split(' ').collect::<Vec<_>>());
    for _ in 0..random.usize(1..4) {
        let start = random.usize(1..=input.len());
        let end = input.len().min(start + random.usize(..4));
        let new = match random.usize(..4) {
            0 => vec![random.u8(..)],
            1 => other[random.usize(1..=other.len())..].to_vec(),
            _ => pieces[random.usize(..pieces.len())].into(),
        };
        input.splice(start..end, new);
    }
    input
}

#[test]
fn the_invariants_hold_for_mutated_seeds() {
    let (seeds, mut random) = (seeds::all(concat!(env!("CARGO_MANIFEST_DIR"), "/..")), Rng::with_seed(1));
    let of_reader = |reader: usize| seeds.iter().filter(|seed| usize::from(seed[0]) == reader).collect();
    let by_reader: Vec<Vec<_>> = (0..invariants::READERS.len()).map(of_reader).collect();
    assert_hold(by_reader.iter().cycle().take(ROUNDS).map(|seeds| {
        let (seed, other) = (random.choice(seeds).unwrap(), random.choice(seeds).unwrap());
        mutated(seed, other, &mut random)
    }));
}
