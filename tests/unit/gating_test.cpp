// Gating changes no result: random rules give the same hits on real traces with it and without.

#include "base/text.h"
#include "judge_fixture.h"
#include "recording.h"
#include "rules/fields/fields.h"

#include <algorithm>
#include <random>

using namespace dpucheck;
using namespace dpucheck::test;

namespace {

/// Writes well-typed conditions on one event. They compare its fields with values that the trace really has, since
/// arbitrary ones would seldom match.
class Conditions {
public:
    Conditions(engine::EventKind event, Recording& recording, std::mt19937& random) : random_(random) {
        for (const rules::Field& field : rules::fieldTable())
            if ((field.events & rules::eventSet(event)) != 0 && field.type <= rules::ValueType::String)
                // Those that gating reasons about come up more often.
                fields_.insert(fields_.end(), field.possible ? 8 : 1, &field);
        std::string yaml = "rules:\n";
        for (const rules::Field* field : std::set(fields_.begin(), fields_.end()))
            yaml += base::concat("  ", field->name, ": {event: ", rules::nameOf(event), ", message: '{", field->name,
                                 "}'}\n");
        for (const rules::Hit& hit :
             recording.replay(Trial::configOf(yaml, Trial::Rules::OwnOnly), rules::Judge::Gating::Off))
            seen_[hit.rule].insert(hit.message);
    }

    bool happens() const { return !seen_.empty(); }

    std::string condition(int depth) {
        if (depth == 0)
            return atom();
        const std::string left = condition(depth - 1);
        const std::string right = condition(static_cast<int>(random_() % depth));
        switch (random_() % 6) {
        case 0: return base::concat("not (", left, ')');
        case 1: return base::concat('(', left, " or ", right, ')');
        case 2: return base::concat("if(", left, ", ", right, ", ", atom(), ')');
        default: return base::concat(left, " and ", right);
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
        case 0: return base::concat("within('", function, "')");
        case 1: return std::string(pick(rules::Names{"holding()", "holding('odd_bins')", "within('mram_*')"}));
        default: break;
        }
        const rules::Field& field = *pick(fields_);
        if (field.type == rules::ValueType::Bool)
            return base::concat(pick(rules::Names{"", "not "}), field.name);
        return field.type == rules::ValueType::Int ? onNumber(field.name) : onString(field.name);
    }

    std::string onNumber(const std::string& field) {
        const std::string_view comparison = pick(rules::Names{" == ", " == ", " != ", " < ", " <= ", " > ", " >= "});
        const std::string value = valueOf(field);
        if (random_() % 2 == 0)
            return base::concat(field, comparison, value);
        const std::string_view op =
            pick(rules::Names{" + ", " - ", " * ", " / ", " % ", " & ", " | ", " ^ ", " << ", " >> "});
        const std::string_view operand = pick(rules::Names{"0", "1", "3", "7", "8", "16", "63", "-1", "-8", "tasklet"});
        if (random_() % 3 == 0)
            return base::concat('(', operand, op, field, ')', comparison, '(', operand, op, value, ')');
        return base::concat('(', field, op, operand, ')', comparison, '(', value, op, operand, ')');
    }

    std::string onString(const std::string& field) {
        const std::string value = valueOf(field);
        switch (random_() % 4) {
        case 0: return base::concat(field, " != '", value, '\'');
        case 1: return base::concat(field, " matches '", value.substr(0, 2), "*'");
        case 2: return base::concat(field, " in ['", value, "', '", valueOf(field), "']");
        default: return base::concat(field, " == '", value, '\'');
        }
    }

    std::mt19937& random_;
    std::vector<const rules::Field*> fields_;
    std::map<std::string, std::set<std::string>> seen_;
};

void checkRandomRules(const std::string& project, const std::string& trace) {
    std::mt19937 random(1);
    Recording recording(std::filesystem::path(TEST_DATA "/" + project).lexically_normal(), trace);
    int matching = 0;
    int quiet = 0;
    for (const engine::EventKind event : {engine::EventKind::Access, engine::EventKind::Dma, engine::EventKind::Stack,
                                          engine::EventKind::Lock, engine::EventKind::Call, engine::EventKind::Alloc}) {
        Conditions conditions(event, recording, random);
        const int rounds = event == engine::EventKind::Access ? 200 : 40;
        for (int round = 0; round < rounds && conditions.happens(); ++round) {
            // One rule at a time, or another would ask for the events that this one wrongly goes without.
            std::string yaml =
                base::concat("rules:\n  r:\n    event: ", rules::nameOf(event), "\n    message: '{tasklet}'\n");
            yaml += base::concat("    when: |\n      ", conditions.condition(round % 4), '\n');
            if (round % 5 == 0)
                yaml += base::concat("    unless: |\n      ", conditions.condition(0), '\n');
            CAPTURE(project);
            CAPTURE(yaml);
            const rules::Config config =
                Trial::configOf(yaml, round % 7 == 0 ? Trial::Rules::BuiltInToo : Trial::Rules::OwnOnly);
            const std::vector<rules::Hit> expected = recording.replay(config, rules::Judge::Gating::Off);
            CHECK(described(recording.replay(config, rules::Judge::Gating::On)) == described(expected));
            ++(std::ranges::count(expected, "r", &rules::Hit::rule) != 0 ? matching : quiet);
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
