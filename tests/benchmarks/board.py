"""The board's speed beside two peers, and how it scales: python -m tests.benchmarks.board"""

import gc
import random
import sys
from functools import partial

from botris.engine import models as botris_models
from botris.engine import pieces as botris_pieces
from botris.engine import utils as botris
from terminal_tetris import board as tui

from tests.benchmarks.timing import best_seconds, verdict
from tests.model import CORNERS, span, squares_of
from tetris import Tetris
from tetris.board import AIR

WIDTH = 10
PIECES = 20_000
SPAWN_HEIGHT = 20  # the peers drop from above a standard 20-row well


def moves_of(piece):
    return [
        (piece, rotation, column)
        for rotation in (0, 90, 180, 270)
        for column in range(WIDTH - span(piece, rotation) + 1)
    ]


MOVES = {piece: moves_of(piece) for piece in CORNERS}


def after(board, move):
    board = board.copy()
    board.add_piece(*move)
    board.remove_full_rows()
    return board


def untidiness(board, move):
    board = after(board, move)
    heights = board.heights
    holes = sum(heights) - board.count_squares()
    bumps = sum(abs(heights[c] - heights[c + 1]) for c in range(WIDTH - 1))
    return 3 * sum(heights) + 6 * holes + bumps


def make_games(choose, length):
    """Games of `length` moves, cut short if the stack would reach the peers' spawn row."""
    rng, games, total = random.Random(1), [], 0
    while total < PIECES:
        board, moves = Tetris(WIDTH), []
        while len(moves) < length and board.get_max_height() <= SPAWN_HEIGHT:
            moves.append(choose(rng, board, MOVES[rng.choice("IOTZSLJ")]))
            board = after(board, moves[-1])
        games.append(moves)
        total += len(moves)
    return games


def greedy(rng, board, moves):
    return min(moves, key=partial(untidiness, board))


def at_random(rng, board, moves):
    return rng.choice(moves)


class Ours:
    def prepare(self, piece, rotation, column):
        return piece, rotation, column

    def play(self, moves):
        board = Tetris(WIDTH)
        for piece, rotation, column in moves:
            board.add_piece(piece, rotation, column)
            board.remove_full_rows()
        return board

    def squares(self, board):
        rows = range(board.get_max_height())
        return {(x, y) for x in range(WIDTH) for y in rows if board.cell(x, y) != " "}


class TetrisTui:
    def prepare(self, piece, rotation, column):
        return tuple((x, -y) for x, y in squares_of(piece, rotation)), column

    def play(self, moves):
        board, top = tui.Board(), tui.HEIGHT - 1 - SPAWN_HEIGHT
        for cells, x in moves:
            board.lock(cells, x, top + board.drop_distance(cells, x, top), 1)
            board.clear_lines()
        return board

    def squares(self, board):
        return squares_in(reversed(board.grid))


class Botris:
    def __init__(self):
        self.poses = {}
        for piece in botris_models.PIECES:
            for turns in range(4):
                found = squares_in(reversed(botris_pieces.get_piece_matrix(piece, turns)))
                left, bottom = min(x for x, _ in found), min(y for _, y in found)
                squares = frozenset((x - left, y - bottom) for x, y in found)
                self.poses[squares] = piece, turns, left

    def prepare(self, piece, rotation, column):
        their_piece, turns, left = self.poses[frozenset(squares_of(piece, rotation))]
        return botris_models.PieceData(their_piece, column - left, SPAWN_HEIGHT + 3, turns)

    def play(self, moves):
        board = []
        for piece in moves:
            board = botris.place_piece(board, botris.sonic_drop(board, piece, WIDTH), WIDTH)
            board, _ = botris.clear_lines(board)
        return board

    def squares(self, board):
        return squares_in(board)


def squares_in(rows):
    return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell}


def play_all(player, games):
    for moves in games:
        player.play(moves)


def allocations(games):
    """The column and the size of every array that the games allocate."""
    found = []
    for moves in games:
        board = Tetris(WIDTH)
        for move in moves:
            for call in (partial(board.add_piece, *move), board.remove_full_rows):
                before = board.data[:]
                call()
                found += [(c, len(a)) for c, a in enumerate(board.data) if a and a is not before[c]]
    return found


