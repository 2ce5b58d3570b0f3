/* Shows that no strategy beats a given total or worst case. docs/proofs.md has the argument.
 *
 *     cc -O3 -march=native -pthread -o bound checker/bound.c -lm
 *     ./bound left-turn 8 8 4 mean 4457873
 *
 * Parts 1 and 3 must be trusted. Part 2 only chooses questions: it writes nothing but hints, so a
 * mistake there can cost time or a refusal, and never a false bound. */
#define _DEFAULT_SOURCE
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define EACH(i, n) for (int i = 0; i < (n); i++)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { PORTS = 32, ABSORBED = 32, LANES = 8, MOST_BOARDS = 16000000, NEVER = 1 << 30 };

/* ---- Part 1: true lower bounds. Ports count from 0 here. ---- */

/* A class is a board with its twins. A group is a set of classes, and a ray splits it in parts. */
typedef uint8_t Bytes __attribute__((vector_size(PORTS))); /* one for each port */
typedef struct { Bytes exit; uint32_t key[LANES]; } Class;
typedef struct { int guess, capped; } Hint; /* capped: asking for more than `guess` is in vain */
typedef struct { int *members, size, boards, depth, bound; uint64_t place, name; Hint hint; } Group;
typedef struct { /* the parts that each port makes, and a bound for the trees that start with it */
    int slots, size[PORTS + 1][PORTS], bound[PORTS], reach[2 * PORTS];
    Bytes outcome[PORTS + 1];
} Look;
static int classic, worst, rows, columns, ports, classes, symmetries, *weight, *image[LANES];
static int *class_at, port_image[LANES][PORTS + 1], remembered_from = 8;
static uint64_t buckets, class_slots;
static _Atomic uint64_t (*memory)[4][2];
static Class *class;
static void question_ports(Group *group, Look *look, int want, int *room);
static void question_parts(Group *parts, int count, int want, int *room);

static void *zeros(size_t bytes) {
    void *at = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (at == MAP_FAILED) fputs("bound: out of memory\n", stderr), exit(1);
#ifdef MADV_HUGEPAGE
    madvise(at, bytes, MADV_HUGEPAGE);
#endif
    return at;
}

/* Cells count from 1 inside an empty rim. The ray is at (r, c), heading (dr, dc). */
static int trace(char ball[10][10], int port) {
    int r, c, dr = 0, dc = 0;
    if (port < rows) r = port + 1, c = 1, dc = 1;
    else if (port < rows + columns) r = rows, c = port - rows + 1, dr = -1;
    else if (port < 2 * rows + columns) r = 2 * rows + columns - port, c = columns, dc = -1;
    else r = 1, c = ports - port, dr = 1;
    if (ball[r][c]) return ABSORBED;
    if (ball[r - dc][c + dr] || ball[r + dc][c - dr]) return port;
    for (; r >= 1 && r <= rows && c >= 1 && c <= columns; r += dr, c += dc) {
        int ahead = ball[r + dr][c + dc], was = dr;
        int left = ball[r + dr - dc][c + dc + dr], right = ball[r + dr + dc][c + dc - dr];
        int behind = ball[r - dr - dc][c - dc + dr] || ball[r - dr + dc][c - dc - dr];
        if (classic ? ahead : ball[r][c]) return ABSORBED;
        if (left && right && !ahead) return port;
        if (classic ? right : left || right || behind) dr = -dc, dc = was;
        else if (left) dr = dc, dc = -was;
    }
    if (c < 1) return r - 1;
    return r > rows ? rows + c - 1 : c > columns ? 2 * rows + columns - r : ports - c;
}

static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 31) * 0x9E3779B97F4A7C15;
    x = (x ^ x >> 29) * 0xD6E8FEB86659FD93;
    return x ^ x >> 32;
}

