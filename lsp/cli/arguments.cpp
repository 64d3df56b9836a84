#include "cli/arguments.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/basics.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sched.h>
#include <unistd.h>
#include <utility>

namespace dpucheck::cli {
namespace {

constexpr unsigned kMaxJobs = 512;
constexpr unsigned kMaxHistory = 1000;
constexpr const char* kChecking = "Checking traces";
constexpr const char* kRunning = "Running a program (-- HOST ARGS..., or --launch)";
constexpr const char* kReporting = "Reporting";
constexpr const char* kProfiling = "What the run did";
constexpr const char* kLikeDpugrind = "As in dpugrind";
constexpr const char* kAuthoring = "Writing rules";
constexpr const char* kServing = "For editors";
constexpr double kLongestTimeout = 1e9;
/// In the order of Arguments::Format.
constexpr std::array<std::string_view, 8> kFormatNames = {"text",     "json",   "sarif", "github",
                                                          "dpugrind", "gitlab", "junit", "html"};

/// Those that this process may use, which in a container or a batch job are not all of the machine's.
unsigned cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::min<unsigned>(CPU_COUNT(&allowed), kMaxJobs) : 1;
}

class Parser {
public:
    Parser() {
        app_.get_formatter()->column_width(26);
        app_.set_version_flag("--version", "dpucheck-lsp " DPUCHECK_VERSION, "Print the version and exit");
        app_.footer("To run a host program on the simulator and check it: dpucheck-lsp --oneshot -- ./host ARGS...\n\n"
                    "Exit status: 0 if all was checked and nothing reached --fail-on, 1 for findings,\n"
                    "2 if something could not be checked.");
        addChecking();
        addRunning();
        addReporting();
        addProfiling();
        addDpugrind();
        addAuthoring();
        addServing();
    }

    Arguments parse(int count, const char* const* words) {
        if (count <= 1 && isatty(STDIN_FILENO))
            return {.command = Arguments::Command::Print, .text = app_.help()};
        const char* const* const end = words + count;
        const char* const* const dashes = std::find(words, end, std::string_view("--"));
        try {
            app_.parse(static_cast<int>(dashes - words), words);
        } catch (const CLI::CallForHelp&) {
            return {.command = Arguments::Command::Print, .text = app_.help()};
        } catch (const CLI::CallForVersion& version) {
            return {.command = Arguments::Command::Print, .text = base::concat(version.what(), '\n')};
        } catch (const CLI::ParseError& error) {
            refuse(error.what());
        }
        if (socket_->count() != 0 && !result_.port)
            refuse("--socket needs the port that the editor listens on");
        chooseCommand();
        if (dashes != end)
            takeHost(dashes + 1, end);
        chooseFormat();
        checkInput();
        checkRunning();
        checkProfiling();
        checkWhy();
        for (const std::string& entry : pathMap_) {
            const std::size_t equals = entry.find('=');
            if (equals == 0 || equals == std::string::npos || equals + 1 == entry.size())
                refuse(base::concat("--path-map needs FROM=TO, not `", entry, '`'));
            result_.pathMap.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
        }
        return result_;
    }

private:
    /// An option, and the commands that take it.
    using Takers = std::pair<CLI::Option*, std::vector<std::string>>;

    [[noreturn]] static void refuse(std::string_view why) {
        throw base::Error(base::concat(why, "; see dpucheck-lsp --help"));
    }

