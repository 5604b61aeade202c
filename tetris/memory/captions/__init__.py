"""The words that go with a diagram: `call_captions` for a call, `line_captions` for a line."""

__all__: list[str] = []