/* Where the number of the class with these exits is kept, plus one; it holds 0 if there is none. */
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
    int *to = port_image[symmetries], c = 0;
    EACH(port, ports) to[port] = (shift + way * port + ports) % ports;
    for (to[ABSORBED] = ABSORBED; c < classes; c++) {
        Bytes moved = {0};
        EACH(port, ports) moved[to[port]] = to[class[c].exit[port]];
        int other = image[symmetries][c] = *find(&moved) - 1;
        if (other < 0 || weight[other] != weight[c]) return;
    }
    symmetries++;
}

/* Each lane holds a random number for the class's image under one symmetry. */
static void draw_keys(void) {
    uint32_t *drawn = zeros(sizeof *drawn * classes);
    FILE *random = fopen("/dev/urandom", "rb");
    EACH(lane, LANES) {
        if (lane % symmetries == 0 && (!random || !fread(drawn, sizeof *drawn * classes, 1, random)))
            fputs("bound: cannot read /dev/urandom\n", stderr), exit(1);
        EACH(c, classes) class[c].key[lane] = drawn[image[lane % symmetries][c]];
    }
}

/* A symmetry only reorders the sums of a group's keys, so the group's images share its name. */
static void name(Group *group) {
    uint32_t sum[LANES] = {0};
    uint64_t place = 0, name = 0;
    EACH(i, group->size) EACH(lane, LANES) sum[lane] += class[group->members[i]].key[lane];
    EACH(lane, LANES) place += mix(sum[lane]), name += mix(~(uint64_t)sum[lane]);
    group->place = (place >> 32) * buckets >> 32, group->name = name | 1;
    __builtin_prefetch(memory[group->place]);
}

/* An entry is a value and a seal, name ^ value: one that two threads have torn matches no name. */
static void recall(Group *group) {
    EACH(i, 4) {
        uint64_t value = memory[group->place][i][0], seal = memory[group->place][i][1];
        if ((seal ^ value) != group->name) continue;
        group->bound = MAX(group->bound, (int)(value >> 32));
        group->hint = (Hint){(uint32_t)value >> 1, value & 1};
    }
}

static void remember(const Group *group) {
    _Atomic uint64_t(*bucket)[2] = memory[group->place], *entry = bucket[0];
    EACH(i, 4) if (bucket[i][0] < entry[0]) entry = bucket[i];
    EACH(i, 4) if ((bucket[i][0] ^ bucket[i][1]) == group->name) entry = bucket[i];
    uint32_t hint = group->hint.guess << 1 | group->hint.capped;
    uint64_t value = (uint64_t)group->bound << 32 | hint;
    atomic_store_explicit(&entry[0], value, memory_order_relaxed);
    atomic_store_explicit(&entry[1], value ^ group->name, memory_order_relaxed);
}

/* Slot s holds, for every port at once, its s-th outcome in the group and how many give it. */
static void tally(const Group *group, Look *look) {
    Bytes zero = {0}, sought = ~zero, none = zero + 64; /* The first turn only finds the least. */
    for (look->slots = -1; memcmp(&sought, &none, PORTS); look->slots++) {
        int slot = MAX(look->slots, 0), size[PORTS] = {0};
        Bytes step = ~zero;
        for (int from = 0; from < group->size; from += 255) {
            Bytes count = zero;
            for (int i = from, end = MIN(group->size, from + 255); i < end; i++) {
                Bytes exit = class[group->members[i]].exit, above = exit + ~sought, least;
                EACH(p, PORTS) least[p] = MIN(step[p], above[p]);
                count -= (Bytes)(exit == sought), step = least;
            }
            EACH(p, PORTS) size[p] += count[p];
        }
        memcpy(look->size[slot], size, sizeof size), look->outcome[slot] = sought;
        Bytes more = (Bytes)(step <= ABSORBED); /* Steps to lower outcomes have wrapped round. */
        sought = ((sought + step + 1) & more) | (none & ~more);
    }
}

/* The counting bound. However k rays are chosen, they cut the group, or any subgroup, in at most
 * reach[k] pieces. If n > reach[k] classes are there, at least n - reach[k] + 1 need another ray. */