def allocate(arrays):
    """The floor: allocate each array and free the one that it replaces, and do nothing else."""
    air, data = AIR, [None] * WIDTH
    for c, size in arrays:
        data[c] = air * size


def race(title, games, targets):
    players = [Ours(), TetrisTui(), Botris()]
    jobs, endings = [], []
    for player in players:
        prepared = {(p, r, c): player.prepare(p, r, c) for ms in MOVES.values() for p, r, c in ms}
        own_games = [[prepared[move] for move in moves] for moves in games]
        endings.append([player.squares(player.play(moves)) for moves in own_games])
        jobs.append(partial(play_all, player, own_games))
    assert endings[0] == endings[1] == endings[2], "the boards end with different squares"
    pieces = sum(map(len, games))
    rows = (4 * pieces - sum(map(len, endings[0]))) // WIDTH
    floor, ours, *theirs = best_seconds(partial(allocate, allocations(games)), *jobs, repeats=15)
    print(f"{title}: {pieces:,} pieces, {rows:,} rows removed, all end with the same squares")
    print(f"  dynamic-tetris   {pieces / ours:9,.0f} a second")
    print(
        f"  its allocations  {pieces / floor:9,.0f} a second; they take {floor / ours:.0%} of its time"
    )
    met = []
    for name, seconds, target in zip(["tetris-tui", "botris"], theirs, targets, strict=True):
        met.append(seconds / ours >= target)
        print(
            f"  {name:16} {pieces / seconds:9,.0f} a second; we are {seconds / ours:.2f} times "
            f"as fast (target {target}: {verdict(met[-1])})"
        )
    return all(met)


def filled(width, height):
    board = Tetris(width)
    board.place([(x, y) for x in range(width) for y in range(height) if (x + y) % 2], "X")
    return board


def drop_and_restore(board):
    column, height = board.data[0], board.heights[0]
    board.add_piece("I", 0, 0)
    board.data[0], board.heights[0] = column, height


def clear_half(board):
    board = board.copy()
    board.place([(x, y) for y in range(0, board.heights[0], 2) for x in (0, 2)], "X")
    board.remove_full_rows()


def widen_and_narrow(board):
    board.add_left_column()
    board.remove_right_column()


def repeat(times, operation, board):
    for _ in range(times):
        operation(board)


def scaling():
    gc.disable()  # as timeit does: a collection's cost depends on the rest of the process
    wide, tall = partial(filled, height=4), partial(filled, 4)
    cases = [  # the last figure is how much slower 100 times the size may be
        ("add_piece, by width", drop_and_restore, wide, 2000, 2),
        ("add_piece, by height", drop_and_restore, tall, 2000, 200),
        ("remove_full_rows finding none, by width", Tetris.remove_full_rows, wide, 5, 200),
        ("remove_full_rows finding none, by height", Tetris.remove_full_rows, tall, 5, 200),
        ("place, then remove half the rows, by height", clear_half, tall, 2, 200),
        ("two width changes, by width", widen_and_narrow, wide, 20, 200),
        ("count_squares, by height", Tetris.count_squares, tall, 20, 200),
        ("copy, by width", Tetris.copy, wide, 2, 200),
        ("copy, by height", Tetris.copy, tall, 200, 200),
        ("rows, by height", Tetris.rows, tall, 2, 200),
        ("print, by height", str, tall, 2, 200),
        ("print and from_text, by height", lambda b: Tetris.from_text(str(b)), tall, 1, 200),
    ]
    print(f"{'microseconds at size':46}{300:>10,}{3000:>10,}{30000:>10,}")
    met = []
    for name, operation, make, times, allowed in cases:
        jobs = [partial(repeat, times, operation, make(size)) for size in (300, 3000, 30000)]
        seconds = best_seconds(*jobs)
        met.append(seconds[2] / seconds[0] <= allowed)
        figures = "".join(f"{s / times * 1e6:10,.1f}" for s in seconds)
        print(f"  {name:44}{figures}  {verdict(met[-1])}")
    return all(met)


if __name__ == "__main__":
    results = [
        race("Greedy player", make_games(greedy, 1000), targets=(1.7, 3)),
        race("Random 10-piece games", make_games(at_random, 10), targets=(5.5, 5)),
        scaling(),
    ]
    sys.exit(not all(results))
