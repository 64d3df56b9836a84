#include "base/text.h"
#include "judge_fixture.h"

#include <random>

using namespace dpucheck;
using namespace dpucheck::test;

namespace {

constexpr dpu::Pc kMain = SampleProgram::kMain;
constexpr dpu::Pc kScale = SampleProgram::kScale;

std::string accessRule(const std::string& when) {
    return "rules:\n  r:\n    event: access\n    message: m\n    when: |\n      " + when;
}

bool wantsAnything(Trial& trial) {
    rules::Judge& judge = trial.judge;
    bool wants = judge.wantsOrdinaryStack(0, 1024) || judge.wantsAccessesTo(engine::Object::Kind::Stack, nullptr) ||
                 judge.wantsAccessesTo(engine::Object::Kind::Heap, nullptr);
    for (const engine::EventKind kind :
         {engine::EventKind::Access, engine::EventKind::Dma, engine::EventKind::Call, engine::EventKind::Lock})
        wants = wants || judge.wantsOrdinary(kind);
    for (const engine::Global& global : trial.program.globals)
        wants = wants || judge.wantsAccessesTo(engine::Object::Kind::Global, &global);
    for (dpu::Pc pc = 0; pc <= SampleProgram::kMemcpy; ++pc)
        wants = wants || judge.wantsAccessesAt(pc, false, 4) || judge.wantsAccessesAt(pc, true, 4);
    return wants;
}

/// Counts the hits on a spread of ordinary accesses, delivered only if wanted, as in a replay.
std::uint64_t hitsOf(const rules::Config& config, const SampleProgram& program, rules::Judge::Gating gating) {
    rules::Judge judge(
        config, "0000-00", [](const engine::Program& of, std::uint32_t file) { return of.files[file]; }, gating);
    judge.programLoaded(program);
    SampleScene scene;
    for (int n = 0; n < 72; ++n) {
        const dpu::Pc pc = n % 4;
        const std::size_t global = n / 4 % 3;
        engine::AccessEvent event = program.access(pc, global % 2, global == 0 ? n % 5 * 4 : 0, n / 12 % 2 == 0);
        event.tasklet = n / 24;
        if (global == 2)
            event.object = {};
        ++scene.now;
        if (judge.wantsAccessesAt(pc, event.write, event.size) ||
            (global != 2 && judge.wantsAccessesTo(engine::Object::Kind::Global, &program.globals[global])))
            judge.judge(event, scene);
    }
    std::uint64_t count = 0;
    for (const rules::Hit& hit : judge.hits())
        count += hit.count;
    return count;
}

class RandomConditions {
public:
    std::string condition(int depth) {
        switch (random_() % (depth > 0 ? 6 : 3)) {
        case 0:
            return pick({"within('scale')", "within('x')", "function == 'helper'", "object.name == 'total'", "true",
                         "access.kind == 'write'", "file matches 'lib/*'", "holding('guard')", "access.outside",
                         "object.kind in ['heap', 'none']", "function == object.name", "access.dma"});
        case 1:
        case 2: return base::concat(number(depth), pick({" < ", " == ", " >= ", " != "}), number(depth - 1));
        case 3: return base::concat("not (", condition(depth - 1), ')');
        default: return base::concat('(', condition(depth - 1), pick({" and ", " or "}), condition(depth - 1), ')');
        }
    }

private:
    std::string pick(const std::vector<std::string>& options) { return options[random_() % options.size()]; }

    std::string number(int depth) {
        if (depth <= 0 || random_() % 3 == 0)
            return pick({"0", "1", "4", "8", "-3", "11", "0x7fffffffffffffff", "tasklet", "line", "access.size",
                         "access.address", "object.size", "object.offset", "object.index"});
        if (random_() % 8 == 0)
            return base::concat("if(", condition(depth - 1), ',', number(depth - 1), ',', number(depth - 1), ')');
        return base::concat('(', number(depth - 1), pick({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}),
                            number(depth - 1), ')');
    }

    std::mt19937 random_{7};
};

} // namespace

TEST_CASE("repeats merge over tasklets and loads, and `keep` chooses the one described") {
    Trial trial("rules: {r: {event: access, message: '{object.index}', keep: {max: object.index}}}");
    for (const int index : {1, 3, 2}) {
        engine::AccessEvent event = trial.program.access(kScale, 0, 4 * index);
        event.tasklet = index;
        trial.step(event);
        trial.judge.programLoaded(trial.program);
    }
    CHECK(trial.outcome() == "3 x3");
    CHECK(trial.judge.hits().at(0).tasklets == std::set{1, 2, 3});
    CHECK(trial.judge.hits().at(0).first.tasklet == 1);
}

