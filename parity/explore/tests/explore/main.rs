mod comparing;
mod editing;
