//! Strategies for random `.loop` text. The language server's tests share this file, so it uses nothing from the crate.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Returns the keywords that the grammar reserves.
pub(crate) fn list_reserved_words() -> Vec<&'static str> {
    let grammar = include_str!("../../../../grammar/loop.pest");
    let (_, rule_and_rest) = grammar.split_once("reserved = _{").unwrap();
    let (rule, _) = rule_and_rest.split_once('}').unwrap();
    rule.split('"').skip(1).step_by(2).collect()
}

/// Returns a seeded configuration. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override it.
pub(crate) fn create_config() -> ProptestConfig {
    let config = ProptestConfig {
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    match config.rng_seed {
        RngSeed::Random => ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..config
        },
        _ => config,
    }
}

/// The language, as alternatives. `E` is an expression, `S` statements, `B` a callback, `_` optional blanks and
/// `~` optional blanks and newlines. The first few of each list do not recurse.
const EXPRESSIONS: &[&str] = &[
    "a",
    "b",
    "1",
    "2.5s",
    "\"é😀 a rather long piece of text\"",
    "`x\ny`",
    "null",
    "a.close",
    "E_+~E",
    "E_-_ -E",
    "E_==~E",
    "!_E",
    "(~E~)",
    "[~E~,~E~]",
    "a_(~E~)",
    "a_[E]",
    "(a_=~E)",
    "log(~E~)",
    "`${~E~} ${E}`",
    "timeout (E)_B",
    "tick_B",
    "on exit_B",
    "a~then_B~catch_B",
    "promise_B~finally_B",
    "async_{S}",
    "fn_(~x,~y~)_{S}",
    "new promise_B",
    "sleep(E)",
];
const STATEMENTS: &[&str] = &[
    "",
    "log",
    "return",
    "E",
    "E",
    "log E_,~E",
    "a_+=~E",
    "throw E",
    "S_;_S",
    "S_\n~S",
    "S\nS",
    "if (E)_{S}~else_{S}",
    "if a_{S}~else if b_{S}",
    "while a_{S}",
    "for i in 0_..~E_{S}",
    "try_{S}~catch_{~e_=>S}~finally_{S}",
    "if a { fn f(x)_{S} let z_=~E_}",
];
const CALLBACKS: &[&str] = &["{_}", "{~S~}", "{S}", " async_{S}", "{~x,~y_=>~S~}"];
const BLANKS: &[&str] = &["", " ", " ", " ", "  ", "\t", " /* c */ "];
const BREAKS: &[&str] = &[
    "",
    " ",
    " ",
    " ",
    " ",
    "\n",
    "\r\n",
    "\n\n\n  ",
    " // c\n",
    "\n# c\n",
    " /* c\n */ ",
];

fn expand_pattern(pattern: &str, depth: usize, choices: &mut impl Iterator<Item = Index>, output: &mut String) {
    for character in pattern.chars() {
        let (options, leaf_count) = match character {
            'E' => (EXPRESSIONS, 8),
            'S' => (STATEMENTS, 3),
            'B' => (CALLBACKS, 1),
            '_' => (BLANKS, BLANKS.len()),
            '~' => (BREAKS, BREAKS.len()),
            _ => {
                output.push(character);
                continue;
            }
        };
        let options = if depth == 0 { &options[..leaf_count] } else { options };
        let option = choices.next().map_or(options[0], |choice| *choice.get(options));
        expand_pattern(option, depth.saturating_sub(1), choices, output);
    }
}

/// A program that is nearly always valid, laid output carelessly.
pub(crate) fn arbitrary_program() -> impl Strategy<Value = String> {
    prop::collection::vec(any::<Index>(), 0..200).prop_map(|choices| {
        let mut text = String::from("let a; let b\n");
        expand_pattern("S\nS\nS", 6, &mut choices.into_iter(), &mut text);
        text
    })
}

/// Something that a person might type or paste.
pub(crate) fn arbitrary_fragment() -> impl Strategy<Value = String> {
    const FRAGMENTS: &str = "( ) [ ] { } ${ ` \" ' “ ” \\ /* */ // # , ; . .. => = === ++ - ! ? 0 1e 5ms a f 😀 名 const \
        function setTimeout( console.log( .then( Promise.resolve() ()=> for( of catch( .unref() @expect //@file \u{2028}";
    prop_oneof![
        4 => select(FRAGMENTS.split(' ').chain([" ", "\n", "\r\n", "\r"]).collect::<Vec<_>>()).prop_map(String::from),
        2 => select(list_reserved_words()).prop_map(|keyword| format!(" {keyword} ")),
        1 => any::<char>().prop_map(String::from),
    ]
}
