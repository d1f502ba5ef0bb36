// The placement policy, and the reading and writing of Slurm's text.
#include "benchmarks/cluster/published.h"
#include "tests/check.h"
#include "tool/cluster/hostlist.h"
#include "tool/cluster/policy/fault.h"
#include "tool/cluster/policy/place.h"
#include "tool/cluster/slurm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Arena arena;

static bool near(double actual, double wanted) {
    return fabs(actual - wanted) <= 1e-3 * fabs(wanted);
}

static Service hours(double count, int failed) {
    return (Service){count * SECONDS_AN_HOUR, failed};
}

static void test_mtbf(void) {
    CHECK(mtbf_of(hours(8 * 720, 6)) == 960 * SECONDS_AN_HOUR);
    CHECK(mtbf_of(hours(8 * 720, 4)) == 1440 * SECONDS_AN_HOUR);
    CHECK(mtbf_of(hours(8 * 720, 3)) == 1920 * SECONDS_AN_HOUR);
    CHECK(mtbf_of(hours(8 * 720, 2)) == 2880 * SECONDS_AN_HOUR);

    // The ends are twice the time over quantiles of chi-squared with 2n + 2 and 2n degrees of freedom.
    const MtbfInterval none = mtbf_interval((Service){1, 0}), four = mtbf_interval((Service){1, 4});
    CHECK(near(none.least, 2 / 7.378) && isinf(none.most));
    CHECK(near(four.least, 2 / 20.483) && near(four.most, 2 / 2.180));
    CHECK(near(mtbf_interval((Service){1, 50}).most, 2 / 74.222));

    CHECK(expected_mtbf(hours(1, 0), hours(5000, 5)) < expected_mtbf(hours(4000, 1), hours(5000, 5)));
    CHECK(isinf(expected_mtbf(hours(1, 0), hours(5000, 0))));
}

static void test_rest(void) {
    Wear worn = {.service = {1000, 2}};
    count_activity(&worn, 5000, 5900, 300);
    count_activity(&worn, 5500, 5900, 300);
    CHECK(worn.service.seconds == 1900 && rest_needed(&worn, true, 5900, 300).cause == REST_NONE);
    count_activity(&worn, 5950, 6150, 300);
    CHECK(rest_needed(&worn, false, 6250, 300).cause == REST_WORN);
    CHECK(rest_needed(&worn, false, 6250, 300).seconds == 200);
    CHECK(rest_needed(&worn, false, 6250, 0).cause == REST_NONE);
    CHECK(rest_needed(&worn, false, 6451, 300).cause == REST_NONE && active_seconds(&worn, 6451, 300) == 0);

    Wear hot = {0};
    count_temperature(&hot, 1000, 40);
    count_temperature(&hot, 2000, 80);
    count_temperature(&hot, 1500, 60);
    CHECK(near(rest_needed(&hot, false, 2000, 10).seconds, 60 * log(8)));
    CHECK(rest_needed(&hot, true, 2000, 10).cause == REST_NONE);
    count_failure(&hot, 2000, 10);
    CHECK(rest_needed(&hot, true, 2100, 10).cause == REST_FAILED);
    count_temperature(&hot, 2100, 44);
    CHECK(rest_needed(&hot, false, 2100, 10).cause == REST_NONE);
}

static void test_counting_failures(void) {
    Wear wear = {0};
    CHECK(!count_look(&wear, NODE_IDLE, 1000, 300) && !count_look(&wear, NODE_BUSY, 1100, 300));
    CHECK(count_look(&wear, NODE_BROKEN, 1200, 300) && !count_look(&wear, NODE_BROKEN, 1900, 300));
    CHECK(!count_failure(&wear, 1150, 300)); // a job's word of the same crash
    CHECK(!count_look(&wear, NODE_IDLE, 2000, 300) && rest_needed(&wear, false, 2000, 300).seconds == 300);
    CHECK(wear.service.seconds == 100 && wear.service.failures == 1);

    CHECK(!count_look(&wear, NODE_AWAY, 2500, 300) && !count_look(&wear, NODE_BROKEN, 90000, 300));
    CHECK(wear.service.seconds == 100 && wear.service.failures == 1);
    CHECK(count_failure(&wear, 99000, 300));
}

static void test_diagnosis(void) {
    CHECK(!diagnose_node(&arena, (Symptoms){.xid = 31, .celsius = 89}, 90));
    CHECK(!diagnose_node(&arena, (Symptoms){.uncorrected_errors = NAN, .celsius = NAN}, 90));
    CHECK_TEXT(diagnose_node(&arena, (Symptoms){.xid = 79}, 90), "Xid 79: the GPU fell off the bus");
    CHECK(xid_blames_node(158) && !xid_blames_node(43) && !xid_blames_node(63));
    CHECK_TEXT(diagnose_node(&arena, (Symptoms){.celsius = 90}, 90), "overheated at 90 C");
}

