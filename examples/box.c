/* A box: it is given a board, and answers rays.
 *
 *     cc -o box examples/box.c
 *     boite-noire referee --box ./box
 */

#include <stdio.h>
#include <string.h>

#include "rays.h"

static char balls[LONGEST_SIDE + 1][LONGEST_SIDE + 1];

static int has_ball(int row, int column) { return balls[row][column]; }

int main(void) {
    char word[16], rules[16];
    int count, row, column, port;
    while (scanf("%15s", word) == 1) {
        if (strcmp(word, "board") == 0) {
            if (scanf("%d %d %15s %d", &rows, &columns, rules, &count) != 4) return 1;
            classic = strcmp(rules, "classic") == 0;
            memset(balls, 0, sizeof balls);
            while (count-- > 0 && scanf("%d %d", &row, &column) == 2) balls[row][column] = 1;
        } else {
            if (scanf("%d", &port) != 1) return 1;
            printf("%d\n", trace(port));
            fflush(stdout); /* Or the answer would wait in a buffer, and never reach the referee. */
        }
    }
    return 0;
}
