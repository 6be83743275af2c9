//! The Python extension module: it forwards text to the shared native calls and to the command.

use pyo3::prelude::*;

pyo3::create_exception!(
    sdk_parity,
    ParityError,
    pyo3::exceptions::PyException,
    "The fixtures or the half cannot be used."
);

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use super::ParityError;

    #[pyfunction]
    fn call(name: &str, argument: &str) -> PyResult<String> {
        sdk_parity_native::call(name, argument).map_err(ParityError::new_err)
    }

    #[pyfunction]
    fn command(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
        python.detach(|| sdk_parity_cli::main(arguments))
    }
}
