"""Runs a module in the process of a unit test."""
