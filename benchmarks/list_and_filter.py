"""The baseline: one default game solved by listing every board and filtering after each ray."""

from itertools import combinations

from boite_noire import trace

HIDDEN = (5, 3), (8, 1), (8, 6), (8, 7)


def main() -> None:
    cells = [(row, column) for row in range(1, 9) for column in range(1, 9)]
    boards, rays = list(combinations(cells, len(HIDDEN))), 0
    for port in range(1, 33):
        outcomes = [trace(board, port) for board in boards]
        if len(set(outcomes)) > 1:
            seen, rays = trace(HIDDEN, port), rays + 1
            boards = [b for b, outcome in zip(boards, outcomes, strict=True) if outcome == seen]
    print(f"{boards} in {rays} rays")


if __name__ == "__main__":
    main()
