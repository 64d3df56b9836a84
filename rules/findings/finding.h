#pragma once

#include "engine/host_events.h"
#include "engine/observer.h"

#include <compare>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dpucheck::rules {

struct Config;

enum class Severity : std::uint8_t { Hint, Info, Warning, Error };

std::string_view nameOf(Severity severity);
std::optional<Severity> severityNamed(std::string_view name);

using engine::HostLine;

/// Something to point at, not yet placed on its source: code, a declaration, or a call in the host.
struct Place {
    std::vector<dpu::Pc> calls;                 ///< As Inspector::callStack gives it.
    const engine::Variable* variable = nullptr; ///< If set, its declaration is meant.
    std::vector<engine::HostStack::Frame> host; ///< Likewise.
};

/// When something first happened.
struct Occurrence {
    std::string dpu; ///< "0000-00".
    int tasklet = engine::kNoTasklet;
    std::uint32_t launch = 0;
    std::uint64_t record = 0;
    std::uint64_t executeIndex = 0;
    std::optional<std::uint64_t> seed;     ///< Of the schedule, unless that was the default.
    std::string trace;                     ///< Its path. A stored report keeps neither this nor what follows.
    dpu::Pc pc = 0;                        ///< The instruction, which may have run before `record`.
    int otherTasklet = engine::kNoTasklet; ///< Of a race.
    dpu::Pc otherPc = 0;
};

/// The bytes that a finding is about.
struct Subject {
    struct Bytes {
        std::uint32_t address = 0;
        std::uint32_t size = 0;
    };
    struct Dma {
        std::uint32_t wram = 0;
        std::uint32_t mram = 0;
    };
    struct Stack {
        int tasklet = engine::kNoTasklet;
        std::uint32_t base = 0;
        std::uint32_t size = 0;
        std::uint32_t pointer = 0;
    };

    std::string object; ///< The variable's name, if it has one.
    std::string space;  ///< "wram" or "mram"; empty if the finding is about no bytes.
    std::uint32_t address = 0;
    std::uint32_t size = 0;
    std::optional<std::int64_t> offset; ///< In the object.
    std::optional<std::int64_t> index;  ///< In the object, if it is an array.
    bool write = false;
    bool unmapped = false;       ///< The bytes leave their memory.
    std::optional<Bytes> part;   ///< Those at fault, if only some of a DMA's or a host copy's are.
    std::optional<Bytes> source; ///< For a value from MRAM: the variable that it was fetched from.
    std::optional<Dma> dma;      ///< The addresses that a DMA asked for.
    std::optional<Stack> stack;  ///< For a move of the stack pointer.
};

/// All hits of one rule at one site of one program on one DPU. The texts describe one of them: the first, or the
/// one that the rule's `keep` prefers.
struct Hit {
    struct Note {
        std::string message;
        Place place;
        bool showsCallers = false;
    };

    std::string rule;
    Severity severity = Severity::Error;
    engine::EventKind event = engine::EventKind::Access;
    std::string message;
    std::string label; ///< A few words to put under the expression.
    std::string help;
    const engine::Program* program = nullptr;
    Place place;
    std::vector<Note> notes;
    Subject subject;
    std::vector<engine::VariableValue> variables;
    std::vector<engine::HistoryLine> history;
    std::uint64_t count = 0;
    std::uint64_t minCount = 1;
    std::set<int> tasklets;
    Occurrence first;
    engine::SharedStack launcher;     ///< The host's call of the launch, if that is known,
    std::uint32_t hostLaunch = 0;     ///< and its number in that process.
    std::optional<std::int64_t> kept; ///< Of two hits at one location, the one with the greater value is shown.
};

/// Lines and columns count from 1, columns in bytes; the end column is exclusive. 0 is "unknown".
struct Location {
    std::string file; ///< Relative to the project if inside it. Empty without debug information.
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::uint32_t endLine = 0;
    std::uint32_t endColumn = 0;

    /// The whole of the file as the numbers refer to it. A stored report does not keep it.
    std::shared_ptr<const std::string> text;

    auto key() const { return std::tie(file, line, column, endLine, endColumn); }
    auto operator<=>(const Location& other) const { return key() <=> other.key(); }
    bool operator==(const Location& other) const { return key() == other.key(); }
    bool contains(const Location& other) const;
};

/// What keeps a finding from being shown.
enum class Silence : std::uint8_t { None, Comment, Config, Baseline };
constexpr std::array<std::string_view, 4> kSilenceNames = {"none", "comment", "config", "baseline"};

/// The repair that an editor offers.
enum class Fix : std::uint8_t { None, AlignForDma };
constexpr std::array<std::string_view, 2> kFixNames = {"none", "align-for-dma"};

/// The hits of one rule at one place in the source, over all tasklets, launches and DPUs.
struct Finding {
    struct Frame {
        std::string function;
        Location location;
        std::uint32_t address = 0; ///< In the ELF.
    };
    struct Related {
        std::string message;
        Location location;
        bool isDeclaration = false;
    };
    struct Value {
        std::string name;
        std::string text;
    };
    struct Moment {
        Location location;
        std::vector<std::string> effects;
    };
    /// The process in which it first happened, and its launch.
    struct Host {
        std::string command; ///< Empty if it is the one that dpucheck started.
        std::uint32_t launch = 0;
        std::vector<Frame> stack;

        bool empty() const { return command.empty() && launch == 0; }
    };

    std::string rule;
    Severity severity = Severity::Error;
    std::string message;
    std::string label;
    std::string help;
    Location location;
    std::string expression;   ///< The source text of `location`.
    std::vector<Frame> stack; ///< The user's code only, innermost first, inlined calls too.
    std::vector<Related> related;
    std::vector<Value> values;
    std::vector<Moment> history;
    Subject subject;
    std::uint64_t count = 0;
    std::uint64_t minCount = 1;
    std::set<int> tasklets;
    std::set<std::string> dpus;
    Occurrence first;
    Host host;
    bool isLead = false;   ///< Its rule `leads`.
    bool isAdvice = false; ///< Its rule is `advice`.
    bool isTotal = false;  ///< It is about the whole run, so it has no count worth showing.
    std::optional<std::int64_t> kept;
    /// Names the rule and the statement, wherever it moves and however it is laid out or compiled.
    std::string fingerprint;
    std::set<std::string> objects;                       ///< The `subject.object` of each hit.
    engine::EventKind event = engine::EventKind::Access; ///< A stored report does not keep it.
    std::optional<std::uint64_t> failsUnder;             ///< A seed under which this race occurs and the host fails.
    Silence silence = Silence::None;
    bool isUnusedSuppression = false; ///< The hint of a Silencer, which no rule stands behind.
    /// As its rule has them. A stored report keeps neither.
    Fix fix = Fix::None;
    bool completesRun = false;
    bool isMisplaced = false;             ///< The source is not that of the build. A stored report does not keep it.
    bool isOfEarlierRun = false;          ///< Than the last one. Likewise.
    std::shared_ptr<const Config> config; ///< The one that judged it. Likewise.
    std::string program;                  ///< The executable, if `location` has no file.

    /// The location, else the executable.
    Location nearestFile() const { return location.file.empty() ? Location{program} : location; }
    void forEachLocation(const std::function<void(Location&)>& visit);
};

} // namespace dpucheck::rules
