"""Describes an SDK's methods and types, and calls them. Rust matches names and binds arguments."""
