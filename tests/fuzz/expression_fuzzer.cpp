// Input: an expression, which becomes a rule's condition, a macro and a message. What compiles is then reasoned
// about and evaluated.

#include "engine/text.h"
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

std::string singleQuoted(std::string_view text) {
    std::string quoted = "'";
    for (const char letter : text)
        quoted += letter == '\'' ? "''" : letter == '\n' ? " " : std::string(1, letter);
    return quoted + "'";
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
    const std::string expression(data, data + size);
    for (const std::string& use : {concat("when: ", singleQuoted(expression), ", message: m"),
                                   concat("message: ", singleQuoted("{" + expression + "}"))}) {
        const std::string text = concat("lists: {names: [a, b]}\nmacros: {small: access.size < 8}\n",
                                        "rules: {fuzzed: {event: access, ", use, "}}\n");
        const ConfigResult loaded = loadConfig("fuzzed.yaml", TEST_DATA, [&](const auto&) { return text; });
        if (loaded.mistakes.empty())
            judgeAnAccess(*loaded.config);
    }
    return 0;
}
