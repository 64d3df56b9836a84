// Input: an expression, which becomes a rule's condition and a message. What compiles is then reasoned
// about and evaluated.

#include "rules/config/config.h"
#include "rules/fields/facts.h"
#include "rules/judge/judge.h"
#include "rules/language/compiler.h"

namespace {

using namespace dpucheck;

struct EmptyScene final : rules::Scene {
    std::vector<dpu::Pc> callStack(engine::Site) const override { return {0}; }
    bool holds(int, std::string_view) const override { return false; }
    std::vector<engine::VariableValue> variables(int, dpu::Pc) const override { return {}; }
    std::vector<engine::HistoryLine> history(int) const override { return {}; }
    std::uint32_t launch() const override { return 1; }
    std::uint64_t record() const override { return 0; }
    std::uint64_t executeIndex() const override { return 0; }
};

rules::YamlNode nodeOf(const std::string& text) {
    return {.kind = rules::YamlNode::Kind::Text,
            .file = std::make_shared<rules::YamlFile>("fuzzed.yaml", text),
            .text = text,
            .plain = true};
}

void judgeAnAccess(const rules::Config& config) {
    engine::Program program;
    program.files = {""};
    program.code.push_back({0, nullptr, {{"main", {}, false}}});
    rules::Judge judge(config, "0000-00", [](const engine::Program&, std::uint32_t) { return std::string(); });
    judge.programLoaded(program);
    judge.wantsAccessesAt(0, true, 4);
    engine::AccessEvent event;
    event.tasklet = 0;
    event.site = 0;
    event.size = 4;
    judge.judge(event, EmptyScene());
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    const rules::YamlNode name = nodeOf("small"), macro = nodeOf("access.size < 8");
    for (const bool asCondition : {true, false}) {
        rules::Mistakes mistakes;
        rules::Compiler compiler(mistakes);
        compiler.defineMacro(name, macro);
        rules::Trigger trigger;
        if (asCondition)
            trigger.when = compiler.compile(nodeOf(text), engine::EventKind::Access, rules::ValueType::Bool);
        else
            trigger.message = compiler.compileTemplate(nodeOf("{" + text + "}"), engine::EventKind::Access);
        if (mistakes.sorted().empty())
            judgeAnAccess({.rules = {rules::Rule{.id = "fuzzed", .triggers = {trigger}}}});
    }
    return 0;
}
