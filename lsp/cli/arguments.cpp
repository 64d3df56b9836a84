#include "cli/arguments.h"

#include "engine/basics.h"
#include "engine/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <sched.h>
#include <unistd.h>

namespace dpucheck {
namespace {

constexpr unsigned kMaxJobs = 512;
constexpr const char* kChecking = "Checking traces";
constexpr const char* kAuthoring = "Writing rules";
constexpr const char* kServing = "Language server";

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
        app_.footer("Exit status: 0 if all was checked and nothing reached --fail-on, 1 for findings,\n"
                    "2 if something could not be checked.");
        addChecking();
        addAuthoring();
        addServing();
    }

    Arguments parse(int count, const char* const* words) {
        if (count <= 1 && isatty(STDIN_FILENO))
            return {.command = Arguments::Command::Print, .text = app_.help()};
        try {
            app_.parse(count, words);
        } catch (const CLI::CallForHelp&) {
            return {.command = Arguments::Command::Print, .text = app_.help()};
        } catch (const CLI::CallForVersion& version) {
            return {.command = Arguments::Command::Print, .text = concat(version.what(), '\n')};
        } catch (const CLI::ParseError& error) {
            refuse(error.what());
        }
        if (socket_->count() != 0 && !result_.port)
            refuse("--socket needs the port that the editor listens on");
        chooseCommand();
        result_.format = format_ == "json" ? Arguments::Format::Json : Arguments::Format::Text;
        for (const std::string& entry : pathMap_) {
            const std::size_t equals = entry.find('=');
            if (equals == 0 || equals == std::string::npos || equals + 1 == entry.size())
                refuse(concat("--path-map needs FROM=TO, not `", entry, '`'));
            result_.pathMap.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
        }
        return result_;
    }

private:
    [[noreturn]] static void refuse(std::string_view why) { throw Error(concat(why, "; see dpucheck-lsp --help")); }

    /// An option of --oneshot that takes one value each time it is given.
    template <typename Target>
    CLI::Option* checking(const char* name, Target& target, const char* value, const char* help) {
        CLI::Option* option = app_.add_option(name, target, help);
        return option->option_text(value)->allow_extra_args(false)->group(kChecking)->needs(oneshot_);
    }

    void addChecking() {
        oneshot_ = app_.add_flag("--oneshot")->description("Check traces, print a report and exit")->option_text(" ");
        oneshot_->group(kChecking);
        app_.add_option("TRACE", result_.traces,
                        "Trace files, folders, or - for standard input. Default: the config's,\n"
                        "else $UPMEM_TRACE_DIR, else those under the project")
            ->option_text("...")
            ->needs(oneshot_);
        checking("--program", result_.programs, "ELF", "A DPU executable, if it is not found by itself; repeatable");
        checking("--config", result_.config, "FILE", "Use this file in place of the nearest .dpucheck.yaml");
        checking("--path-map", pathMap_, "FROM=TO", "Look for recorded paths that start with FROM in TO; repeatable");
        checking("--format", format_, "FORMAT", "text (default) or json")->check(CLI::IsMember({"text", "json"}));
        checking("--fail-on", result_.failOn, "SEVERITY",
                 "Exit with 1 from: hint, info, warning (default), error, never")
            ->check(CLI::IsMember({"hint", "info", "warning", "error", "never"}));
        checking("--baseline", result_.baseline, "FILE", "Report only the findings that are not in this file");
        checking("--write-baseline", result_.writeBaseline, "FILE", "Record the present findings in this file");
        result_.jobs = cores();
        checking("-j,--jobs", result_.jobs, "N", "Use up to N threads (default: one for each core)")
            ->check(CLI::Range(1U, kMaxJobs));
        app_.add_flag("--verify", result_.verify, "Check each load against the replayed stores")
            ->option_text(" ")
            ->group(kChecking)
            ->needs(oneshot_);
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
        share("--config", {"--list-rules", "--explain", "--test-rules"});
        share("--format", {"--list-rules"});
        for (const char* name : {"--program", "--path-map", "--jobs", "--verify"})
            share(name, {"--test-rules"});
    }

    /// Lets other commands take an option of --oneshot.
    void share(const char* name, std::vector<std::string> commands) {
        CLI::Option* option = app_.get_option(name);
        option->remove_needs(oneshot_);
        commands.insert(commands.begin(), "--oneshot");
        shared_.emplace_back(option, std::move(commands));
    }

    void chooseCommand() {
        std::string chosen;
        for (const auto& [option, command] : commands_) {
            if (option->count() == 0)
                continue;
            if (!chosen.empty())
                refuse(concat(chosen, " excludes ", option->get_name()));
            chosen = option->get_name();
            result_.command = command;
        }
        for (const auto& [option, commands] : shared_) {
            if (option->count() == 0 || std::ranges::count(commands, chosen) != 0)
                continue;
            std::string names;
            for (const std::string& name : commands)
                names += concat(names.empty() ? "" : " or ", name);
            refuse(concat(option->get_name(), " requires ", names));
        }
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
                refuse(concat("a port is a number from 1 to 65535, not `", text, '`'));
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
        app_.add_option("--clientProcessId")->group("");
    }

    CLI::App app_{"Finds memory and concurrency bugs in UPMEM DPU programs, from the simulator's traces.",
                  "dpucheck-lsp"};
    CLI::Option* oneshot_ = nullptr;
    CLI::Option* socket_ = nullptr;
    std::vector<std::pair<CLI::Option*, Arguments::Command>> commands_;
    std::vector<std::pair<CLI::Option*, std::vector<std::string>>> shared_; ///< With the commands that take each.
    Arguments result_;
    std::string format_;
    std::vector<std::string> pathMap_;
};

} // namespace

Arguments parseArguments(int count, const char* const* words) {
    return Parser().parse(count, words);
}

} // namespace dpucheck
