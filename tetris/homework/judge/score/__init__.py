"""From evidence to points. Nothing here plays a call, reads source or words a finding."""

__all__: list[str] = []
