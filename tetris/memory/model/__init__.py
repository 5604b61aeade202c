"""The one model of memory: plain values, and pure functions on them. No drawing, no processes."""

__all__: list[str] = []
