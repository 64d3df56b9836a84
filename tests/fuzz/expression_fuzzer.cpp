// Input: an expression, which becomes a rule's condition and a message. What compiles is then reasoned
// about and evaluated.

#include "rules/compiler.h"
#include "rules/config.h"
#include "rules/facts.h"
#include "rules/judge.h"

namespace {

using namespace dpucheck;

struct EmptyScene final : Scene {
    std::vector<Pc> callStack(Site) const override { return {0}; }
    bool holds(int, std::string_view) const override { return false; }
    std::vector<VariableValue> variables(int) const override { return {}; }
    std::vector<HistoryLine> history(int) const override { return {}; }
    std::uint32_t launch() const override { return 1; }
    std::uint64_t record() const override { return 0; }
    std::uint64_t executeIndex() const override { return 0; }
};

YamlNode nodeOf(const std::string& text) {
    return {.kind = YamlNode::Kind::Text,
            .file = std::make_shared<YamlFile>("fuzzed.yaml", text),
            .text = text,
            .plain = true};
}

void judgeAnAccess(const Config& config) {
    Program program;
    program.files = {""};
    program.code.push_back({0, nullptr, {{"main", {}, false}}});
    Judge judge(config, "0000-00", [](const Program&, std::uint32_t) { return std::string(); });
    judge.programLoaded(program);
    judge.wantsAccessesAt(0, true, 4);
    AccessEvent event;
    event.tasklet = 0;
    event.site = 0;
    event.size = 4;
    judge.judge(event, EmptyScene());
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    const YamlNode name = nodeOf("small"), macro = nodeOf("access.size < 8");
    for (const bool asCondition : {true, false}) {
        Mistakes mistakes;
        Compiler compiler(mistakes);
        compiler.defineMacro(name, macro);
        Trigger trigger;
        if (asCondition)
            trigger.when = compiler.compile(nodeOf(text), EventKind::Access, ValueType::Bool);
        else
            trigger.message = compiler.compileTemplate(nodeOf("{" + text + "}"), EventKind::Access);
        if (mistakes.sorted().empty())
            judgeAnAccess({.rules = {Rule{.id = "fuzzed", .triggers = {trigger}}}});
    }
    return 0;
}