static void count(const Group *group, Look *look) {
    int n = group->size;
    EACH(p, PORTS) look->bound[p] = look->size[0][p] == n ? NEVER : worst ? 1 : group->boards;
    look->reach[0] = 1;
    for (int k = 0, reach = 1; reach < n; look->reach[++k] = reach) {
        int pieces[PORTS] = {0}, crowded[PORTS] = {0};
        EACH(s, look->slots) EACH(p, PORTS)
            pieces[p] += MIN(look->size[s][p], reach), crowded[p] += look->size[s][p] > reach;
        EACH(p, PORTS) look->bound[p] += worst ? crowded[p] > 0 : n - pieces[p] + crowded[p];
        EACH(p, PORTS) reach = MAX(reach, pieces[p]);
    }
}

/* Lists the parts that need another ray, with what counting and the memory say of each. */
static int split(const Group *group, const Look *look, int port, Group *parts, int *room) {
    int *next[PORTS + 1], count = 0;
    for (int s = 0, size; s < look->slots && (size = look->size[s][port]); s++, room += size) {
        next[look->outcome[s][port]] = room;
        parts[count] = (Group){room, size, size, group->depth + 1, 0, 0, 0, {0, 0}};
        count += size > 1;
    }
    EACH(i, group->size) *next[class[group->members[i]].exit[port]]++ = group->members[i];
    for (Group *part = parts; part < parts + count; part++) {
        if (group->boards > group->size)
            EACH(i, part->size) part->boards += weight[part->members[i]] - 1;
        part->bound = worst ? 1 : part->boards;
        for (int k = 1; look->reach[k] < part->size; k++)
            part->bound += worst ? 1 : part->size - look->reach[k] + 1;
        if (part->size >= remembered_from) name(part);
    }
    EACH(i, count) if (parts[i].name) recall(&parts[i]);
    return count;
}

/* A tree that starts with this port costs that ray, and then what its parts cost. Any other tree,
 * cut down to a part, is a tree for that part, so the parts' cost also bounds the whole group. */
static void raise_port(Group *group, Look *look, int port, int want, int *room) {
    Group parts[PORTS + 2];
    int count = split(group, look, port, parts, room), ray = worst ? 1 : group->boards, cost = 0;
    question_parts(parts, count, want - ray, room + group->size);
    EACH(i, count) cost = worst ? MAX(cost, parts[i].bound) : cost + parts[i].bound;
    look->bound[port] = MAX(look->bound[port], ray + cost);
    group->bound = MAX(group->bound, cost);
}

/* Every tree starts with some port, so it costs at least the least of the ports' bounds. */
static void raise_group(Group *group, int want, int *room) {
    Look look;
    int least = NEVER;
    tally(group, &look), count(group, &look);
    question_ports(group, &look, want, room);
    EACH(p, PORTS) least = MIN(least, look.bound[p]);
    group->bound = MAX(group->bound, least);
    if (group->name) remember(group);
}

/* What holds for some of a group's classes holds for all, whichever are chosen. */
static void raise_by_subgroup(Group *group, const int *mark, int from, int want, int *room) {
    Group some = {room, 0, 0, group->depth, 0, 0, 0, {0, 0}};
    for (int *c = group->members; c < group->members + group->size; c++)
        if (mark[*c] >= from) room[some.size++] = *c, some.boards += weight[*c];
    if (some.size > 1) raise_group(&some, want, room + some.size);
    group->bound = MAX(group->bound, some.bound);
    if (group->name) remember(group);
}

/* ---- Part 2: which questions to ask. The numbers were tuned by trial, and prove nothing. ---- */

static int threads, *hardness, *ranking;
static _Thread_local int helping;
static time_t started, reported;

static float rough_log2(float x) {
    union { float real; int bits; } as = {x};
    float whole = as.bits * 0x1p-23f - 127, rest = (as.bits & 0x7FFFFF) * 0x1p-23f;
    return whole + 0.344f * rest * (1 - rest);
}

