/* A solver to improve on: it fires from every port, then looks for a board that fits.
 *
 *     cc -o solver examples/solver.c
 *     boite-noire referee ./solver
 */

#include <stdio.h>
#include <string.h>

#include "rays.h"

enum { UNKNOWN, EMPTY, BALL };

static char cells[LONGEST_SIDE + 1][LONGEST_SIDE + 1];
static char *needed; /* The first unknown cell that the last ray depended on. */
static int outcomes[4 * LONGEST_SIDE + 1], fewest, most;

static int has_ball(int row, int column) {
    if (cells[row][column] == UNKNOWN && !needed) needed = &cells[row][column];
    return cells[row][column] == BALL;
}

/* Decide cells until the rays from `port` on fit too. Returns 0 if they cannot. */
static int search(int port, int balls, int unknown) {
    if (balls > most || balls + unknown < fewest) return 0;
    if (port > 2 * (rows + columns)) return 1;
    needed = NULL;
    int outcome = trace(port);
    char *cell = needed;
    if (!cell) return outcome == outcomes[port] && search(port + 1, balls, unknown);
    for (*cell = EMPTY; *cell <= BALL; ++*cell)
        if (search(port, balls + (*cell == BALL), unknown - 1)) return 1;
    *cell = UNKNOWN;
    return 0;
}

/* Print at most `limit` cells in this state, and return how many. */
static int print_cells(int state, int limit) {
    int count = 0;
    for (int row = 1; row <= rows; row++)
        for (int column = 1; column <= columns; column++)
            if (cells[row][column] == state && count < limit) {
                printf(" %d %d", row, column);
                count++;
            }
    return count;
}

int main(void) {
    char rules[16];
    while (scanf(" game %d %d %d %d %15s", &rows, &columns, &fewest, &most, rules) == 5) {
        classic = strcmp(rules, "classic") == 0;
        for (int port = 1; port <= 2 * (rows + columns); port++) {
            printf("fire %d\n", port);
            fflush(stdout); /* Or the line would wait in a buffer, and never reach the referee. */
            if (scanf("%d", &outcomes[port]) != 1) return 1;
        }
        memset(cells, UNKNOWN, sizeof cells);
        search(1, 0, rows * columns);
        printf("guess");
        /* Any ball that is still missing lies where no ray looks. */
        print_cells(UNKNOWN, fewest - print_cells(BALL, most));
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
