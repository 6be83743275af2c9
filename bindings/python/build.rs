//! Puts the schemas where maturin can take them into the wheel's package.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let (schemas, out) =
        (Path::new("../../schemas"), PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()));
    println!("cargo::rerun-if-changed={}", schemas.display());
    for schema in fs::read_dir(schemas)? {
        let schema = schema?;
        fs::copy(schema.path(), out.join(schema.file_name()))?;
    }
    Ok(())
}