/* Lower is more promising, and the port is in the low bits. Returns a guess at the least total. */
static int rate_ports(const Group *group, const Look *look, int *rating) {
    float cost[PORTS] = {0}, scale = 0.36f * 4096 / group->size;
    EACH(s, look->slots) EACH(p, PORTS) {
        float size = look->size[s][p] * (look->size[s][p] > 1);
        cost[p] += size * (worst ? size * 16 / group->size : rough_log2(size) + 1.94f);
    }
    EACH(p, PORTS) rating[p] = (int)(cost[p] * scale) * PORTS + p;
    int best = NEVER, fifth = 0;
    EACH(turn, 5) {
        unsigned next = NEVER;
        EACH(p, PORTS) next = MIN(next, (unsigned)(rating[p] - fifth - 1));
        fifth += next + 1, best = MIN(best, fifth);
    }
    float rays = (2 * best + 1.365f * (fifth - best)) / (4096 * PORTS);
    return group->boards + group->size * (rays + 0.15f - 0.36f * rough_log2(group->size));
}

static int take_best(int *rating) {
    int best = NEVER;
    EACH(p, PORTS) best = MIN(best, rating[p]);
    return best == NEVER ? -1 : (rating[best % PORTS] = NEVER, best % PORTS);
}

/* Threads share out a large group's ports, each on its own copy. They report through the memory. */
typedef struct { Group *group; Look *look; int order[PORTS]; _Atomic int taken, want; } Shared;
static void *help(void *given) {
    Shared *shared = given;
    Group group = *shared->group;
    Look look = *shared->look;
    size_t bytes = sizeof(int) * (PORTS + 2) * group.size;
    int *room = zeros(bytes), port, k;
    for (helping = 1; (k = shared->taken++) < PORTS && (port = shared->order[k]) >= 0;) {
        int want = shared->want;
        if (look.bound[port] < want && group.bound < want) raise_port(&group, &look, port, want, room);
        if (look.bound[port] < shared->want) shared->want = worst ? 0 : look.bound[port];
    }
    return munmap(room, bytes), NULL;
}

static void share_ports(Group *group, Look *look, const int *rating, int want) {
    Shared shared = {group, look, {0}, 0, want};
    pthread_t helper[PORTS];
    pthread_attr_t roomy;
    int left[PORTS], helpers = 0;
    memcpy(left, rating, sizeof left);
    EACH(k, PORTS) shared.order[k] = take_best(left);
    pthread_attr_init(&roomy), pthread_attr_setstacksize(&roomy, 8 << 20);
    EACH(i, MIN(threads, PORTS)) helpers += !pthread_create(&helper[helpers], &roomy, help, &shared);
    EACH(i, helpers) pthread_join(helper[i], NULL);
}

static void question_ports(Group *group, Look *look, int want, int *room) {
    int rating[PORTS], guess = rate_ports(group, look, rating), tried = 0, least = NEVER;
    EACH(p, PORTS) rating[p] = look->bound[p] < want ? rating[p] : NEVER;
    for (int port; group->bound < want && (port = take_best(rating)) >= 0;) {
        if (look->bound[port] < want) raise_port(group, look, port, want, room);
        if (look->bound[port] < want) { /* A tree costs less, so no more than that can be shown. */
            group->hint = (Hint){worst ? want - 1 : look->bound[port], 1};
            want = worst ? 0 : look->bound[port];
        }
        if (!tried++ && group->size > 2000 && threads > 1 && !helping && group->bound < want)
            share_ports(group, look, rating, want);
    }
    EACH(p, PORTS) least = MIN(least, look->bound[p]);
    least = MAX(least, group->bound);
    if (!group->hint.capped) group->hint.guess = MAX(guess, least + group->size / 32) + 1;
}

static int gap(const Group *part) { return part->size == 2 ? 0 : part->hint.guess - part->bound; }
static float share(const Group *part) { return part->size * (MIN(part->size, 150) + 380.0f); }

