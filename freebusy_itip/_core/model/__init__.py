"""Frozen values: people, times, threads, inputs and effects."""
