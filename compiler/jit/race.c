#include "compiler/jit/race.h"

#include "common/hash.h"
#include "common/thread.h"

#include <math.h>

enum {
    LEG_TIME = 300 * MICROSECOND,
    FEWEST_ROUNDS = 2,
    FEWEST_ROUNDS_TO_WIN = 6,
    MOST_ROUNDS = 24
};

static const double least_gain = 0.02;
/* One interrupted leg must not decide. */
static const double greatest_gain = 0.7;

/* A t-test, which is stricter for a change than against one. */
static enum verdict judge(const struct race *race) {
    if (race->rounds < FEWEST_ROUNDS)
        return UNDECIDED;
    double count = race->rounds, mean = race->sum / count;
    double error = sqrt(fmax(race->sum_of_squares / count - mean * mean, 0) / (count - 1));
    if (race->rounds >= FEWEST_ROUNDS_TO_WIN && mean - 2.5 * error > least_gain)
        return CHALLENGER_WINS;
    return mean + 2 * error < least_gain || race->rounds == MOST_ROUNDS ? HOLDER_STAYS : UNDECIDED;
}

static double pace(struct leg leg) {
    return (double)leg.nanoseconds / (double)leg.items;
}

enum verdict race_record(struct race *race, struct leg work) {
    struct leg *legs = race->legs, *own = &legs[race->running];
    *own = (struct leg){own->nanoseconds + work.nanoseconds, own->items + work.items};
    if (own->nanoseconds < LEG_TIME)
        return UNDECIDED;
    race->running = race->running == HOLDER ? CHALLENGER : HOLDER;
    if (legs[race->running].items == 0)
        return UNDECIDED;
    double gain =
        fmin(fmax(log(pace(legs[HOLDER]) / pace(legs[CHALLENGER])), -greatest_gain), greatest_gain);
    /* Either may go first, or a program that alternates cheap and dear launches would take sides.
     */
    enum side first = hash_word(0, own->nanoseconds) >> 63 ? HOLDER : CHALLENGER;
    *race = (struct race){first, .rounds = race->rounds + 1, race->sum + gain,
                          race->sum_of_squares + gain * gain};
    return judge(race);
}
