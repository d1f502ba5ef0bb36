// Measures every build of every workload in one process, because starting CUDA costs more than most of them.
//
//     runner SEED < JOBS
//
// A job is a line `WORKLOAD EXTRAS MODULE`. EXTRAS has `b` to search block sizes, `c` to time cuBLAS, `e` to
// meter energy and `s` to shorten the timing. A number in it goes to the module's variable `candidate`, and
// shortens the timing too. A job `WORKLOAD rounds MODULE...`, with tabs between the modules, times them in
// turns.
//
// The output is a line of JSON about the card, then one for each job. An error may have
// ruined the CUDA context, so it is the last line.
#include "blas.cuh"
#include "energy.cuh"
#include "rounds.cuh"
#include <cstdio>
#include <iostream>
#include <memory>
#include <optional>
#include <sstream>
#include <unistd.h>

namespace {

constexpr unsigned JOB_LIMIT_SECONDS = 30;
constexpr double CANDIDATE_BUDGET_MS = 4, SHORT_BUDGET_MS = 8;

// One workload with its buffers, which all of its builds share.
class Session final : public Bench {
  public:
    using Entry = Launched(Bench &);

    Session(const std::string &workload, Hash seed) : workload(workload), buffers(seed) {}

    // Makes the module's build the one that is launched.
    Entry *load(const std::string &module, std::optional<int> candidate) {
        void *const library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (!library)
            throw std::runtime_error(dlerror());
        entry = find_symbol<Entry>(library, "workload_" + workload);
        if (candidate)
            *find_symbol<int>(library, "candidate") = *candidate;
        return entry;
    }

    void launch() { launch(entry); }

    void launch(Entry *build) {
        next_buffer = 0;
        const Launched launched = build(*this);
        check(launched.error);
        outcome = launched.outcome;
    }

    Hash hash_of_one_launch() {
        buffers.refill();
        launch();
        return buffers.hash();
    }

    int size(int extent) override { return extent; }

    dim3 block(dim3 written) override {
        written_block = written;
        return forced_block.value_or(written);
    }

    const std::string workload;
    Buffers buffers;
    const char *outcome = "";
    std::optional<dim3> written_block, forced_block;

  private:
    void *buffer(Role role, Scalar scalar, size_t size) override {
        return buffers.get(next_buffer++, role, scalar, size, stream_ordered);
    }

