/* Periods, latencies, holds and energy in manycl report and manycl plan, against hand calculation.
 *
 * A work-item takes 1 us. Every 100 us, `control` takes 10. Every 500 us, `first` takes 20 and then
 * `second` has six work-groups of 200. That is 2540 us of work in the 1 ms that the run lasts. */
#include "tests/tools/shell.h"

static const char profile[] = "version = 1\nname = items\n[pe]\ncount = 4\nclock = 1 GHz\n"
                              "work_item = 1000\nbusy_power = 10 mW\nidle_power = 1 mW\n";

#define PERIODS "run.json --profile items.profile --period control=100us --period first=500us "
#define TIMES PERIODS "--latency control=50us --latency first..second=500us "
#define REPORT "manycl report " TIMES
#define PLAN "manycl plan " TIMES
#define VARY PLAN "--pes 16 --vary pe.clock=250MHz,500MHz,1GHz,2GHz --vary local_memory=2KB,1KB "

/* These keep the exit status, and leave one space between words, or none in JSON. */
#define SQUEEZED ">out; status=$?; tr -s ' ' <out; exit $status"
#define AS_JSON "--json >out; status=$?; tr -d ' \\n\"' <out; exit $status"

enum { MOST_PARTS = 6 };

static const struct {
    const char *command;
    int status;
    const char *parts[MOST_PARTS]; /* of its output, in order */
} cases[] = {
    /* `second` has all 4 PEs from 20 to 220, and two until 420. So `control` takes 10, 130, 40, 10
     * and 10. The energy is 2540 us x 10 mW + 1460 us x 1 mW. */
    {REPORT SQUEEZED,
     1,
     {"Energy: 26.86 uJ in 1 ms, which is 26.86 mW on average, and 40 mW at its peak",
      "control=50us 10 130 us 40 us 130 us 2\n", "first..second=500us 2 420 us 420 us 420 us 0\n",
      "control=50us is missed: the first that misses takes 130 us",
      "of which 120 us is spent waiting for PEs.",
      "second 24 uJ 24 mW 40 mW\nidle, transfers 1.46 uJ 1.46 mW\n"}},
    {REPORT AS_JSON,
     1,
     {"last:control,limit_seconds:5e-5,count:10,misses:2,worst_latency_seconds:0.00013,"
      "mean_latency_seconds:4e-5,p99_latency_seconds:0.00013,is_met:false,why:",
      "energy_joules:2.686e-5,mean_watts:0.02686,peak_watts:0.04"}},
    {REPORT "--reserve control=1", 1, {"takes 130 us"}},
    {REPORT "--hold control=1 " SQUEEZED,
     0,
     {"control=50us 10 10 us 10 us 10 us 0\n", "first..second=500us 2 420 us"}},
    {REPORT "--hold control=2", 1, {"takes 620 us, of which 600 us is spent running second"}},
    {"manycl report " PERIODS "--latency control=130us", 0, {""}},
    {"manycl report " PERIODS "--latency control=129.999us", 1, {"is missed"}},
    {"manycl report " PERIODS "--deadline 920us", 0, {"Deadline 920us: met"}},
    {"manycl report " PERIODS "--deadline control=909us", 1, {"Deadline control=909us: missed"}},
    {"manycl report " PERIODS "--pes 1", 0, {"first does not keep up with its period of 500 us"}},

    /* Two rounds of `second` need 3 PEs, and `control` cannot wait for one of those. */
    {PLAN, 0, {"Fewest PEs that meet every latency: 4\n"}},
    {PLAN "--pes 3", 1, {"No plan on up to 3 PEs meets every latency", "is missed"}},
    {PLAN "--latency second=219us --pes 32",
     1,
     {"--latency second=219us is missed: the first that misses takes 220 us, of which 200 us is "
      "spent running second, which is bound by computing and already has a PE for each"}},
    {PLAN "--latency second=219us --latency first=5us --pes 32 " AS_JSON,
     1,
     {"meets_everything:false,why:--latencyfirst=5usismissed"}},
    /* One round, to end at 720, needs 6. */
    {PLAN "--deadline second=720us", 0, {"every latency and deadline: 7\n"}},
    {PLAN "--latency second=18446744s", 0, {"every latency: 4\n"}},
    {PLAN "--power 0.027", 0, {"every latency: 4\n"}},
    {PLAN "--power 26mW", 1, {"--power is exceeded: the mean is 26.86 mW, and the budget 26 mW"}},

    /* At 500 MHz there is time for one round, so it takes 7 PEs and 5080 x 10 + 1920 x 1 nJ. At
     * 2 GHz `control` can wait for a work-group, and three rounds on 2 PEs take 12700 + 730 nJ.
     * At 250 MHz one round is too long. More local memory gains nothing. */
    {VARY SQUEEZED,
     0,
     {"makespan plan\n2GHz 1KB 2 13.43 mW 20 mW 13.43 uJ ", "\n1GHz 1KB 4 26.86 mW 40 mW 26.86 uJ ",
      "\n500MHz 1KB 7 52.72 mW 70 mW 52.72 uJ ",
      "but are beaten: 3\n\nDesigns that fail:\n pe.clock=250MHz local_memory=2KB: on 16 PEs, ",
      "--latency first..second=500us is missed",
      "The rest is for pe.clock=2GHz local_memory=1KB."}},
    {VARY "--power 30mW " AS_JSON,
     0,
     {",designs:[{settings:{pe.clock:2GHz,local_memory:1KB},pes:2,",
      "{settings:{pe.clock:1GHz,local_memory:1KB},pes:4,",
      "peak_watts:0.04}],beaten_designs:[{settings:{pe.clock:2GHz,local_memory:2KB}",
      "peak_watts:0.04}],failed_designs:[{settings:{pe.clock:500MHz,",
      "why:--powerisexceeded:themeanis52.72mW"}},
    {PLAN "--vary pe.clock=2GHz --power 10mW", 1, {"No design meets everything."}},
    /* A longer launch is the cheaper one, and takes no energy here. */
    {PLAN "--vary launch=1us,2us " AS_JSON, 0, {",designs:[{settings:{launch:2us},pes:4,"}},
    {PLAN "--vary work_group_size=128,256", 0, {"work_group_size=128: on 4 PEs, second would not"}},

    {REPORT "--period absent=1ms", 2, {"has no kernel 'absent'; it has control, first, second"}},
    {REPORT "--latency first..absent=1ms", 2, {"has no kernel 'absent'"}},
    {REPORT "--hold absent=1", 2, {"has no kernel 'absent'"}},
    {REPORT "--period 1ms", 2, {"accepts a kernel and a time"}},
    {REPORT "--latency first..=1ms", 2, {"accepts a kernel and a time"}},
    {REPORT "--period first=1ms", 2, {"--period is given twice for first"}},
    {REPORT "--latency first=1ms,second=2ms", 2, {"repeat the option"}},
    {REPORT "--period second=0ms", 2, {"--period has '0ms'", "above 0"}},
    {REPORT "--latency second=1000", 2, {"a time in ps, ns, us, ms or s"}},
    {REPORT "--latency second=99999999999s", 2, {"up to 213 days"}},
    {REPORT "--period second=10000000s", 2, {"--period is so long that"}},
    {REPORT "--latency control..second=1ms",
     2,
     {"no launch of second follows from one of control"}},
    {REPORT "--hold control=4", 2, {"--hold control=4 would leave no PE", "at most 3 of 4"}},
    {REPORT "--hold control=2,second=2", 2, {"at most 3 of 4"}},
    {PLAN "--vary pe.clock", 2, {"such as pe.clock=300MHz,600MHz"}},
    {PLAN "--vary pe.speed=1GHz", 2, {"unknown setting 'speed'"}},
    {PLAN "--vary name=a,b", 2, {"unknown setting 'name'", "section come address_bits"}},
    {PLAN "--vary cpu.clock=1GHz", 2, {"no section or class of PEs 'cpu'"}},
    {PLAN "--vary pe.clock=1GHz,300", 2, {"clock is '300', but accepts a frequency"}},
    {PLAN "--vary pe.count=2,8", 2, {"the plan finds the number of PEs"}},
    {PLAN "--power 0", 2, {"accepts watts"}},
    {"grep -v power items.profile >cold.profile; manycl plan run.json --profile cold.profile "
     "--power 1",
     2,
     {"needs a profile with figures for energy"}},
};

