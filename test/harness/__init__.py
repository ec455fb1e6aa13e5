"""Throwaway PostgreSQL clusters for tests."""

from .clock import Clock
from .cluster import Cluster, Settings
from .database import Connection, Database
from .process import exit_on_signals, wait_until

__all__ = [
    "Clock", "Cluster", "Connection", "Database", "Settings", "exit_on_signals", "wait_until",
]
