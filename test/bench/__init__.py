"""The benchmark. scripts/bench runs it; docs/explanation/performance.md describes the method."""
