"""The Python that runs in the browser. `page/worker.js` calls the two classes of requests."""

__all__: list[str] = []
