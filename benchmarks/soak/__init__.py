"""Minutes of mixed use under `serve`, with workers killed on the way. See docs/performance.md."""