TEST_CASE("a rule outranks another within one instruction, whichever comes first") {
    Trial trial("rules:\n  a: {event: access, when: object.name == 'total', message: a, outranks: [b]}\n"
                "  b: {event: access, when: object.name == 'factors', message: 'b{object.index}'}");
    for (const std::size_t first : {0, 1}) {
        trial.step(trial.program.access(kScale, first, 0));
        trial.judge.judge(trial.program.access(kScale, 1 - first, 0), trial.scene);
    }
    CHECK(trial.outcome() == "a x2");
    trial.step(trial.program.access(kScale, 0, 4));
    CHECK(trial.outcome() == "b1 x1; a x2");
}

TEST_CASE("marked bytes hide later hits until the next launch, but not a rule's own repeats") {
    Trial trial("rules: {r: {event: access, message: '{function}', hides: {rules: r, touching: bytes}}}");
    for (const dpu::Pc pc : {kScale, kMain, kScale})
        trial.step(trial.program.access(pc, 0, 0));
    CHECK(trial.outcome() == "scale x2");
    trial.step(trial.program.access(SampleProgram::kHelper, 0, 4));
    trial.judge.launchStarted();
    trial.step(trial.program.access(kMain, 0, 0));
    CHECK(trial.outcome() == "scale x2; helper x1; main x1");
}

TEST_CASE("overrides apply by the file of the user's code") {
    Trial trial("rules: {r: {event: access, message: '{function}', severity: off}}\n"
                "overrides: [{files: lib/**, rules: {r: {severity: hint, unless: function == 'helper'}}}]");
    for (dpu::Pc pc = 0; pc <= SampleProgram::kMemcpy; ++pc)
        trial.step(trial.program.access(pc, 0, 0));
    CHECK(trial.outcome() == "scale x1; scale x1");
    CHECK(trial.judge.hits().at(0).severity == rules::Severity::Hint);
}

TEST_CASE("a change reaches further triggers: `unless` where it fits, and `when` drops them") {
    const std::string rule = "rules: {r: {event: access, message: a, also: [{event: call, message: c}]}}\n";
    const auto outcomeWith = [&](const std::string& change) {
        Trial trial(rule + "overrides: [{files: '**', rules: {r: {" + change + "}}}]");
        engine::CallEvent call;
        call.site = engine::makeSite(0, kMain);
        trial.step(trial.program.access(kScale, 0, 0));
        trial.step(call);
        return trial.outcome();
    };
    CHECK(outcomeWith("unless: function == 'main'") == "a x1");
    CHECK(outcomeWith("unless: access.size == 4") == "c x1");
    CHECK(outcomeWith("when: true") == "a x1");
}

TEST_CASE("the built-in rules, and rules that cannot match, want no ordinary event") {
    Trial builtIn("", rules::Judge::Gating::On, Trial::Rules::BuiltInToo);
    CHECK(!wantsAnything(builtIn));
    for (const char* when : {"tasklet == 99", "access.size > 4096", "within('absent')", "object.name == 'absent'",
                             "line == 99999", "holding('absent')", "object.dead", "access.region == 'null'"}) {
        Trial trial(accessRule(when));
        CHECK_MESSAGE(!wantsAnything(trial), when);
    }
}

TEST_CASE("a rule is gated by object if it can be, else by instruction") {
    Trial byObject(accessRule("object.name == 'total'"));
    CHECK(byObject.judge.wantsAccessesTo(engine::Object::Kind::Global, &byObject.program.globals[1]));
    CHECK(!byObject.judge.wantsAccessesTo(engine::Object::Kind::Global, &byObject.program.globals[0]));
    CHECK(!byObject.judge.wantsAccessesAt(kScale, true, 4));
    Trial byInstruction(accessRule("function == 'scale' and access.kind == 'write'"));
    CHECK(byInstruction.judge.wantsAccessesAt(kScale, true, 4));
    CHECK(!byInstruction.judge.wantsAccessesAt(kScale, false, 4));
    CHECK(!byInstruction.judge.wantsAccessesAt(kMain, true, 4));
}

TEST_CASE("gating changes no result") {
    RandomConditions conditions;
    std::string yaml = "rules:\n";
    for (int i = 0; i < 1500; ++i) {
        yaml += base::concat("  r", i, ": {event: access, message: r", i, ", when: \"", conditions.condition(i % 4),
                             "\"}\n");
    }
    const rules::Config all = Trial::configOf(yaml, Trial::Rules::OwnOnly);
    const SampleProgram program;
    for (const rules::Rule& rule : all.rules) {
        rules::Config one;
        one.rules = {rule};
        CHECK_MESSAGE(hitsOf(one, program, rules::Judge::Gating::On) == hitsOf(one, program, rules::Judge::Gating::Off),
                      rule.triggers.front().whenText);
    }
}
