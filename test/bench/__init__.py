"""The benchmark. scripts/bench runs it; docs/performance.md describes the method."""