static void test_cards(void) {
    CHECK(card_named("NVIDIA GeForce GTX 280").architecture == 13 &&
          card_named("tesla_v100").architecture == 70);
    CHECK(card_named("a10g").architecture == 86 && card_named("a100").memory_mib == 40960);
    CHECK(card_named("nvidia_a100-sxm4-80gb").memory_mib == 81920 &&
          card_named("a100_1g.5gb").memory_mib == 5120);
    CHECK(card_named("gh200").memory_mib < card_named("NVIDIA H200").memory_mib);
    CHECK(card_named("sm_86").architecture == 86 && !card_named("rtx_a4000").architecture);
    CHECK(!card_named("cuda10").architecture && !card_named("ext4").architecture &&
          !card_named("rack80").architecture);
    CHECK(card_named("TeslaV100").architecture == 70 && card_named("NVIDIA GB200").architecture == 100);
    CHECK(card_named("h100").limits.block_shared_bytes == 227 << 10 && !card_named("").architecture);
}

static void test_fit(void) {
    const NodeList nodes = published_nodes(&arena);
    const Node *oldest = &nodes.items[0], *middle = &nodes.items[3], *newest = &nodes.items[7];
    const Demand kmeans = published_demand(&arena, KMEANS);
    CHECK_TEXT(explain_misfit(&arena, &kmeans, oldest), "is sm_13, and float-atomics needs sm_20");
    CHECK(misfit_of(&(Demand){.memory_mib = 1025}, oldest) == MISFIT_MEMORY);
    CHECK(misfit_of(&(Demand){.memory_mib = 1024, .shared_bytes = 16 << 10}, oldest) == FITS);
    CHECK(misfit_of(&(Demand){.shared_bytes = 17 << 10}, oldest) == MISFIT_SHARED);
    CHECK(misfit_of(&(Demand){.block_registers = 32 * 1024}, oldest) == MISFIT_BLOCK_REGISTERS);
    CHECK(misfit_of(&(Demand){.thread_registers = 64}, middle) == MISFIT_THREAD_REGISTERS);
    CHECK(misfit_of(&(Demand){.thread_registers = 64}, newest) == FITS);
    CHECK(misfit_of(&(Demand){.constant_bytes = 65 << 10}, newest) == MISFIT_CONSTANT);
    CHECK(misfit_of(&(Demand){.architecture = 90, .memory_mib = 9}, &(Node){.card = card_named("new")}) ==
          FITS);
}

// The first letter of each job's node, or '-'.
static const char *placed(NodeList nodes, DemandList jobs) {
    const Choice *choices = place_jobs(&arena, nodes, jobs, false);
    char *letters = NEW_ARRAY(&arena, char, jobs.count + 1);
    for (int i = 0; i < jobs.count; i++)
        letters[i] = *(choices[i].node == NOWHERE ? "-" : nodes.items[choices[i].node].name);
    return letters;
}

static DemandList copies(int count, Demand job) {
    DemandList jobs = {0};
    while (jobs.count < count)
        APPEND(&arena, jobs, job);
    return jobs;
}

static void test_published_placement(void) {
    for (int shift = 0; shift < WORKLOAD_COUNT; shift++) {
        DemandList jobs = {0};
        for (int i = 0; i < WORKLOAD_COUNT; i++)
            APPEND(&arena, jobs, published_demand(&arena, (Workload)((i + shift) % WORKLOAD_COUNT)));
        const char *letters = placed(published_nodes(&arena), jobs);
        double expected_failures = 0;
        for (int i = 0; i < WORKLOAD_COUNT; i++) {
            CHECK(strrchr(letters, letters[i]) == letters + i);
            CHECK((jobs.items[i].bound == BOUND_BY_NEITHER) == (letters[i] <= 'c'));
            CHECK((i + shift) % WORKLOAD_COUNT != KMEANS || letters[i] >= 'g');
            expected_failures += published_failures(letters[i] - 'a', jobs.items[i].bound, true);
        }
        CHECK(expected_failures == 2);
    }
}

