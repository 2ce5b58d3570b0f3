/* Shows that no strategy beats a given total or worst case. docs/proofs.md says how to run it.
 * Parts 1 and 3 must be trusted. Part 2 only chooses questions: it sets no bound, so a mistake
 * there can cost time or a refusal, but cannot show something false. */
#define _DEFAULT_SOURCE
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define EACH(i, n) for (int i = 0; i < (n); i++)
#define UNROLLED _Pragma("GCC unroll 4")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { PORTS = 32, ABSORBED = 32, LANES = 8, MOST_BOARDS = 16000000, NEVER = 1 << 30 };

/* ---- Part 1: true lower bounds. Ports count from 0 here. ---- */

typedef uint8_t Bytes __attribute__((vector_size(PORTS))); /* one for each port */
typedef uint32_t Key __attribute__((vector_size(4 * LANES)));
typedef struct { Bytes exit; Key key; } Class; /* a board with its twins */
typedef struct { int guess, capped; } Hint;    /* capped: it is no use to ask above the guess */
typedef struct Group { /* the parent's classes that give this outcome at this port */
    const struct Group *parent;
    int port, outcome, depth, size, boards, bound;
    Class **members;
    uint64_t place, name; /* in the memory */
    Hint hint;
} Group;
typedef struct { /* the parts that each port makes, and a bound on the trees that start with it */
    int slots, size[PORTS + 1][PORTS], bound[PORTS], reach[2 * PORTS];
    Bytes outcome[PORTS + 1];
} Look;
static int classic, worst, rows, columns, ports, classes, symmetries;
static int *weight, *class_at, *image[LANES], port_image[LANES][PORTS + 1];
static uint64_t buckets, class_slots;
static volatile uint64_t (*memory)[4][2];
static Class *class;
static int worth_asking(const Group *group, int want);
static void question_ports(Group *group, Look *look, int want, Class **room);
static void question_parts(Group *parts, int count, int want, Class **room);

static void *zeros(size_t bytes) {
    void *at = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (at == MAP_FAILED) perror("bound"), exit(1);
#ifdef MADV_HUGEPAGE
    madvise(at, bytes, MADV_HUGEPAGE);
#endif
    return at;
}

/* Cells count from 1, inside an empty rim. The ray is at (r, c), heading (dr, dc). */
static int trace(char ball[10][10], int port) {
    int r, c, dr = 0, dc = 0;
    if (port < rows) r = port + 1, c = 1, dc = 1;
    else if (port < rows + columns) r = rows, c = port - rows + 1, dr = -1;
    else if (port < 2 * rows + columns) r = 2 * rows + columns - port, c = columns, dc = -1;
    else r = 1, c = ports - port, dr = 1;
    if (ball[r][c]) return ABSORBED;
    if (ball[r - dc][c + dr] || ball[r + dc][c - dr]) return port;
    for (; r >= 1 && r <= rows && c >= 1 && c <= columns; r += dr, c += dc) {
        int ahead = ball[r + dr][c + dc], old_dr = dr;
        int left = ball[r + dr - dc][c + dc + dr], right = ball[r + dr + dc][c + dc - dr];
        int behind = ball[r - dr - dc][c - dc + dr] || ball[r - dr + dc][c - dc - dr];
        if (classic ? ahead : ball[r][c]) return ABSORBED;
        if (left && right && !ahead) return port; /* A classic ray would retrace its path. */
        if (classic ? right : left || right || behind) dr = -dc, dc = old_dr;
        else if (left) dr = dc, dc = -old_dr;
    }
    return c < 1 ? r - 1 : r < 1 ? ports - c : r > rows ? rows + c - 1 : 2 * rows + columns - r;
}

static uint64_t mix(uint64_t x) {
    EACH(round, 2) x = (x ^ x >> 31) * 0xD6E8FEB86659FD93;
    return x ^ x >> 32;
}

/* The place for the class with these exits. It holds the class's number plus one, or 0. */
static int *find(const Bytes *exits) {
    uint64_t words[PORTS / 8], at = 0;
    memcpy(words, exits, PORTS);
    EACH(i, PORTS / 8) at = mix(at + words[i]);
    for (at %= class_slots; class_at[at]; at = (at + 1) % class_slots)
        if (!memcmp(&class[class_at[at] - 1].exit, exits, PORTS)) break;
    return &class_at[at];
}

