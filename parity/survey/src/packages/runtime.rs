//! Where a language's interpreter and our package for it are. A version manager finds those through the
//! environment and the home folder, which a package's half does not have.

use super::spec::Language;
use sdk_parity_runner::child::output_of;
use std::path::PathBuf;

const IN_NODE: &str = "
    const places = [process.cwd(), process.env.PARITY_NODE_PACKAGE].filter(Boolean);
    const worker = require.resolve('sdk-parity/worker', { paths: places });
    JSON.stringify([process.execPath, require('path').resolve(worker, '../../../..')])";
const IN_PYTHON: &str =
    "import json, sys, sdk_parity; print(json.dumps([sys.executable, sdk_parity.__path__[0]]))";

pub struct Runtime {
    pub program: PathBuf,
    /// The folder of `sdk-parity`.
    pub own_package: PathBuf,
}

impl Runtime {
    pub fn find(language: Language) -> Result<Runtime, String> {
        let named = |name| sdk_parity_runner::child::program(name, None);
        let usual = || named(if cfg!(windows) { "python" } else { "python3" });
        let python = std::env::var_os("PARITY_PYTHON").map_or_else(usual, std::process::Command::new);
        let (mut command, arguments, install) = match language {
            Language::TypeScript => (named("node"), ["-p", IN_NODE], "npm install --save-dev sdk-parity"),
            Language::Python => (python, ["-c", IN_PYTHON], "pip install sdk-parity"),
        };
        command.args(arguments);
        let found = output_of(command)?.ok().and_then(|own| serde_json::from_str(own.lines().last()?).ok());
        let (program, own_package) = found.ok_or(format!(
            "a {} half needs our package for that language: run `{install}`",
            language.name()
        ))?;
        Ok(Runtime { program, own_package })
    }
}
