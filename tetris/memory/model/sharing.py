"""Which pointers lead to one array, and which line made it so."""

from collections import Counter, defaultdict

from tetris.memory.model.recording import Recording
from tetris.memory.model.snapshot import Owner, Snapshots, Status


def pointers_to(identity: int, boards: Snapshots) -> list[Owner]:
    """The boards' pointers that lead to an array, whether it is live or freed."""
    return [
        Owner(name, label)
        for name, board in boards.items()
        for label, array in board.pointers()
        if array.identity == identity
    ]


def pointer_name(pointer: Owner, boards: Snapshots) -> str:
    """`data[2]`, or `u.data[2]` where there is more than one board."""
    return f"{pointer.board}.{pointer.label}" if len(boards) > 1 else str(pointer.label)


def boards_sharing(name: str, boards: Snapshots) -> set[str]:
    """The other boards that point to one of this board's arrays, live or freed."""
    if len(boards) < 2:
        return set()
    holders = defaultdict(set)
    for each, board in boards.items():
        for _, array in board.pointers():
            if array.status in (Status.LIVE, Status.FREED) and array.size:
                holders[array.identity].add(each)
    return {other for names in holders.values() if name in names for other in names} - {name}


def frames_that_share(recording: Recording) -> dict[int, int]:
    """For each array that a call leaves with more pointers, the last frame that gives it one."""
    found: dict[int, int] = {}
    first = now = _pointer_counts(recording.start.boards)
    for number, frame in enumerate(recording.frames):
        if frame.events:
            earlier, now = now, _pointer_counts(frame.memory.boards)
            found |= {identity: number for identity in now if now[identity] > earlier[identity]}
    return {each: number for each, number in found.items() if now[each] > max(1, first[each])}


def _pointer_counts(boards: Snapshots) -> Counter[int]:
    return Counter(array.identity for board in boards.values() for _, array in board.pointers())