static void hide(char ball[10][10], int balls, int from) {
    for (int cell = from; balls && cell + balls <= rows * columns; cell++) {
        ball[1 + cell / columns][1 + cell % columns] = 1;
        hide(ball, balls - 1, cell + 1);
        ball[1 + cell / columns][1 + cell % columns] = 0;
    }
    if (balls) return;
    EACH(port, ports) class[classes].exit[port] = trace(ball, port);
    int *number = find(&class[classes].exit);
    if (!*number) *number = ++classes;
    weight[*number - 1]++;
}

/* Renumbering the ports is a symmetry if it carries every class to one of the same weight. */
static void try_symmetry(int shift, int way) {
    int *to = port_image[symmetries];
    EACH(port, ports) to[port] = (shift + way * port + ports) % ports;
    to[ABSORBED] = ABSORBED;
    EACH(c, classes) {
        Bytes moved = {0};
        EACH(port, ports) moved[to[port]] = to[class[c].exit[port]];
        int other = image[symmetries][c] = *find(&moved) - 1;
        if (other < 0 || weight[other] != weight[c]) return;
    }
    symmetries++;
}

/* Each lane of a key holds the number drawn for the class's image under one symmetry. So a
 * symmetry only reorders the lanes of a group's summed keys, and its images share its name. */
static void draw_keys(uint32_t *drawn) {
    FILE *random = fopen("/dev/urandom", "rb");
    EACH(lane, LANES) {
        if (lane % symmetries == 0 && !(random && fread(drawn, sizeof *drawn * classes, 1, random)))
            perror("/dev/urandom"), exit(1);
        EACH(c, classes) class[c].key[lane] = drawn[image[lane % symmetries][c]];
    }
}

static void name(Group *group, const Key *sum) {
    uint64_t place = 0, name = 0;
    EACH(lane, LANES) place += mix((*sum)[lane]), name += mix(~(uint64_t)(*sum)[lane]);
    group->place = (place >> 32) * buckets >> 32, group->name = name | 1;
    __builtin_prefetch((void *)memory[group->place]);
}

/* An entry is a value and a seal, name ^ value. One that two threads have torn matches no name. */
static void recall(Group *group) {
    EACH(i, 4) {
        uint64_t value = memory[group->place][i][0], seal = memory[group->place][i][1];
        if ((seal ^ value) != group->name) continue;
        group->bound = MAX(group->bound, (int)(value >> 32));
        group->hint = (Hint){(uint32_t)value >> 1, value & 1};
    }
}

static void raise_to(Group *group, int bound) {
    group->bound = MAX(group->bound, bound);
    if (!group->name) return;
    volatile uint64_t(*bucket)[2] = memory[group->place], *entry = bucket[0];
    EACH(i, 4) if (bucket[i][0] < entry[0]) entry = bucket[i];
    EACH(i, 4) if ((bucket[i][0] ^ bucket[i][1]) == group->name) entry = bucket[i];
    uint32_t hint = (uint32_t)group->hint.guess << 1 | group->hint.capped;
    uint64_t value = (uint64_t)group->bound << 32 | hint;
    entry[0] = value, entry[1] = value ^ group->name;
}

/* Slot s holds, for all ports at once, the s-th outcome in the group and how many give it. */
static void tally(const Group *group, Look *look) {
    Bytes zero = {0}, next = zero, none = zero + 64; /* The outcome to count is next - 1. */
    for (look->slots = -1; memcmp(&next, &none, PORTS); look->slots++) { /* Turn -1 counts none. */
        int slot = MAX(look->slots, 0), size[PORTS] = {0};
        Bytes step = ~zero;
        for (int from = 0; from < group->size; from += 255) {
            Bytes count = zero, least; /* A comparison gives -1 where it holds. */
            Class **some = group->members + from;
            int n = MIN(255, group->size - from);
            UNROLLED EACH(i, n) {
                Bytes above = some[i]->exit - next;
                EACH(p, PORTS) least[p] = MIN(step[p], above[p]);
                count -= (Bytes)(above == 255), step = least;
            }
            EACH(p, PORTS) size[p] += count[p];
        }
        memcpy(look->size[slot], size, sizeof size), look->outcome[slot] = next - 1;
        Bytes more = (Bytes)(step <= ABSORBED); /* Steps to lower outcomes have wrapped round. */
        next = ((next + step + 1) & more) | (none & ~more);
    }
}

