//! Which part of a text varies.

use crate::support::json;
use sdk_parity_core::bytes::{fingerprint, to_base64};
use sdk_parity_core::compare::outline::Outline;
use sdk_parity_core::compare::variation::compare;

#[test]
fn a_span_is_whole_tokens() {
    let table: [(&[&str], &str); 14] = [
        (&["a1-x-b2", "c3-x-d4"], "#-x-#"),
        (&["aB1+x+c2", "dE3+x+f4"], "#"),
        (&["aB1 cD2", "eF3 gH4"], "# #"),
        (&["n -1.5 é", "n -2.5 é"], "n # é"),
        (&["x /a1/ y", "x /b2/ y"], "x /#/ y"),
        (&["1 red 2", "2 3 red 4 "], "# red #"),
        (&["t=1767000001,v=1", "t=1767000002,v=1"], "t=#,v=1"),
        (&["at 2030-01-01T00:00:01Z.", "at 2030-01-01T00:00:02.5Z."], "at #."),
        (&["Tue, 01 Jan 2030 00:00:01 GMT", "Tue, 01 Jan 2030 00:00:02 GMT"], "# GMT"),
        (&["0193a1b2-0000-7000-8000-00000000000a", "0193a1b2-0001-7000-8000-00000000000a"], "#"),
        (&["k=/aB+c/Dd== x", "k=/Ef+c/gH== x"], "k=# x"),
        (&["n -12 é", "n -7 é"], "n # é"),
        (&["/a/1f/lamps/2e", "/a/3d/lamps/4c"], "/a/#/lamps/#"),
        (&["same", "same"], "same"),
    ];
    for (runs, wanted) in table {
        assert_eq!(Outline::of(runs).text(|_| "#".into()), wanted);
    }
}

#[test]
fn ids_agree_whatever_their_form_but_not_with_a_constant() {
    let agree = |one: &[&str], other: &[&str]| Outline::of(one).agrees_with(&Outline::of(other));
    let ids = ["id 0a1b2c3d4e", "id 9f8e7d6c5b"];
    assert!(agree(&ids, &["id Zm9v+YmFy/w==", "id cXV4YmF6/Q=="]));
    assert!(agree(&["0a1b2c3d4e", "9f8e7d6c5b"], &["req_1", "req_2"]));
    assert!(agree(&["took 3 ms", "took 4 ms"], &["took 0 ms"]));
    assert!(!agree(&["took 3 ms", "took 4 ms"], &["took undefined ms"]));
    assert!(!agree(&ids, &["id 0000000000"]));
    assert!(!agree(&["12345678", "23456789"], &["0"]));
    assert!(!agree(&["0a1b2c3d4e", "9f8e7d6c5b"], &["red 1", "red 2"]));
    assert!(!agree(&["job_1", "job_2"], &["req_1", "req_2"]));
}

#[test]
fn random_base64_always_gives_one_span() {
    let id = |seed: u32| {
        let words = (0..4u32)
            .flat_map(|word| fingerprint(format!("{word} {seed} and more").as_bytes()).to_le_bytes());
        format!("key={}; red", to_base64(&words.collect::<Vec<u8>>()))
    };
    for seed in 0..5000 {
        let runs = [id(2 * seed), id(2 * seed + 1)];
        assert_eq!(Outline::of(&[&runs[0], &runs[1]]).text(|_| "#".into()), "key=#; red", "{runs:?}");
    }
}

#[test]
fn what_varies_in_one_side_is_held_against_the_other() {
    let differs = |at: &str, one: &[&str], other: &[&str]| {
        let sides = [one, other].map(|runs| Vec::from_iter(runs.iter().map(|own| json(own))));
        !compare(at, &sides.each_ref().map(Vec::from_iter)).divergences.is_empty()
    };
    assert!(!differs("", &["3", "4"], &["0"]));
    assert!(differs("", &["1767000001", "1767000002"], &["0"]));
    assert!(!differs("", &["1767000001", "1767000002"], &["1767000002"]));
    assert!(differs("", &["'a 1'", "'a 2'"], &["'b 1'"]));
    assert!(differs("", &["{'a': 1, 'b': 1}", "{'a': 2, 'b': 1}"], &["{'a': 1, 'b': 2}"]));

    let bytes = |runs: [&[u8]; 2]| runs.map(|own| format!("'{}'", to_base64(own)));
    for (other, wanted) in [
        ([&b"<3>"[..], b"<45>"], false),
        ([b"<33>", b"<44>"], false),
        ([b"[3>", b"[45>"], true),
        ([b"<3]", b"<45]"], true),
    ] {
        let sides = [bytes([b"<1>", b"<234>"]), bytes(other)];
        let [one, other] = sides.each_ref().map(|runs| runs.each_ref().map(String::as_str));
        assert_eq!(differs("/base64", &one, &other), wanted, "{other:?}");
    }
    for other in [[&b"<3>b>"[..], b"<4>b>"], [b"<33>a>", b"<44>a>"]] {
        let sides = [bytes([b"<1>a>", b"<2>a>"]), bytes(other)];
        let [one, other] = sides.each_ref().map(|runs| runs.each_ref().map(String::as_str));
        assert!(differs("/base64", &one, &other));
    }

    let runs = ["'id 1 red'", "'id 2 red'", "'id 3 tan'"].map(json);
    let found = compare("", &[vec![&runs[0], &runs[1]], vec![&runs[2]]]).divergences;
    assert_eq!(found[0].values[0].1, Some(json("'id <varies> red'")));
}
