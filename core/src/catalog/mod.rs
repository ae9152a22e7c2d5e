//! Knowledge as data: the program table, and the other lists that the build compiles.

pub mod table;
