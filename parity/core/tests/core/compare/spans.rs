//! Which part of a text varies.

use sdk_parity_core::bytes::{fingerprint, to_base64};
use sdk_parity_core::compare::outline::Outline;

#[test]
fn a_span_is_whole_tokens() {
    let table: [(&[&str], &str); 8] = [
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
