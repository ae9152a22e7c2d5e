//! Task files: which shell texts would `make`, `just` or a monorepo's tools run?

pub mod json;
mod just;
mod make;
mod make_variables;
pub mod named;
pub mod nx;
mod recipe;
pub mod workspaces;

pub use just::just_recipe;
pub use make::make_recipe;
pub use recipe::Recipe;