/* Asks a part for so much more than its bound, and returns what it gave. */
static int ask(Group *part, int more, int *room) {
    int before = part->bound;
    if (more > 0 && part->size > 2 && !(part->hint.capped && gap(part) < (worst ? more : 1)))
        raise_group(part, before + more, room);
    if (part->depth <= 2 && !helping && time(NULL) >= reported + 10)
        fprintf(stderr, "  %ld s: after %d rays, %d boards need at least %d\n",
                (long)((reported = time(NULL)) - started), part->depth, part->boards, part->bound);
    return part->bound - before;
}

static void question_parts(Group *parts, int count, int want, int *room) {
    Group *by_size[PORTS + 1];
    int missing = want, hoped = 0;
    float shares = 0;
    EACH(i, count) {
        if (worst ? parts[i].bound >= want : (missing -= parts[i].bound) <= 0) return;
    }
    EACH(i, count) {
        int rank = 0;
        EACH(j, count) rank += parts[j].size * 64 + j < parts[i].size * 64 + i;
        by_size[rank] = &parts[i];
    }
    if (worst) { /* One part is enough. In a large box, a few hard classes usually show it. */
        for (int i = count - 1; i >= 0 && by_size[i]->size > want; i--) {
            Group *part = by_size[i];
            for (int n = 1000; hardness && part->depth == 2 && n < classes / 4; n *= 2)
                if (part->bound < want) raise_by_subgroup(part, hardness, ranking[n], want, room);
            if (ask(part, want - part->bound, room), part->bound >= want) return;
        }
        return;
    }
    /* Look at each new part. Then ask each for its guess, less its share of what can be spared,
     * since a bound a little short of the truth is far cheaper. Last, ask for all that is missing. */
    for (int i = count - 1; i >= 0 && missing > 0; i--)
        if (!by_size[i]->hint.guess) missing -= ask(by_size[i], by_size[i]->size > 4 ? 1 : missing, room);
    if (missing <= 0) return;
    EACH(i, count) if (gap(&parts[i]) > 0) hoped += gap(&parts[i]), shares += share(&parts[i]);
    EACH(i, count) {
        Group *part = by_size[i];
        if (gap(part) <= 0) continue;
        int spare = hoped - missing, more = gap(part) - spare * share(part) / shares;
        hoped -= gap(part), shares -= share(part);
        if (gap(part) > spare || more > 0.14f * part->size)
            missing -= ask(part, hoped ? MIN(more, missing) : missing, room);
        if (missing <= 0) return;
    }
    EACH(i, count) missing -= ask(by_size[i], missing, room);
}

/* A class is hard if many others answer like it at a dozen ports drawn at random. */
static int falling(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void rank_classes(void) {
    int *crowd = zeros(sizeof(int) * class_slots), *home = zeros(sizeof(int) * classes);
    hardness = zeros(sizeof(int) * classes), ranking = zeros(sizeof(int) * classes);
    EACH(draw, 32 / symmetries) {
        uint64_t factor[PORTS] = {0};
        for (int n = 0, p; n < 3 * ports / 8; n += !factor[p], factor[p] = mix(rand() + 1))
            p = rand() % ports;
        memset(crowd, 0, sizeof(int) * class_slots);
        EACH(c, classes) {
            uint64_t answers = 0;
            EACH(p, PORTS) answers += factor[p] * class[c].exit[p];
            crowd[home[c] = mix(answers) % class_slots]++;
        }
        EACH(c, classes) ranking[c] += 16 * log2(crowd[home[c]]);
    }
    EACH(s, symmetries) EACH(c, classes) hardness[c] += ranking[image[s][c]];
    qsort(memcpy(ranking, hardness, sizeof(int) * classes), classes, sizeof(int), falling);
}

/* ---- Part 3: the verdict. ---- */

static void usage(void) {
    fputs("usage: bound [-j THREADS] [-m MEGABYTES] RULES ROWS COLUMNS BALLS OBJECTIVE FIGURE [PORT...]\n"
          "RULES is left-turn or classic. The box has at most 8 by 8 cells and 16 million boards.\n"
          "OBJECTIVE is mean, with a total over all boards, or worst, with a number of rays.\n"
          "With PORTs, only the strategies that start at those ports are checked.\n", stderr);
    exit(2);
}

static int number(const char *text, int least, int most) {
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most) usage();
    return value;
}

