"""The types of a Python module for mapreduce-operator, and a way to run one in a unit test."""

from .context import Context, InputPosition, Key, MapContext, ReduceContext, StepInfo, TaskInfo

__all__ = ["Context", "InputPosition", "Key", "MapContext", "ReduceContext", "StepInfo", "TaskInfo"]
