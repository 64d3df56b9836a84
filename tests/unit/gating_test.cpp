// Gating changes no result: random rules give the same hits on real traces with it and without.

#include "adapters/trace/trace_file.h"
#include "check/program_finder.h"
#include "engine/text.h"
#include "judge_fixture.h"
#include "rules/fields.h"

#include <algorithm>
#include <random>

using namespace dpucheck;
using namespace dpucheck::test;

namespace {

/// A trace, read once and replayed under many configs.
class Recording final : private TraceDecoder::Client {
public:
    Recording(const std::filesystem::path& project, const std::string& trace)
        : trace_(project / trace), finder_(Config{}, optionsOf(project)) {
        readTraceFile(trace_, false, [&](std::span<const std::byte> bytes, std::uint64_t) {
            bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
            return true;
        });
    }

    std::vector<Hit> replay(const Config& config, Judge::Gating gating) {
        const auto displayPath = [](const Program& program, std::uint32_t file) {
            return std::filesystem::path(program.files[file]).filename().string();
        };
        judge_ = std::make_unique<Judge>(config, "0000-00", displayPath, gating);
        TraceDecoder decoder(*this);
        decoder.feed(bytes_);
        decoder.flush();
        std::vector<Hit> hits = judge_->hits();
        machine_.reset();
        judge_.reset();
        return hits;
    }

private:
    static CheckOptions optionsOf(const std::filesystem::path& project) {
        CheckOptions options;
        options.project = project;
        return options;
    }
    Machine& allocate(const Chip& chip) override {
        machine_ = std::make_unique<Machine>(chip, ReplayOptions{}, *judge_);
        return *machine_;
    }
    void load(const LoadedCode& code) override {
        const Executable* executable = std::get<const Executable*>(finder_.find(trace_, code));
        machine_->load(*executable->program, &executable->sources);
    }

    std::filesystem::path trace_;
    ProgramFinder finder_;
    std::vector<std::byte> bytes_;
    std::unique_ptr<Judge> judge_;
    std::unique_ptr<Machine> machine_;
};

/// Writes well-typed conditions on one event. They compare its fields with values that the trace really has, since
/// arbitrary ones would seldom match.
class Conditions {
public:
    Conditions(EventKind event, Recording& recording, std::mt19937& random) : random_(random) {
        for (const Field& field : fieldTable())
            if ((field.events & eventSet(event)) != 0 && field.type <= ValueType::String)
                // Those that gating reasons about come up more often.
                fields_.insert(fields_.end(), field.possible ? 8 : 1, &field);
        std::string yaml = "rules:\n";
        for (const Field* field : std::set(fields_.begin(), fields_.end()))
            yaml += concat("  ", field->name, ": {event: ", nameOf(event), ", message: '{", field->name, "}'}\n");
        for (const Hit& hit : recording.replay(Trial::configOf(yaml, Trial::Rules::OwnOnly), Judge::Gating::Off))
            seen_[hit.rule].insert(hit.message);
    }

    bool happens() const { return !seen_.empty(); }

    std::string condition(int depth) {
        if (depth == 0)
            return atom();
        const std::string left = condition(depth - 1);
        const std::string right = condition(static_cast<int>(random_() % depth));
        switch (random_() % 6) {
        case 0: return concat("not (", left, ')');
        case 1: return concat('(', left, " or ", right, ')');
        case 2: return concat("if(", left, ", ", right, ", ", atom(), ')');
        default: return concat(left, " and ", right);
        }
    }

private:
    template <typename Range>
    typename Range::value_type pick(const Range& range) {
        return *std::next(range.begin(), static_cast<std::ptrdiff_t>(random_() % range.size()));
    }
    std::string valueOf(const std::string& field) { return pick(seen_.at(field)); }