/* The counting bound. However k rays are chosen, they cut the group, or any subgroup, into at most
 * reach[k] pieces. Of n > reach[k] classes, at least n - reach[k] + 1 then need another ray. */
static void count(const Group *group, Look *look) {
    int n = group->size; /* A port that splits nothing is never worth a ray. */
    EACH(p, PORTS) look->bound[p] = look->size[0][p] == n ? NEVER : worst ? 1 : group->boards;
    for (int k = 0, reach = look->reach[0] = 1; reach < n; look->reach[++k] = reach) {
        int pieces[PORTS] = {0}, crowded[PORTS] = {0};
        EACH(s, look->slots) EACH(p, PORTS)
            pieces[p] += MIN(look->size[s][p], reach), crowded[p] += look->size[s][p] > reach;
        EACH(p, PORTS) look->bound[p] += worst ? crowded[p] > 0 : n - pieces[p] + crowded[p];
        EACH(p, PORTS) reach = MAX(reach, pieces[p]);
    }
}

/* Lists the parts that need another ray, with what counting and the memory say of each. */
static int split(const Group *group, const Look *look, int port, Group *parts) {
    int twins[PORTS + 1] = {0}, count = 0, size = group->size;
    Class **member = group->members;
    Key sum[PORTS + 1] = {{0}};
    if (!worst) UNROLLED EACH(i, size) sum[member[i]->exit[port]] += member[i]->key;
    if (!worst && group->boards > size) UNROLLED for (Class **c = member; c < member + size; c++)
        if (weight[*c - class] > 1) twins[(*c)->exit[port]] += weight[*c - class] - 1;
    EACH(s, look->slots) if (look->size[s][port] > 1) {
        int n = look->size[s][port], outcome = look->outcome[s][port], boards = n + twins[outcome];
        int bound = worst ? 1 : boards;
        for (int k = 1; look->reach[k] < n; k++) bound += worst ? 1 : n - look->reach[k] + 1;
        parts[count++] = (Group){group, port, outcome, group->depth + 1, n, boards, .bound = bound};
        if (!worst && n >= 8) name(&parts[count - 1], &sum[outcome]); /* Less is soon solved. */
    }
    EACH(i, count) if (parts[i].name) recall(&parts[i]);
    return count;
}

static void gather(Group *part, Class **room) {
    int port = part->port, outcome = part->outcome, size = part->parent->size;
    Class **from = part->parent->members, *member;
    part->members = room;
    UNROLLED EACH(i, size) *room = member = from[i], room += member->exit[port] == outcome;
    if (part->name || part->size < 8) return;
    Key sum = {0}; /* A worst case asks about few parts, so they are named only here. */
    UNROLLED EACH(i, part->size) sum += part->members[i]->key;
    name(part, &sum), recall(part);
}

/* A tree that starts with this port costs that ray, and then what its parts cost. Any other tree,
 * cut down to a part, is a tree for that part, so the parts' cost also bounds the whole group. */
static void raise_port(Group *group, Look *look, int port, int want, Class **room) {
    Group parts[PORTS + 1];
    int count = split(group, look, port, parts), ray = worst ? 1 : group->boards, cost = 0;
    question_parts(parts, count, want - ray, room);
    EACH(i, count) cost = worst ? MAX(cost, parts[i].bound) : cost + parts[i].bound;
    look->bound[port] = MAX(look->bound[port], ray + cost);
    group->bound = MAX(group->bound, cost);
}

/* Every tree starts with some port, so it costs at least the least of the ports' bounds. */
static void raise_group(Group *group, int want, Class **room) {
    Look look;
    int least = NEVER;
    if (group->parent) gather(group, room);
    if (!worth_asking(group, want)) return;
    tally(group, &look), count(group, &look);
    question_ports(group, &look, want, room + group->size);
    EACH(p, PORTS) least = MIN(least, look.bound[p]);
    raise_to(group, least);
}

