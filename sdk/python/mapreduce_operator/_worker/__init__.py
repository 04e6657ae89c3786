"""The program that runs a Python module for a worker. The engine is on the other end of two pipes."""