    std::string atom() {
        const std::string function = valueOf("function");
        switch (random_() % 20) {
        case 0: return concat("within('", function, "')");
        case 1: return std::string(pick(Names{"holding()", "holding('odd_bins')", "within('mram_*')"}));
        default: break;
        }
        const Field& field = *pick(fields_);
        if (field.type == ValueType::Bool)
            return concat(pick(Names{"", "not "}), field.name);
        return field.type == ValueType::Int ? onNumber(field.name) : onString(field.name);
    }

    std::string onNumber(const std::string& field) {
        const std::string_view comparison = pick(Names{" == ", " == ", " != ", " < ", " <= ", " > ", " >= "});
        const std::string value = valueOf(field);
        if (random_() % 2 == 0)
            return concat(field, comparison, value);
        const std::string_view op = pick(Names{" + ", " - ", " * ", " / ", " % ", " & ", " | ", " ^ ", " << ", " >> "});
        const std::string_view operand = pick(Names{"0", "1", "3", "7", "8", "16", "63", "-1", "-8", "tasklet"});
        if (random_() % 3 == 0)
            return concat('(', operand, op, field, ')', comparison, '(', operand, op, value, ')');
        return concat('(', field, op, operand, ')', comparison, '(', value, op, operand, ')');
    }

    std::string onString(const std::string& field) {
        const std::string value = valueOf(field);
        switch (random_() % 4) {
        case 0: return concat(field, " != '", value, '\'');
        case 1: return concat(field, " matches '", value.substr(0, 2), "*'");
        case 2: return concat(field, " in ['", value, "', '", valueOf(field), "']");
        default: return concat(field, " == '", value, '\'');
        }
    }

    std::mt19937& random_;
    std::vector<const Field*> fields_;
    std::map<std::string, std::set<std::string>> seen_;
};

std::string described(const std::vector<Hit>& hits) {
    std::string text;
    for (const Hit& hit : hits) {
        text += concat(hit.rule, ": ", hit.message, " x", hit.count, " from record ", hit.first.record, " at");
        for (const Pc pc : hit.place.calls)
            text += concat(' ', pc);
        for (const int tasklet : hit.tasklets)
            text += concat(" t", tasklet);
        text += '\n';
    }
    return text;
}

void checkRandomRules(const std::string& project, const std::string& trace) {
    std::mt19937 random(1);
    Recording recording(std::filesystem::path(TEST_DATA "/" + project).lexically_normal(), trace);
    int matching = 0;
    int quiet = 0;
    for (const EventKind event :
         {EventKind::Access, EventKind::Dma, EventKind::Stack, EventKind::Lock, EventKind::Call, EventKind::Alloc}) {
        Conditions conditions(event, recording, random);
        const int rounds = event == EventKind::Access ? 200 : 40;
        for (int round = 0; round < rounds && conditions.happens(); ++round) {
            // One rule at a time, or another would ask for the events that this one wrongly goes without.
            std::string yaml = concat("rules:\n  r:\n    event: ", nameOf(event), "\n    message: '{tasklet}'\n");
            yaml += concat("    when: |\n      ", conditions.condition(round % 4), '\n');
            if (round % 5 == 0)
                yaml += concat("    unless: |\n      ", conditions.condition(0), '\n');
            CAPTURE(project);
            CAPTURE(yaml);
            const Config config =
                Trial::configOf(yaml, round % 7 == 0 ? Trial::Rules::BuiltInToo : Trial::Rules::OwnOnly);
            const std::vector<Hit> expected = recording.replay(config, Judge::Gating::Off);
            CHECK(described(recording.replay(config, Judge::Gating::On)) == described(expected));
            ++(std::ranges::count(expected, "r", &Hit::rule) != 0 ? matching : quiet);
        }
    }
    CHECK(matching > 50);
    CHECK(quiet > 50);
}

} // namespace

TEST_CASE("gating changes no result on real traces") {
    checkRandomRules("../../examples/factors", "traces/trace-0000-00");
    for (const char* project : {"ring", "gating/histogram", "gating/pool", "gating/heap-dma", "gating/overflow"})
        checkRandomRules(project, "trace-0000-00.xz");
}
