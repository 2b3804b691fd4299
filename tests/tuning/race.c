/* Races on made-up times. */
#include "compiler/jit/race.h"
#include "common/hash.h"
#include "common/thread.h"
#include "tests/check.h"

enum { ITEMS = 1000, RACES = 200, MOST_PIECES = 10000 };

struct course {
    double challenger_pace; /* the holder's is 1 */
    uint64_t piece_time;
    unsigned dear_factor;   /* of every second piece of work, if not 0 */
    unsigned interrupts[2]; /* by side: which of its pieces takes a second more, from 1 */
};

/* Every time is off by up to 1%, as the seed decides. */
static enum verdict run_race(struct course course, uint64_t seed) {
    struct race race = {0};
    unsigned pieces[2] = {0};
    enum verdict verdict = UNDECIDED;
    for (unsigned i = 0; verdict == UNDECIDED; i++) {
        CHECK(i < MOST_PIECES);
        double noise = 1 + (double)(hash_word(hash_word(seed, i), 1) % 1000) / 100000;
        double time = (double)course.piece_time * noise *
                      (race.running == CHALLENGER ? course.challenger_pace : 1) *
                      (course.dear_factor && (i + seed) % 2 ? course.dear_factor : 1);
        time += ++pieces[race.running] == course.interrupts[race.running] ? 1000 * MILLISECOND : 0;
        verdict = race_record(&race, (struct leg){(uint64_t)time, ITEMS});
    }
    CHECK(pieces[HOLDER] > 1 && pieces[CHALLENGER] > 1);
    return verdict;
}

static unsigned wins(struct course course) {
    unsigned count = 0;
    for (uint64_t seed = 0; seed < RACES; seed++)
        count += run_race(course, seed) == CHALLENGER_WINS;
    return count;
}

static void test_pieces_of(uint64_t time) {
    CHECK_EQUAL(wins((struct course){0.5, .piece_time = time}), RACES);
    CHECK_EQUAL(wins((struct course){0.9, .piece_time = time}), RACES);
    CHECK_EQUAL(wins((struct course){1, .piece_time = time}), 0);
    CHECK_EQUAL(wins((struct course){2, .piece_time = time}), 0);
    for (unsigned piece = 1; piece <= 4; piece++) {
        CHECK_EQUAL(wins((struct course){1, time, .interrupts[HOLDER] = piece}), 0);
        CHECK_EQUAL(wins((struct course){1.2, time, .interrupts[HOLDER] = piece}), 0);
        CHECK_EQUAL(wins((struct course){0.7, time, .interrupts[CHALLENGER] = piece}), RACES);
    }
    /* Who gets the dear launches is then left to chance, which may fool a few races. */
    CHECK(wins((struct course){1.2, time, .dear_factor = 4}) <= RACES / 20);
    CHECK(wins((struct course){0.2, time, .dear_factor = 4}) >= RACES - RACES / 8);
}

/* What counts is the time for each work-item. */
static void test_unequal_pieces(void) {
    static const struct leg work[] = {{MILLISECOND, ITEMS}, {2 * MILLISECOND, 4 * ITEMS}};
    struct race race = {0};
    enum verdict verdict = UNDECIDED;
    for (unsigned i = 0; verdict == UNDECIDED && i < MOST_PIECES; i++)
        verdict = race_record(&race, work[race.running]);
    CHECK_EQUAL(verdict, CHALLENGER_WINS);
}

int main(void) {
    test_pieces_of(20 * MICROSECOND);
    test_pieces_of(5 * MILLISECOND);
    test_unequal_pieces();
    return 0;
}
