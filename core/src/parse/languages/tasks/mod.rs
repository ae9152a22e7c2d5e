//! Task files: which shell texts would `make` or `just` run?

mod just;
mod make;
mod make_variables;
mod recipe;

pub use just::just_recipe;
pub use make::make_recipe;
pub use recipe::Recipe;