/* A bound on some of a group's classes holds for the group, whichever are chosen. */
static void raise_by_subgroup(Group *group, const int *mark, int from, int want, Class **room) {
    Group some = {.members = room, .depth = group->depth};
    gather(group, room);
    EACH(i, group->size) if (mark[room[i] - class] >= from) room[some.size++] = room[i];
    some.boards = some.size;
    if (some.size > 1 && worth_asking(group, want)) raise_group(&some, want, room);
    raise_to(group, some.bound);
}

/* ---- Part 2: which questions to ask. The numbers come from trials, and prove nothing. ---- */

static int threads, helping, *hardness, *ranking;
static _Atomic time_t started, reported;

static float rough_log2(float x) {
    union { float real; int bits; } as = {x};
    float rest = (as.bits & 0x7FFFFF) * 0x1p-23f;
    return as.bits * 0x1p-23f - 127 + 0.344f * rest * (1 - rest);
}

static int take_best(int *rating) {
    int best = NEVER;
    EACH(p, PORTS) best = MIN(best, rating[p]);
    return best == NEVER ? -1 : (rating[best % PORTS] = NEVER, best % PORTS);
}

/* A lower rating is more promising, and ends with its port. Returns a guess at the least total. */
static int rate_ports(const Group *group, const Look *look, int *rating) {
    float cost[PORTS] = {0}, n = group->size;
    int left[PORTS], top[5];
    EACH(s, look->slots) EACH(p, PORTS) {
        float size = look->size[s][p] * (look->size[s][p] > 1);
        cost[p] += size * (worst ? size * (16 / n) : rough_log2(size) + 1.94f);
    }
    EACH(p, PORTS) left[p] = rating[p] = (int)(cost[p] * (1024 / n)) * PORTS + p;
    EACH(i, 5) top[i] = take_best(left);
    float bits = 0.635f * cost[top[0]] + 1.365f * cost[top[4]] - n * rough_log2(n);
    return group->boards + 0.15f * n + 0.36f * bits;
}

/* Threads share out a large group's ports, on copies of it. They report through the memory. */
static struct Shared { Group group; Look look; int order[PORTS]; _Atomic int taken, want; } shared;
static void *help(void *unused) {
    Group group = shared.group;
    Look look = shared.look;
    Class **room = zeros(sizeof *room * (PORTS + 2) * group.size);
    for (int k, port, want; (k = shared.taken++) < PORTS && (port = shared.order[k]) >= 0;) {
        if (MAX(look.bound[port], group.bound) >= (want = shared.want)) continue;
        raise_port(&group, &look, port, want, room);
        if (look.bound[port] < shared.want) shared.want = worst ? 0 : look.bound[port];
    }
    return munmap(room, sizeof *room * (PORTS + 2) * group.size), unused;
}

static void share_ports(const Group *group, const Look *look, const int *rating, int want) {
    pthread_t helper[PORTS];
    int left[PORTS], helpers = 0;
    memcpy(left, rating, sizeof left);
    shared = (struct Shared){*group, *look, {0}, 0, want}, helping = 1;
    EACH(k, PORTS) shared.order[k] = take_best(left);
    EACH(i, MIN(threads, PORTS)) helpers += !pthread_create(&helper[helpers], NULL, help, NULL);
    EACH(i, helpers) pthread_join(helper[i], NULL);
    helping = 0;
}

static void question_ports(Group *group, Look *look, int want, Class **room) {
    int rating[PORTS], guess = rate_ports(group, look, rating), tried = 0, least = NEVER;
    EACH(p, PORTS) rating[p] = look->bound[p] < want ? rating[p] : NEVER;
    for (int port; group->bound < want && (port = take_best(rating)) >= 0;) {
        if (look->bound[port] < want) raise_port(group, look, port, want, room);
        if (look->bound[port] < want) { /* Some tree costs less, so no more can be shown. */
            group->hint = (Hint){worst ? want - 1 : look->bound[port], 1};
            want = worst ? 0 : look->bound[port];
        }
        if (!tried++ && group->size > 2000 && threads > 1 && !helping && group->bound < want)
            share_ports(group, look, rating, want);
    }
    EACH(p, PORTS) least = MIN(least, MAX(look->bound[p], group->bound));
    if (!group->hint.capped) group->hint.guess = MAX(guess, least + group->size / 32) + 1;
}

