/* A ray through the box, under either rule set. box.c and solver.c share it. */

#define LONGEST_SIDE 64

static int rows, columns, classic;

/* Each program defines this. It is asked only about cells of the grid, counted from 1. */
static int has_ball(int row, int column);

/* A square, and the step down and to the right that the ray takes from it. */
typedef struct { int row, column, down, right; } Ray;

static int inside(int row, int column) {
    return row >= 1 && row <= rows && column >= 1 && column <= columns;
}

static int ball(Ray ray, int ahead, int left) {
    int row = ray.row + ahead * ray.down - left * ray.right;
    int column = ray.column + ahead * ray.right + left * ray.down;
    return inside(row, column) && has_ball(row, column);
}

static Ray start(int port) {
    if (port <= rows) return (Ray){port, 0, 0, 1};
    if (port <= rows + columns) return (Ray){rows + 1, port - rows, -1, 0};
    if (port <= 2 * rows + columns) return (Ray){2 * rows + columns + 1 - port, columns + 1, 0, -1};
    return (Ray){0, 2 * (rows + columns) + 1 - port, 1, 0};
}

static int port_at(int row, int column) {
    if (column == 0) return row;
    if (row == rows + 1) return rows + column;
    if (column == columns + 1) return 2 * rows + columns + 1 - row;
    return 2 * (rows + columns) + 1 - column;
}

/* The exit port, or 0 if the ray is absorbed. */
static int trace(int port) {
    Ray ray = start(port);
    if (ball(ray, 1, 0)) return 0;
    if (ball(ray, 1, 1) || ball(ray, 1, -1)) return port;
    for (;;) {
        ray.row += ray.down;
        ray.column += ray.right;
        if (!inside(ray.row, ray.column)) return port_at(ray.row, ray.column);
        if (ball(ray, classic ? 1 : 0, 0)) return 0;
        int left = ball(ray, 1, 1), right = ball(ray, 1, -1);
        if (left && right && !ball(ray, 1, 0)) return port;
        /* 1 is a quarter turn to the left. There is one, however many balls touch the cell. */
        int turn = classic ? right - left : left || right || ball(ray, -1, 1) || ball(ray, -1, -1);
        if (turn) ray = (Ray){ray.row, ray.column, -turn * ray.right, turn * ray.down};
    }
}
