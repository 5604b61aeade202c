"""The browser's face on the library and its tools: a folder of static files.

`writer/` makes the folder. In it, `page/` is what the browser shows, and `worker/` is the Python
that answers the page's requests. That runs under Pyodide, with this very package.

board worker     a Python for the script: its pictures, its lecture page and comparisons
checker worker   a Python for a student's class, so that a long check does not hold up the board
guest            one more Python in the checker worker. It stands in for the driver's process
compiler         Clang, in the checker worker. A compiled class runs there too, with its driver
bundle           a download of Python's modules, most of them compiled beforehand
work             the files that a student has dropped, with their edits
"""

__all__: list[str] = []