    template <typename Number>
    static Number positive(std::string_view option, const std::string& text, std::string_view what, Number most) {
        Number number{};
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data(), end, number).ptr != end || !(number > 0 && number <= most))
            refuse(base::concat(option, " needs ", what, " above 0, not `", text, '`'));
        return number;
    }

    /// Starts the list of the commands that take an option.
    CLI::Option* ofOneshot(CLI::Option* option) {
        takenBy_.emplace_back(option, std::vector<std::string>{"--oneshot"});
        return option->group(group_);
    }

    CLI::Option* checkingFlag(const char* name, bool& target, const char* help) {
        return ofOneshot(app_.add_flag(name, target, help)->option_text(" "));
    }

    /// An option of --oneshot that takes one value each time it is given.
    template <typename Target>
    CLI::Option* checking(const char* name, Target& target, const char* value, const char* help) {
        CLI::Option* option = app_.add_option(name, target, help);
        const auto refuseEmpty = [](const std::string& text) { return text.empty() ? "the value is empty" : ""; };
        return ofOneshot(option->option_text(value)->allow_extra_args(false)->check(refuseEmpty));
    }

    void addChecking() {
        oneshot_ = app_.add_flag("--oneshot")->description("Check traces, print a report and exit")->option_text(" ");
        oneshot_->group(kChecking);
        CLI::Option* traces = app_.add_option("TRACE", result_.traces,
                                              "Trace files, folders, or - for standard input. Default: the config's,\n"
                                              "else $UPMEM_TRACE_DIR, else those under the project");
        takenBy_.emplace_back(traces->option_text("..."), std::vector<std::string>{"--oneshot", "--merge"});
        checking("--program", result_.programs, "ELF", "A DPU executable, if it is not found by itself; repeatable");
        checking("--config", result_.config, "FILE", "Use this file in place of the nearest .dpucheck.yaml");
        checking("--path-map", pathMap_, "FROM=TO", "Look for recorded paths that start with FROM in TO; repeatable");
        checking("--baseline", result_.baseline, "FILE", "Report only the findings that are not in this file");
        checking("--write-baseline", result_.writeBaseline, "FILE", "Record the present findings in this file");
        result_.jobs = cores();
        checking("-j,--jobs", result_.jobs, "N", "Use up to N threads (default: one for each core)")
            ->check(CLI::Range(1U, kMaxJobs));
        checkingFlag("--verify", result_.verify, "Check each load against the replayed stores");
        checking("--max-instructions", maxInstructions_, "N", "Stop when a DPU has run N instructions");
    }

    void addRunning() {
        group_ = kRunning;
        checking("--launch", result_.launch, "ELF", "Launch a DPU executable once, with no host, and print its log");
        checking("--simulator", result_.simulator, "WHICH",
                 "builtin, vendor, or auto (default): builtin where it suffices")
            ->check(CLI::IsMember({"auto", "builtin", "vendor"}));
        checking("--schedules", schedules_, "N", "Run the host N more times, with the seeds 1 to N");
        checking("--seed", seed_, "S", "Run the tasklets in the order that this seed gives");
        checkingFlag("--stop-on-error", result_.stopOnError, "End the run at its first error");
        checkingFlag("--ignore-host-status", result_.ignoreHostStatus,
                     "Accept a host that fails after every launch ended");
        checkingFlag("--allow-no-launch", result_.allowNoLaunch, "Accept a host that succeeds without launching a DPU");
        checking("--keep-traces", result_.keepTraces, "FOLDER",
                 "Keep the run there, for the editor, the debugger and later checks");
        checking("--keep-limit", keepLimit_, "MB", "Keep no more than this (default: 1000); the check goes on");
        export_ = app_.add_option("--export-trace", result_.exported,
                                  "Write one DPU of a kept run in the vendor's format; takes --output");
        export_->option_text("TRACE")->group(kRunning);
        checking("--timeout", timeout_, "SECONDS", "End the run after this time");
    }

    void addReporting() {
        group_ = kReporting;
        checking("--format", format_, "FORMAT", "text (default), json, sarif, github, gitlab, junit, html or dpugrind")
            ->check(CLI::IsMember(std::vector<std::string>(kFormatNames.begin(), kFormatNames.end())));
        checking("--output", result_.output, "FILE", "Write the report to this file, in place of standard output");
        checking("--fail-on", result_.failOn, "SEVERITY",
                 "Exit with 1 from: hint, info, warning (default), error, never")
            ->check(CLI::IsMember({"hint", "info", "warning", "error", "never"}));
        checkingFlag("--hide-silenced", result_.hideSilenced, "Leave silenced findings out of --format sarif");
        merge_ = app_.add_flag("--merge")->description("Make one report of the JSON reports of several shards");
        merge_->option_text("REPORT...")->group(kReporting);
    }

    void addProfiling() {
        group_ = kProfiling;
        checkingFlag("--stats", result_.stats,
                     "Show the estimated time on hardware, the work done, and the use of memory");
        checkingFlag("--advise", result_.advise, "Add hints on what would make the run quicker");
        checking("--timeline", result_.timeline, "FILE", "Write what each tasklet did when to this file, for Perfetto");
        checking("--compare", result_.compare, "REPORT", "Compare the time with that in an earlier JSON report");
        checking("--max-slowdown", maxSlowdown_, "PERCENT",
                 "With --compare, exit with 1 if a launch is slower by more");
        checking("--coverage", result_.coverage, "FILE", "Write how often each line ran to this file, in lcov format");
        checking("--history", history_, "N", "Show the last N source lines that ran before each finding");
        checking("--why", result_.why, "PLACE",
                 "Show where a value came from: a DPU's variable, or the host's FILE:LINE+BYTES");
    }

    void addDpugrind() {
        group_ = kLikeDpugrind;
        checking("-i", inputs_, "FILE", "Check this trace; without --oneshot, in --format dpugrind");
        checking("-t", result_.thread, "N", "Show only the findings of tasklet N")->take_last();
        checkingFlag("-w", result_.watch, "Wait for the trace, and follow it as it grows");
        ofOneshot(app_.add_flag("--aligned-mram")->description("Check the alignment of DMAs (always on)"))
            ->option_text(" ");
        checkingFlag("--restrict-mram", result_.restrictMram, "Report DMAs outside the MRAM variables");
        checkingFlag("--print-trace-count", result_.printTraceCount, "Number each line of --format dpugrind");
    }

    void addAuthoring() {
        using Command = Arguments::Command;
        commands_ = {
            {app_.add_flag("--init")->description("Write a commented .dpucheck.yaml here")->option_text(" "),
             Command::Init},
            {app_.add_flag("--list-rules")
                 ->description("Show the rules in force; takes --config and --format")
                 ->option_text(" "),
             Command::ListRules},
            {app_.add_option("--explain", result_.rule, "Print the page of a rule")->option_text("RULE"),
             Command::Explain},
            {app_.add_option("--test-rules", result_.folder, "Check the `// expect: RULE` labels against the traces")
                 ->option_text("FOLDER"),
             Command::TestRules},
        };
        for (const auto& [option, command] : commands_)
            option->group(kAuthoring);
        commands_.emplace_back(oneshot_, Command::Oneshot);
        commands_.emplace_back(merge_, Command::Merge);
        commands_.emplace_back(export_, Command::Export);
        share("--output", {"--export-trace"});
        for (const char* name : {"--config", "--format", "--output", "--fail-on", "--write-baseline", "--stats",
                                 "--coverage", "--hide-silenced", "--compare", "--max-slowdown"})
            share(name, {"--merge"});
        share("--config", {"--list-rules", "--explain", "--test-rules"});
        share("--format", {"--list-rules"});
        for (const char* name : {"--program", "--path-map", "--jobs", "--verify"})
            share(name, {"--test-rules"});
    }

    /// Lets other commands take an option of --oneshot.
    void share(const char* name, const std::vector<std::string>& commands) {
        auto& entry = *std::ranges::find(takenBy_, app_.get_option(name), &Takers::first);
        entry.second.insert(entry.second.end(), commands.begin(), commands.end());
    }

    void chooseCommand() {
        std::string chosen;
        result_.dropIn = !inputs_.empty() && oneshot_->count() == 0;
        if (result_.dropIn && (app_.count("--stdio") != 0 || result_.pipe || result_.port))
            refuse("-i excludes the options of the language server");
        for (const auto& [option, command] : commands_) {
            if (option->count() == 0 && !(option == oneshot_ && result_.dropIn))
                continue;
            if (!chosen.empty())
                refuse(base::concat(chosen, " excludes ", option->get_name()));
            chosen = option->get_name();
            result_.command = command;
        }
        for (const auto& [option, commands] : takenBy_) {
            if (option->count() == 0 || std::ranges::count(commands, chosen) != 0)
                continue;
            std::string names;
            for (const std::string& name : commands)
                names += base::concat(names.empty() ? "" : " or ", name);
            refuse(base::concat(option->get_name(), " requires ", names));
        }
    }

    void takeHost(const char* const* first, const char* const* end) {
        if (result_.command != Arguments::Command::Oneshot)
            refuse("-- HOST requires --oneshot");
        if (first == end || **first == '\0')
            refuse("-- needs the host program after it, as in `-- ./host`");
        result_.host.assign(first, end);
    }

    void chooseFormat() {
        if (format_.empty())
            format_ = result_.dropIn ? "dpugrind" : "text";
        result_.format =
            static_cast<Arguments::Format>(std::ranges::find(kFormatNames, format_) - kFormatNames.begin());
        if (result_.command == Arguments::Command::ListRules && result_.format > Arguments::Format::Json)
            refuse("--list-rules has the formats text and json");
        if (result_.hideSilenced && result_.format != Arguments::Format::Sarif)
            refuse("--hide-silenced requires --format sarif");
        if (result_.output == "-")
            result_.output.reset();
        if (result_.output && (result_.output == result_.baseline || result_.output == result_.writeBaseline))
            refuse("--output would overwrite the baseline");
        checkTiming();
    }

    void checkTiming() {
        if (result_.timeline &&
            std::ranges::count(std::array{result_.output, result_.compare, result_.baseline, result_.coverage},
                               result_.timeline) != 0)
            refuse("--timeline would overwrite the file of another option");
        if (result_.watch && (result_.timeline || result_.compare || result_.format == Arguments::Format::Html))
            refuse("-w excludes --timeline, --compare and --format html");
        if (!maxSlowdown_)
            return;
        if (!result_.compare)
            refuse("--max-slowdown requires --compare");
        constexpr double kMostPercent = 1e9;
        const std::string percent =
            maxSlowdown_->ends_with('%') ? maxSlowdown_->substr(0, maxSlowdown_->size() - 1) : *maxSlowdown_;
        result_.maxSlowdown =
            percent == "0" ? 0 : positive("--max-slowdown", percent, "0 or a percentage", kMostPercent);
    }

    /// A check has one kind of input: traces, a host, an executable to launch, or reports.
    void checkInput() {
        result_.traces.insert(result_.traces.end(), inputs_.begin(), inputs_.end());
        if (result_.command == Arguments::Command::Merge) {
            result_.reports = std::exchange(result_.traces, {});
            if (result_.reports.empty())
                refuse("--merge needs the reports that the shards wrote with --format json");
        }
        const char* run = result_.launch ? "--launch" : "-- HOST";
        if (result_.launch && !result_.host.empty())
            refuse("--launch excludes -- HOST, since it takes the place of a host");
        if (result_.runsProgram() && !result_.traces.empty())
            refuse(base::concat(run, " makes its own traces, so `", result_.traces.front(), "` would not be checked"));
        if (result_.runsProgram() && result_.watch)
            refuse(base::concat("-w excludes ", run));
        if (result_.watch && (result_.output || result_.writeBaseline))
            refuse("-w excludes --output and --write-baseline, since it prints findings as they come");
        if (result_.watch && std::ranges::count(result_.traces, "-") != 0)
            refuse("-w follows files, not standard input");
        if (maxInstructions_)
            result_.maxInstructions =
                positive<std::uint64_t>("--max-instructions", *maxInstructions_, "a whole number", UINT64_MAX);
    }

    void checkRunning() {
        for (const char* name : {"--keep-traces", "--timeout", "--simulator", "--schedules", "--seed",
                                 "--stop-on-error", "--ignore-host-status", "--allow-no-launch"})
            if (app_.count(name) != 0 && !result_.runsProgram())
                refuse(base::concat(name, " requires -- HOST or --launch"));
        if (keepLimit_ && !result_.keepTraces)
            refuse("--keep-limit requires --keep-traces");
        if (keepLimit_)
            result_.keepLimit = std::max<std::uint64_t>(
                std::llround(1e6 * positive("--keep-limit", *keepLimit_, "a number of megabytes", 1e12)), 1);
        if (timeout_)
            result_.timeout = positive("--timeout", *timeout_, "a number of seconds", kLongestTimeout);
        if (schedules_ && seed_)
            refuse("--seed excludes --schedules, since it runs one schedule alone");
        if ((schedules_ || seed_) && result_.simulator == "vendor")
            refuse("--schedules and --seed need the built-in simulator, since the vendor's has only one schedule");
        if (schedules_ && schedules_ != "0")
            result_.schedules = positive("--schedules", *schedules_, "a whole number", UINT32_MAX);
        if (seed_)
            result_.seed = seed_ == "0" ? 0 : positive<std::uint64_t>("--seed", *seed_, "a whole number", INT64_MAX);
        if (result_.stopOnError && result_.writeBaseline)
            refuse("--stop-on-error excludes --write-baseline, which needs the whole run");
    }

    void checkProfiling() {
        if (result_.watch && result_.wantsProfile())
            refuse("-w excludes --stats and --coverage, since they sum up a whole run");
        const std::optional<std::string>& coverage = result_.coverage;
        if (coverage == "-")
            refuse("--coverage needs a file, since the report goes to standard output");
        if (coverage &&
            (coverage == result_.output || coverage == result_.baseline || coverage == result_.writeBaseline))
            refuse("--coverage needs a file of its own, apart from the report and the baseline");
        if (!history_)
            return;
        result_.history =
            positive("--history", *history_, base::concat("a whole number up to ", kMaxHistory, " and"), kMaxHistory);
        if (result_.format > Arguments::Format::Json)
            refuse("--history is shown in the formats text and json");
    }

    void checkWhy() {
        if (!result_.why)
            return;
        if (result_.runsProgram() || std::ranges::count(result_.traces, "-") != 0)
            refuse(
                "--why reads a run backward, so it needs a kept one: run with --keep-traces FOLDER, then name FOLDER");
        if (result_.format > Arguments::Format::Json)
            refuse("--why has the formats text and json");
        for (const char* name :
             {"-w", "--stats", "--coverage", "--history", "--baseline", "--write-baseline", "--max-instructions"})
            if (app_.count(name) != 0)
                refuse(base::concat("--why excludes ", name));
    }

    void addServing() {
        const CLI::callback_t setPort = [this](const std::vector<std::string>& values) {
            // An editor may write `--socket --port=N`.
            if (values.empty() || values.back().empty())
                return true;
            const std::string& text = values.back();
            std::uint16_t port = 0;
            if (std::from_chars(text.data(), text.data() + text.size(), port).ptr != text.data() + text.size() ||
                port == 0)
                refuse(base::concat("a port is a number from 1 to 65535, not `", text, '`'));
            result_.port = port;
            return true;
        };
        CLI::Option* stdio = app_.add_flag("--stdio")->description("Talk over standard input and output (default)");
        CLI::Option* pipe = app_.add_option("--pipe", result_.pipe, "Connect to the editor's Unix socket");
        socket_ = app_.add_option("--socket", CLI::callback_t(setPort), "Connect to the editor's port on this machine")
                      ->expected(0, 1);
        CLI::Option* port = app_.add_option("--port", CLI::callback_t(setPort))->group("");
        stdio->option_text(" ")->group(kServing)->excludes(pipe, socket_, port);
        pipe->option_text("PATH")->group(kServing)->excludes(socket_, port);
        socket_->option_text("PORT")->group(kServing);
        for (const auto& [option, command] : commands_)
            option->excludes(stdio, pipe, socket_, port);
        CLI::Option* dap = app_.add_flag("--dap")->description("Be a debug adapter, for a run that was kept");
        commands_.emplace_back(dap->option_text(" ")->group(kServing), Arguments::Command::Debug);
        app_.add_option("--clientProcessId")->group("");
    }

    CLI::App app_{"Finds memory and concurrency bugs in UPMEM DPU programs, by simulating them or from traces.",
                  "dpucheck-lsp"};
    CLI::Option* oneshot_ = nullptr;
    CLI::Option* merge_ = nullptr;
    CLI::Option* export_ = nullptr;
    CLI::Option* socket_ = nullptr;
    std::vector<std::pair<CLI::Option*, Arguments::Command>> commands_;
    std::vector<Takers> takenBy_;
    const char* group_ = kChecking; ///< Of the options that are being added.
    Arguments result_;
    std::string format_;
    std::vector<std::string> pathMap_;
    std::vector<std::string> inputs_;
    std::optional<std::string> history_;
    std::optional<std::string> timeout_, maxSlowdown_, keepLimit_;
    std::optional<std::string> schedules_;
    std::optional<std::string> seed_;
    std::optional<std::string> maxInstructions_;
};

} // namespace

Arguments parseArguments(int count, const char* const* words) {
    return Parser().parse(count, words);
}

} // namespace dpucheck::cli
