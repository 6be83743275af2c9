//! The search for a program, which Windows uses in place of its own.

use sdk_parity_runner::child::find;

#[test]
fn the_first_folder_of_the_given_path_wins_over_the_folder_of_the_running_program() {
    let (running, folder) = (std::env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let copy = folder.path().join(running.file_name().unwrap());
    std::fs::copy(&running, &copy).unwrap();
    let path =
        std::env::join_paths([folder.path(), running.parent().unwrap()]).unwrap().into_string().unwrap();
    assert_eq!(find(running.file_stem().unwrap().to_str().unwrap(), Some(&path)), Some(copy));
    assert_eq!(find("cargo", Some(&path)), None);
}