static int worth_asking(const Group *group, int want) {
    int most = group->hint.capped ? group->hint.guess : NEVER;
    return group->bound < MIN(want, most) && (!worst || want <= most);
}

static int gap(const Group *part) { return part->size == 2 ? 0 : part->hint.guess - part->bound; }
static int hope(const Group *part) { /* The larger the part, the more its last rays cost to show. */
    float bits = MAX(rough_log2(part->size) - 7, 0);
    return gap(part) - (int)(0.015f * bits * bits * part->size);
}

/* Asks a part for so much more than its bound, and returns what it gave. */
static int ask(Group *part, int more, Class **room) {
    int before = part->bound, want = before + more;
    if (part->size == 2 || !worth_asking(part, want)) return 0;
    for (int n = 1000; hardness && part->depth == 2 && n < classes / 4; n *= 2)
        if (worth_asking(part, want)) raise_by_subgroup(part, hardness, ranking[n], want, room);
    raise_group(part, want, room);
    if (part->depth <= 2 && time(NULL) >= reported + 10)
        fprintf(stderr, "  %ld s: %d classes, left by ray number %d, need at least %d\n",
                (long)((reported = time(NULL)) - started), part->size, part->depth, part->bound);
    return part->bound - before;
}

/* For a worst case, one part is enough. For a total, look at each new part; then ask each for what
 * we hope of it, less its share of what can be spared, since a bound a little short of the truth is
 * far cheaper; and last ask each for all that is missing. */
static void question_parts(Group *parts, int count, int want, Class **room) {
    Group *rising[PORTS + 1], *part;
    int missing = want, hoped = 0, sharing = 0;
    EACH(i, count) if (worst ? parts[i].bound >= want : (missing -= parts[i].bound) <= 0) return;
    EACH(i, count) {
        int rank = 0;
        EACH(j, count) rank += parts[j].size * 64 + j < parts[i].size * 64 + i;
        rising[rank] = &parts[i];
    }
    for (int i = count - 1; i >= 0 && missing > 0 && (part = rising[i]); i--) {
        if (worst && part->size > want) ask(part, want - part->bound, room);
        if (worst && part->bound >= want) return;
        if (!worst && !part->hint.guess) missing -= ask(part, part->size > 4 ? 1 : missing, room);
    }
    if (worst) return;
    EACH(i, count) if (gap(&parts[i]) > 0) hoped += hope(&parts[i]), sharing += parts[i].size;
    EACH(i, count) if (missing > 0 && gap(part = rising[i]) > 0) {
        int spare = hoped - missing, more = hope(part) - (float)spare * part->size / sharing;
        hoped -= hope(part), sharing -= part->size;
        if (hope(part) > spare || more > part->size / 20)
            missing -= ask(part, sharing ? MIN(more, missing) : missing, room);
    }
    EACH(i, count) missing -= ask(rising[i], missing, room);
}

/* In a large box, a few hard classes usually decide the worst case. A class is hard if many others
 * answer like it at some ports drawn at random. */
