"""Patches of the standard library: sockets, threads, the clock, randomness and logs."""