/* With the plan's own lines, on the model and then on the live device. */
static void a_plan_gives_what_it_promises(void) {
#define FIGURES "grep -E '^(Energy|control=|first\\.\\.)' | sort"
    shell(0, PLAN ">plan && <plan " FIGURES " >promised && test $(wc -l <promised) = 3");
    shell(0, "eval \"$(grep ^MANYCL_ plan)\"; " REPORT "--pes 4 --reserve \"$MANYCL_RESERVE\" "
             "--hold \"$MANYCL_HOLD\" >report && <report " FIGURES " | cmp - promised");
    shell(0, "env $(grep ^MANYCL_ plan) manycl record --pes 4 -o planned.json -- "
             "test_tools_periodic_program && mv planned.json run.json && " REPORT "| " FIGURES
             " | cmp - promised");
}

int main(void) {
    write_file("items.profile", profile);
    shell(0, "manycl record -o run.json -- test_tools_periodic_program");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *output = shell(cases[i].status, cases[i].command);
        for (size_t j = 0; j < MOST_PARTS && cases[i].parts[j]; j++) {
            CHECK_CONTAINS(output, cases[i].parts[j]);
            output = strstr(output, cases[i].parts[j]);
        }
    }
    a_plan_gives_what_it_promises();
    return 0;
}