static int falling(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void rank_classes(size_t bytes) {
    int *crowd = zeros(3 * bytes), *home = zeros(bytes);
    hardness = zeros(bytes), ranking = zeros(bytes);
    EACH(draw, 32 / symmetries) {
        uint64_t factor[PORTS] = {0}, answers = 0;
        for (int n = 0, p; n < 3 * ports / 8; n += !factor[p], factor[p] = mix(rand()))
            p = rand() % ports;
        memset(crowd, 0, 3 * bytes);
        for (int c = 0; c < classes; crowd[home[c++] = mix(answers) % class_slots]++, answers = 0)
            EACH(p, PORTS) answers += factor[p] * class[c].exit[p];
        EACH(c, classes) ranking[c] += 16 * log2(crowd[home[c]]);
    }
    EACH(s, symmetries) EACH(c, classes) hardness[c] += ranking[image[s][c]];
    qsort(memcpy(ranking, hardness, bytes), classes, sizeof(int), falling);
}

/* ---- Part 3: the verdict. ---- */

static void usage(void) {
    fputs("usage: bound [-j JOBS] [-m MEGABYTES] RULES ROWS COLUMNS BALLS GOAL FIGURE [PORT...]\n"
          "RULES is left-turn or classic. A box has at most 8 by 8 cells and 16 million boards.\n"
          "GOAL is mean, with a total over all boards, or worst, with a number of rays.\n"
          "With PORTs, only the strategies that start at those ports are checked.\n", stderr);
    exit(2);
}

static int number(char *text, int least, int most) {
    long value = *text ? strtol(text, &text, 10) : -1;
    if (*text || value < least || value > most) usage();
    return value;
}

int main(int argc, char **argv) {
    double boards = 1, megabytes = 0, ram = 1e-6 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    threads = sysconf(_SC_NPROCESSORS_ONLN), started = reported = time(NULL);
    for (int option; (option = getopt(argc, argv, "j:m:")) != -1;)
        if (option == 'j') threads = number(optarg, 1, 4096);
        else megabytes = number(option == 'm' ? optarg : "", 1, 250000);
    if (argv += optind, (argc -= optind) < 6) usage();
    if (!(classic = !strcmp(argv[0], "classic")) && strcmp(argv[0], "left-turn")) usage();
    if (!(worst = !strcmp(argv[4], "worst")) && strcmp(argv[4], "mean")) usage();
    rows = number(argv[1], 1, 8), columns = number(argv[2], 1, 8), ports = 2 * (rows + columns);
    int balls = number(argv[3], 0, rows * columns), figure = number(argv[5], 0, NEVER - 1);
    int asked[PORTS] = {0}, done[PORTS] = {0}, rating[PORTS];
    for (int i = 6; i < argc; i++) asked[number(argv[i], 1, ports) - 1] = 1;
    EACH(i, balls) boards = boards * (rows * columns - i) / (i + 1);
    if (boards > MOST_BOARDS) usage();

    size_t most = boards + 2, bytes = sizeof(int) * most;
    buckets = (megabytes ? megabytes : MIN(1 + boards / 100, ram / 4)) * 1e6 / sizeof *memory;
    memory = zeros(buckets * sizeof *memory), class = zeros(sizeof *class * most);
    weight = zeros(bytes), class_at = zeros(3 * bytes), class_slots = 3 * most;
    hide((char[10][10]){{0}}, balls, 0);
    EACH(lane, LANES) image[lane] = zeros(bytes);
    EACH(i, 2 * ports) if (symmetries < LANES) try_symmetry(i % ports, i < ports ? 1 : -1);
    draw_keys(zeros(bytes));
    if (worst && classes > 20000) rank_classes(bytes);
    Group all = {.members = zeros(2 * bytes), .size = classes};
    EACH(c, classes) all.members[c] = &class[c], all.boards += weight[c];
    printf("%d boards, %d classes, %d symmetries\n", all.boards, classes, symmetries);

    Look look;
    Class **room = zeros(sizeof *room * (PORTS + 2) * most);
    int failed = classes == 1 && figure > 0;
    tally(&all, &look), count(&all, &look), rate_ports(&all, &look, rating);
    EACH(p, PORTS) asked[p] = (asked[p] || argc == 6) && look.bound[p] < NEVER;
    for (int port; fflush(stdout), !failed && (port = take_best(rating)) >= 0;) {
        if (!asked[port] || done[port]) continue;
        raise_port(&all, &look, port, figure, room);
        failed = look.bound[port] < figure;
        printf("first ray");
        EACH(s, symmetries)
            if (!done[port_image[s][port]]++) printf(" %d", port_image[s][port] + 1);
        printf(": at least %d (%ld s)\n", look.bound[port], (long)(time(NULL) - started));
    }
    EACH(p, PORTS) failed |= asked[p] && !done[p];
    printf("%s: no strategy%s has a %s below %d\n", failed ? "NOT shown" : "shown",
           argc > 6 ? " that starts there" : "", worst ? "worst case" : "total", figure);
    return failed;
}
