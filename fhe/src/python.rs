//! The extension `stegun_fhe._core`. Circuits come and go as bytes, and arrays as flat lists.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::{Circuit, Error, Watch};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

impl From<Error> for PyErr {
    fn from(error: Error) -> PyErr {
        PyValueError::new_err(error.to_string())
    }
}

/// Does work on new threads, while this one handles signals and calls `progress(done, total)`.
///
/// They are new because tfhe-rs keeps a generator in each thread, whose output `fork` would repeat.
fn supervised<T: Send>(
    py: Python<'_>,
    threads: usize,
    progress: Option<&Py<PyAny>>,
    work: impl FnOnce(&Watch) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let (pool, watch) =
        (pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?, &Watch::default());
    let report = |py: Python<'_>| progress.map_or(Ok(()), |it| it.call1(py, watch.progress()).map(drop));
    let supervise = || {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work(watch)));
            loop {
                match receiver.recv_timeout(POLL_INTERVAL) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals().and_then(|()| report(py)))
                            .inspect_err(|_| watch.stop())?
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("a worker failed"));
                    }
                }
            }
        })
    };
    let finished = py.detach(|| std::panic::catch_unwind(std::panic::AssertUnwindSafe(supervise)));
    let result = finished.map_err(|_| PyRuntimeError::new_err("stegun_fhe failed an internal check"))??;
    report(py).map(|()| result)
}

#[pyclass(frozen, module = "stegun_fhe._core")]
struct Ciphertext(crate::Ciphertext);

#[pymethods]
impl Ciphertext {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(py.detach(|| crate::Ciphertext::from_bytes(bytes))?))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn is_encrypted(&self) -> bool {
        self.0.is_encrypted()
    }
}

#[pyclass(frozen, module = "stegun_fhe._core")]
struct Client(crate::Client);

#[pymethods]
impl Client {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(crate::Client::from_bytes(bytes)?))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn circuit(&self) -> Vec<u8> {
        self.0.circuit().to_bytes()
    }

    fn encrypt(&self, py: Python<'_>, arguments: Vec<Vec<i64>>, threads: usize) -> PyResult<Vec<Ciphertext>> {
        let encrypted = supervised(py, threads, None, |watch| self.0.encrypt(&arguments, watch))?;
        Ok(encrypted.into_iter().map(Ciphertext).collect())
    }

    fn decrypt(&self, py: Python<'_>, result: &Ciphertext) -> PyResult<Vec<Vec<i64>>> {
        Ok(py.detach(|| self.0.decrypt(&result.0))?)
    }
}

#[pyclass(frozen, module = "stegun_fhe._core")]
struct Server(crate::Server);

#[pymethods]
impl Server {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(py.detach(|| crate::Server::from_bytes(bytes))?))
    }

    fn to_bytes(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn circuit(&self) -> Vec<u8> {
        self.0.circuit().to_bytes()
    }

    fn clear_argument(&self, position: usize, elements: Vec<i64>) -> PyResult<Ciphertext> {
        Ok(Ciphertext(self.0.clear_argument(position, elements)?))
    }

    fn run(
        &self,
        py: Python<'_>,
        arguments: Vec<Bound<'_, Ciphertext>>,
        threads: usize,
    ) -> PyResult<Ciphertext> {
        let arguments: Vec<_> = arguments.iter().map(|argument| &argument.get().0).collect();
        supervised(py, threads, None, |watch| self.0.run(&arguments, watch)).map(Ciphertext)
    }
}

#[pyfunction]
fn keygen(py: Python<'_>, circuit: &[u8], threads: usize, progress: Py<PyAny>) -> PyResult<(Client, Server)> {
    let circuit = Circuit::from_bytes(circuit).map_err(Error::from)?;
    let (client, server) = supervised(py, threads, Some(&progress), |watch| crate::keygen(&circuit, watch))?;
    Ok((Client(client), Server(server)))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Ciphertext>()?;
    module.add_class::<Client>()?;
    module.add_class::<Server>()?;
    module.add_function(wrap_pyfunction!(keygen, module)?)
}
