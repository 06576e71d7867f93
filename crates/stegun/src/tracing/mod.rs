//! Graphs built ahead of time, over declared integer widths and the labels Encrypted and Clear.
//!
//! The label follows the data. A graph runs on plain values, and [`lower`] makes it a [`Circuit`] for ciphertexts.
//!
//! ```
//! use stegun::graph::{Expr, Inputs};
//! use stegun::tracing::{Builder, Number, ValueType};
//!
//! let mut builder = Builder::new();
//! let x = builder.input("x", ValueType::encrypted(Number::Integer { bits: 32, is_signed: true }, &[2, 2]))?;
//! let constant = Expr::constant(&[5, 6, 7, 90], &[2, 2])?;
//! let difference = builder.apply("subtract", &[(&constant).into(), (&x).into()])?;
//! let graph = builder.finish(&[difference])?;
//!
//! assert_eq!(graph.to_string(), "\
//! %0 = x                               # EncryptedTensor<Integer<signed, 32 bits>, shape=(2, 2)>
//! %1 = Constant([[5 6] [7 90]])        # ClearTensor<Integer<unsigned, 7 bits>, shape=(2, 2)>
//! %2 = Sub(%1, %0)                     # EncryptedTensor<Integer<signed, 32 bits>, shape=(2, 2)>
//! return(%2)");
//!
//! let results = Inputs::new().with(&x, &[1, 2, 3, 100])?.run(&graph)?;
//! assert_eq!(results[0].as_slice::<i32>(), Some(&[4, 4, 4, -10][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arranging;
mod between;
mod lower;
mod values;

pub use lower::{lower, lower_with_dtypes};
pub use stegun_circuit::{Circuit, CircuitError, Range, Table};
pub use stegun_graph::tracing::{Builder, Graph, Node, Number, Operand, Operation, ValueType};