    Entry *entry = nullptr;
    size_t next_buffer = 0;
};

std::string field(const char *name, double value) {
    char text[80];
    snprintf(text, sizeof text, ", \"%s\": %.6g", name, value);
    return text;
}

std::string field(const char *name, const std::string &value) {
    return std::string(", \"") + name + "\": \"" + value + '"';
}

void print_record(const std::string &fields) {
    std::cout << '{' << fields.substr(2) << '}' << std::endl;
}

// Counts the bytes read and the bytes written.
double copy_bytes_per_ms() {
    constexpr size_t size = size_t(1) << 29;
    Buffers buffers(1);
    const void *const source = buffers.get(0, Role::Input, Scalar::Float, size, false);
    void *const target = buffers.get(1, Role::Output, Scalar::Float, size, false);
    const Launch copy = [&] { check(cudaMemcpyAsync(target, source, size, cudaMemcpyDeviceToDevice)); };
    copy();
    return 2.0 * size / median_ms(copy);
}

std::string describe_card(const cudaDeviceProp &card) {
    std::string fields = field("card", card.name);
    fields += field("fp32_per_ms", peak_operations_per_ms<float>(card.multiProcessorCount));
    fields += field("fp64_per_ms", peak_operations_per_ms<double>(card.multiProcessorCount));
    return fields + field("bytes_per_ms", copy_bytes_per_ms());
}

std::vector<dim3> shapes_like(dim3 written) {
    if (written.y == 1)
        return {32, 64, 128, 256, 512, 1024};
    return {{32, 4}, {32, 16}, {128, 2}, {256, 1}, {16, 16}, {8, 32}, {2, 128}};
}

std::string search_blocks(Session &session, Hash expected, double written_ms) {
    dim3 best = *session.written_block;
    double best_ms = written_ms;
    for (const dim3 shape : shapes_like(best)) {
        session.forced_block = shape;
        if (session.hash_of_one_launch() != expected)
            continue;
        const double ms = median_ms([&] { session.launch(); }, SHORT_BUDGET_MS);
        if (ms < best_ms) {
            best = shape;
            best_ms = ms;
        }
    }
    session.forced_block.reset();
    return field("block_ms", best_ms) + field("block", std::to_string(best.x) + 'x' + std::to_string(best.y));
}

std::optional<int> candidate_in(const std::string &extras) {
    const size_t start = extras.find_first_of("0123456789");
    return start == std::string::npos ? std::nullopt : std::optional(std::stoi(extras.substr(start)));
}

std::string measure(Session &session, const std::string &extras, const cudaDeviceProp &card, Blas &blas) {
    const auto wants = [&](char extra) { return extras.find(extra) != std::string::npos; };
    const Launch launch = [&] { session.launch(); };
    const Hash hash = session.hash_of_one_launch();
    const double ms = candidate_in(extras) ? median_ms(launch, CANDIDATE_BUDGET_MS)
                      : wants('s')         ? median_ms(launch, SHORT_BUDGET_MS)
                                           : median_ms(launch);
    std::string fields =
        field("ms", ms) + field("hash", std::to_string(hash)) + field("outcome", session.outcome);
    fields += field("bytes", session.bytes > 0 ? session.bytes : session.buffers.least_traffic());
    fields += field(session.double_precision ? "fp64" : "fp32", session.operations);
    if (wants('e')) {
        const Draw draw = EnergyMeter(card.uuid).measure(launch, ms);
        fields += field("watts", draw.watts) + field("joules", draw.joules);
    }
    if (wants('b') && session.written_block)
        fields += search_blocks(session, hash, ms);
    if (wants('c') && session.product.rows > 0)
        fields += field("blas_ms", session.double_precision ? blas.product_ms<double>(session.product)
                                                            : blas.product_ms<float>(session.product));
    return fields;
}

// The field `rounds` has a list for each round, with the milliseconds of each module's launch.
std::string measure_in_rounds(Session &session, const std::string &modules) {
    std::vector<Launch> builds;
    std::istringstream paths(modules);
    for (std::string module; std::getline(paths, module, '\t');)
        builds.push_back([&session, entry = session.load(module, std::nullopt)] { session.launch(entry); });
    alarm(JOB_LIMIT_SECONDS * unsigned(builds.size()));
    session.buffers.refill();
    std::ostringstream text;
    const char *opening = "[[";
    for (const std::vector<double> &round : time_rounds(builds)) {
        for (size_t build = 0; build < round.size(); build++)
            text << (build == 0 ? opening : ", ") << round[build];
        opening = "], [";
    }
    return ", \"rounds\": " + text.str() + "]]";
}

void serve(Hash seed) {
    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0));
    print_record(describe_card(card));
    Blas blas;
    std::unique_ptr<Session> session;
    for (std::string workload, extras, module;
         std::getline(std::cin >> workload >> extras >> std::ws, module);) {
        alarm(JOB_LIMIT_SECONDS);
        if (!session || session->workload != workload)
            session = std::make_unique<Session>(workload, seed);
        if (extras == "rounds") {
            print_record(measure_in_rounds(*session, module));
        } else {
            session->load(module, candidate_in(extras));
            print_record(measure(*session, extras, card, blas));
        }
    }
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::cerr << "usage: runner SEED < JOBS\n";
        return 2;
    }
    try {
        serve(std::stoull(argv[1]));
    } catch (const std::exception &error) {
        print_record(field("error", error.what()));
        return 1;
    }
    return 0;
}
