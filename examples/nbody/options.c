#include "options.h"

#include <getopt.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: mpirun -n RANKS nbody [OPTIONS]\n"
    "  --bodies N, --steps N          the size of the simulation; 8192 and 10\n"
    "  --threads N                    CPU threads of each rank; 1\n"
    "  --gpu                          each rank uses a GPU as well\n"
    "  --max-power WATTS              of that GPU\n"
    "  --max-temperature CELSIUS      of that GPU\n"
    "  --min-performance PERCENT      of the unhindered speed\n"
    "  --cpu-sensor FILE              the CPU's temperature in thousandths of a degree, as hwmon gives it\n"
    "  --max-cpu-temperature CELSIUS  as that file shows it\n"
    "  --listen HOST:PORT --key FILE  send status datagrams to rank 0, which listens there; port 0 is any\n"
    "  --top HOST:PORT                send them to `cuhone top` too\n"
    "  --slow RANK                    that rank's CPU does everything twice, to show the split adapt\n"
    "  --body-time MICROSECONDS       CPUs sleep until each body has taken so long, as if they were slower";

enum { MOST = 1 << 26 };

void require(bool holds, const char *format, ...) {
    if (holds)
        return;
    va_list arguments;
    va_start(arguments, format);
    char message[sizeof USAGE + 256];
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "nbody: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

void *allocate(int count, size_t size) {
    void *memory = calloc((size_t)count, size);
    require(memory, "out of memory");
    return memory;
}

static int number(int least) {
    char *end = NULL;
    const long value = strtol(optarg, &end, 10);
    require(end != optarg && !*end && value >= least && value <= MOST,
            "'%s' is not a whole number from %d to %d", optarg, least, MOST);
    return (int)value;
}

_Noreturn static void print_help(void) {
    puts(USAGE);
    MPI_Finalize();
    exit(EXIT_SUCCESS);
}

static void apply(Options *options, int letter) {
    switch (letter) {
    case 'b': options->bodies = number(1); break;
    case 's': options->steps = number(1); break;
    case 't': options->threads = number(1); break;
    case 'g': options->uses_gpu = true; break;
    case 'P': options->gpu_limits.max_watts = number(1); break;
    case 'T': options->gpu_limits.max_celsius = number(1); break;
    case 'E': options->gpu_limits.min_performance_share = number(1) / 100.0; break;
    case 'c': options->cpu_sensor = optarg; break;
    case 'C': options->cpu_limits.max_celsius = number(1); break;
    case 'l': options->listen = optarg; break;
    case 'k': options->key_file = optarg; break;
    case 'o': options->top = optarg; break;
    case 'w': options->slow_rank = number(0); break;
    case 'm': options->body_microseconds = number(0); break;
    case 'h': print_help();
    default: require(false, "%s", USAGE);
    }
}

Options read_options(int count, char **words) {
    static const struct option known[] = {
        {"bodies", required_argument, NULL, 'b'},
        {"steps", required_argument, NULL, 's'},
        {"threads", required_argument, NULL, 't'},
        {"gpu", no_argument, NULL, 'g'},
        {"max-power", required_argument, NULL, 'P'},
        {"max-temperature", required_argument, NULL, 'T'},
        {"min-performance", required_argument, NULL, 'E'},
        {"cpu-sensor", required_argument, NULL, 'c'},
        {"max-cpu-temperature", required_argument, NULL, 'C'},
        {"listen", required_argument, NULL, 'l'},
        {"key", required_argument, NULL, 'k'},
        {"top", required_argument, NULL, 'o'},
        {"slow", required_argument, NULL, 'w'},
        {"body-time", required_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    const CuhoneLimits none = {.size = sizeof none};
    Options options = {
        .bodies = 8192, .steps = 10, .threads = 1, .gpu_limits = none, .cpu_limits = none, .slow_rank = -1};
    for (int letter = 0; (letter = getopt_long(count, words, "", known, NULL)) != -1;)
        apply(&options, letter);
    options.cpu_limits.min_performance_share = options.gpu_limits.min_performance_share;
    require(optind == count, "%s", USAGE);
    require(options.uses_gpu || !(options.gpu_limits.max_watts + options.gpu_limits.max_celsius > 0),
            "--max-power and --max-temperature need --gpu");
    require(options.cpu_sensor || !(options.cpu_limits.max_celsius > 0),
            "--max-cpu-temperature needs --cpu-sensor");
    require(options.listen || !(options.key_file || options.top), "--key and --top need --listen");
    return options;
}