static void test_preferences(void) {
    const Demand memory = {.bound = BOUND_BY_MEMORY}, balanced = {.bound = BOUND_BY_NEITHER};
    NodeList nodes = published_nodes(&arena);
    CHECK_TEXT(placed(nodes, copies(10, memory)), "ghghdefcab");
    CHECK_TEXT(placed(nodes, copies(3, (Demand){.memory_mib = 4000})), "ghg");
    CHECK_TEXT(placed(nodes, copies(1, (Demand){.memory_mib = 5000})), "-");

    FOR_EACH (node, nodes)
        node->service = hours(2000, 0);
    nodes.items[0].service.failures = nodes.items[1].service.failures = 5;
    nodes.items[6].service.seconds /= 2;
    CHECK_TEXT(placed(nodes, copies(1, memory)), "h");
    CHECK_TEXT(placed(nodes, copies(1, balanced)), "c");
    CHECK_TEXT(placed(nodes, copies(7, balanced)), "abcdefh");

    nodes.items[7].service = hours(20000, 1);
    nodes.items[7].active_seconds = 19999.0 * SECONDS_AN_HOUR;
    CHECK_TEXT(placed(nodes, copies(2, (Demand){.memory_mib = 4000, .seconds = 60})), "hg");
    nodes.items[6].service = hours(20000, 2);
    CHECK_TEXT(placed(nodes, copies(1, (Demand){.memory_mib = 4000, .seconds = 7200})), "g");
}

static void test_readiness(void) {
    const Demand large = {.memory_mib = 4000};
    NodeList nodes = published_nodes(&arena);
    nodes.items[6].rest = (Rest){REST_FAILED, 100};
    CHECK_TEXT(placed(nodes, copies(2, large)), "hh");
    nodes.items[7].condition = NODE_BROKEN;
    CHECK_TEXT(placed(nodes, copies(2, large)), "gg");

    bool marks[PUBLISHED_NODES];
    nodes.items[4].rest = (Rest){REST_TO_COOL, 5};
    mark_stand_ins(nodes, &(Demand){.bound = BOUND_BY_MEMORY}, (Choice){.node = 3}, marks);
    CHECK_TEXT(format_hostlist(&arena, nodes, marks, true), "d,f");
    mark_stand_ins(nodes, &(Demand){.bound = BOUND_UNKNOWN, .architecture = 20},
                   (Choice){.node = 3, .round = 1}, marks);
    CHECK_TEXT(format_hostlist(&arena, nodes, marks, true), "c,d,f");
}

static void test_slurm_text(void) {
    static const char listing[] =
        "cpu1|main*|idle|(null)|gpu:0|(null)|none\n"
        "gpu08|long|mixed|gpu:a100:4(S:0,1),mps:400|gpu:a100:2(IDX:0,2),mps:0|ib,x86|none\n"
        "gpu08|main*|mixed|gpu:a100:4(S:0,1),mps:400|gpu:a100:2(IDX:0,2),mps:0|ib,x86|none\n"
        "gpu09|main*|down*|gpu:2|gpu:(null):0(IDX:N/A)|x86,v100|Not responding\n"
        "gpu10|main*|drained|gpu:h100:1,gpu:t4:1|gpu:0|(null)|new fans | cables\n"
        "gpu11|main*|draining|gpu:t4:1|gpu:t4:1|(null)|cuhone: GPU 0: overheated at 95 C\n"
        "gpu13|main*|idle*|gpu:t4:1|gpu:t4:0|(null)|none\n"
        "gpu14|long|idle~|gpu:t4:1|gpu:t4:0|(null)|none\n";
    const NodeList nodes = parse_slurm_nodes(&arena, listing, false);
    CHECK(nodes.count == 6 && parse_slurm_nodes(&arena, listing, true).count == 5);
    const Node *node = nodes.items;
    CHECK(node[0].gpus == 4 && node[0].busy_gpus == 2 && node[0].condition == NODE_BUSY &&
          node[0].features.count == 2);
    CHECK(node[1].gpus == 2 && node[1].card.architecture == 70 && node[1].condition == NODE_BROKEN);
    CHECK(node[2].has_unlike_gpus && node[2].card.architecture == 75 && node[2].condition == NODE_AWAY);
    CHECK_TEXT(node[2].reason, "new fans | cables");
    CHECK(node[3].condition == NODE_BROKEN && node[4].condition == NODE_AWAY &&
          node[5].condition == NODE_IDLE);
    CHECK_TEXT(format_hostlist(&arena, nodes, (bool[6]){0}, false), "gpu[08-11],gpu[13-14]");
    CHECK_TEXT(format_hostlist(&arena, nodes, (bool[6]){1, 0, 1, 1}, true), "gpu08,gpu[10-11]");
}

int main(void) {
    test_mtbf();
    test_rest();
    test_counting_failures();
    test_diagnosis();
    test_cards();
    test_fit();
    test_published_placement();
    test_preferences();
    test_readiness();
    test_slurm_text();
    arena_free(&arena);
    return EXIT_SUCCESS;
}