static int is_second(const char *text, const char *first, const char *second) {
    if (strcmp(text, first) && strcmp(text, second)) usage();
    return !strcmp(text, second);
}

int main(int argc, char **argv) {
    double boards = 1, megabytes = 0, ram = 1e-6 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    threads = sysconf(_SC_NPROCESSORS_ONLN), started = reported = time(NULL);
    for (int option; (option = getopt(argc, argv, "j:m:")) != -1;)
        if (option == 'j') threads = number(optarg, 1, 4096);
        else megabytes = number(option == 'm' ? optarg : "", 1, 250000);
    if (argv += optind, (argc -= optind) < 6) usage();
    classic = is_second(argv[0], "left-turn", "classic"), worst = is_second(argv[4], "mean", "worst");
    rows = number(argv[1], 1, 8), columns = number(argv[2], 1, 8), ports = 2 * (rows + columns);
    int balls = number(argv[3], 0, rows * columns), figure = number(argv[5], 0, NEVER - 1);
    int asked[PORTS] = {0}, shown[PORTS] = {0}, rating[PORTS];
    for (int i = 6; i < argc; i++) asked[number(argv[i], 1, ports) - 1] = 1;
    EACH(i, balls) boards = boards * (rows * columns - i) / (i + 1);
    if (boards > MOST_BOARDS) usage();

    size_t bytes = sizeof(int) * (size_t)(boards + 1);
    buckets = (megabytes ? megabytes : MIN(1 + boards / 150, ram / 4)) * 1e6 / sizeof *memory;
    memory = zeros(buckets * sizeof *memory), class = zeros(sizeof *class * (size_t)(boards + 1));
    weight = zeros(bytes), class_at = zeros(3 * bytes), class_slots = 3 * (boards + 1);
    hide((char[10][10]){{0}}, balls, 0);
    EACH(lane, LANES) image[lane] = zeros(bytes);
    EACH(i, 2 * ports) if (symmetries < LANES) try_symmetry(i % ports, i < ports ? 1 : -1);
    draw_keys();
    if (worst && classes > 1000000) rank_classes();
    Group all = {zeros(bytes), classes, 0, 0, 0, 0, 0, {0, 0}};
    EACH(c, classes) all.members[c] = c, all.boards += weight[c];
    printf("%d boards, %d classes, %d symmetries\n", all.boards, classes, symmetries);

    Look look;
    int *room = zeros((PORTS + 2) * bytes), failed = classes == 1 && figure > 0;
    tally(&all, &look), count(&all, &look), rate_ports(&all, &look, rating);
    for (int port; !failed && (port = take_best(rating)) >= 0; fflush(stdout)) {
        if (look.bound[port] >= NEVER || shown[port] || (argc > 6 && !asked[port])) continue;
        raise_port(&all, &look, port, figure, room);
        failed = look.bound[port] < figure;
        printf("first ray");
        EACH(s, symmetries) if (!shown[port_image[s][port]]++) printf(" %d", port_image[s][port] + 1);
        printf(": at least %d (%ld s)\n", look.bound[port], (long)(time(NULL) - started));
    }
    EACH(p, ports) failed |= look.bound[p] < NEVER && !shown[p] && (argc == 6 || asked[p]);
    printf("%s: no strategy%s has a %s below %d\n", failed ? "NOT shown" : "shown",
           argc > 6 ? " that starts at the given ports" : "", worst ? "worst case" : "total", figure);
    return failed;
}
