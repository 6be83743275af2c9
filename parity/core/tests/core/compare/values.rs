use sdk_parity_core::compare::values::Difference;
use sdk_parity_core::compare::variation::{Compared, compare};
use sdk_parity_core::json::Json;

fn compared(sides: &[&[&str]]) -> Compared {
    let parse = |runs: &&[&str]| runs.iter().map(|text| Json::parse(text).unwrap()).collect::<Vec<_>>();
    let values: Vec<Vec<Json>> = sides.iter().map(parse).collect();
    compare("", &values.iter().map(|runs| runs.iter().collect()).collect::<Vec<_>>())
}

fn paths(found: &[Difference]) -> Vec<&str> {
    found.iter().map(|each| each.path.as_str()).collect()
}

#[test]
fn meaning_is_kept_apart_from_spelling() {
    let found = compared(&[
        &[r#"{"a": 1, "b": null, "c": [1, 2], "d": true, "e": 9007199254740993, "f/": "x"}"#],
        &[r#"{"f/": "y", "e": 9007199254740992, "d": 1, "c": [1], "a": 1.0}"#],
    ]);
    assert_eq!(paths(&found.divergences), ["/b", "/c", "/d", "/e", "/f~1"]);
    assert_eq!(found.divergences[0].values, [(0, Some(Json::Null)), (1, None)]);
    assert_eq!(paths(&found.spellings), ["/a"]);
}

#[test]
fn the_odd_one_out_needs_two_that_agree() {
    let odd = |sides: &[&[&str]]| compared(sides).divergences[0].odd_one_out();
    assert_eq!(odd(&[&["1"], &["2"], &["1"]]), Some(1));
    assert_eq!(odd(&[&["1"], &["2"]]), None);
    assert_eq!(odd(&[&["1"], &["2"], &["3"]]), None);
    assert_eq!(odd(&[&["1"], &["2"], &["2"], &["1"]]), None);
}

#[test]
fn a_side_that_lacks_a_parent_does_not_hide_what_the_others_hold_in_it() {
    let found = compared(&[&["null"], &[r#"{"a": 1}"#], &[r#"{"a": 2}"#]]).divergences;
    assert_eq!(paths(&found), ["", "/a"]);
    assert_eq!((found[0].odd_one_out(), found[1].values.len()), (Some(0), 2));
}

#[test]
fn chance_explains_a_value_but_not_its_absence_or_its_type() {
    let drawn: &[&str] = &[r#"{"id": "x"}"#, r#"{"id": "y"}"#];
    let found = compared(&[drawn, &[r#"{"id": "z"}"#]]);
    assert_eq!((found.divergences.len(), found.variations.0[0].runs.path.as_str()), (0, "/id"));
    assert_eq!(paths(&compared(&[drawn, &["{}"]]).divergences), ["/id"]);
    assert_eq!(paths(&compared(&[drawn, &[r#"{"id": 1}"#, r#"{"id": 2}"#]]).divergences), ["/id"]);
    assert_eq!(paths(&compared(&[drawn, &[r#"{"id": "a"}"#], &[r#"{"id": "b"}"#]]).divergences), ["/id"]);
}
