"""A ray through the box, under either rule set. box.py and solver.py share it."""


def start(rows, columns, port):
    """The square just outside the grid where a port stands, and its step down and to the right."""
    if port <= rows:
        return port, 0, 0, 1
    if port <= rows + columns:
        return rows + 1, port - rows, -1, 0
    if port <= 2 * rows + columns:
        return 2 * rows + columns + 1 - port, columns + 1, 0, -1
    return 0, 2 * (rows + columns) + 1 - port, 1, 0


def port_at(rows, columns, row, column):
    if column == 0:
        return row
    if row == rows + 1:
        return rows + column
    if column == columns + 1:
        return 2 * rows + columns + 1 - row
    return 2 * (rows + columns) + 1 - column


def trace(rows, columns, rules, has_ball, port):
    """The exit port, or 0 if the ray is absorbed. `has_ball(cell)` is asked only in the grid."""
    row, column, down, right = start(rows, columns, port)

    def ball(ahead, left):
        r, c = row + ahead * down - left * right, column + ahead * right + left * down
        return 1 <= r <= rows and 1 <= c <= columns and has_ball((r, c))

    if ball(1, 0):
        return 0
    if ball(1, 1) or ball(1, -1):
        return port
    while True:
        row, column = row + down, column + right
        if not (1 <= row <= rows and 1 <= column <= columns):
            return port_at(rows, columns, row, column)
        if ball(1 if rules == "classic" else 0, 0):
            return 0
        if ball(1, 1) and ball(1, -1) and not ball(1, 0):
            return port
        if rules == "classic":
            if ball(1, 1):
                down, right = right, -down
            elif ball(1, -1):
                down, right = -right, down
        elif ball(1, 1) or ball(1, -1) or ball(-1, 1) or ball(-1, -1):
            down, right = -right, down  # One turn, however many balls touch the cell.
