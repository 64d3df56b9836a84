#pragma once

// A small made-up program and replay, for testing rules on events written by hand.

#include "rules/fields/facts.h"
#include "rules/judge/judge.h"

#include <doctest/doctest.h>

namespace dpucheck::test {

using ConfigFiles = std::map<std::string, std::string>;

/// Loads `/project/.dpucheck.yaml` from memory.
inline rules::ConfigResult loadTexts(const std::string& text, ConfigFiles files = {}) {
    files["/project/.dpucheck.yaml"] = text;
    return rules::loadConfig(".dpucheck.yaml", "/project", [&](const std::filesystem::path& path) {
        const auto found = files.find(path.string());
        return found == files.end() ? std::nullopt : std::optional(found->second);
    });
}

/// `main` (main.c) calls `scale` (lib/scale.c), which has `helper` inlined and calls the runtime's `memcpy`.
struct SampleProgram : engine::Program {
    static constexpr dpu::Pc kMain = 0, kScale = 1, kHelper = 2, kMemcpy = 3;

    SampleProgram() {
        files = {"main.c", "lib/scale.c"};
        const engine::Type& integer = types.emplace_back(engine::Type{engine::Type::Kind::Signed, 4, nullptr, {}});
        const engine::Type& array = types.emplace_back(engine::Type{engine::Type::Kind::Array, 20, &integer, {}});
        globals.push_back({{"factors", &array, 20, {0, 5, 0}}, dpu::Space::Wram, 0xd8});
        globals.push_back({{"total", &integer, 4, {0, 6, 0}}, dpu::Space::Wram, 0xec});
        locks.push_back({"guard", 0, 1});
        code = {{0, nullptr, {{"main", {0, 16, 1}, false}}},
                {0, nullptr, {{"scale", {1, 11, 1}, false}}},
                {0, nullptr, {{"helper", {1, 3, 1}, false}, {"scale", {1, 12, 1}, false}}},
                {0, nullptr, {{"memcpy", {}, true}}}};
    }

    /// Four bytes at `offset` of a global.
    engine::AccessEvent access(dpu::Pc pc, std::size_t global, int offset, bool write = false) const {
        engine::AccessEvent event;
        event.site = engine::makeSite(0, pc);
        event.tasklet = 0;
        event.isCurrent = true;
        event.object.kind = engine::Object::Kind::Global;
        event.object.variable = &globals[global];
        event.object.address = globals[global].address;
        event.object.size = globals[global].size;
        event.address = event.object.address + offset;
        event.size = 4;
        event.write = write;
        event.touched[0] = {dpu::Space::Wram, event.address, event.address + 4};
        return event;
    }
};

struct SampleScene : rules::Scene {
    std::vector<dpu::Pc> callStack(engine::Site site) const override {
        if (engine::pcOf(site) == SampleProgram::kMemcpy)
            return {SampleProgram::kMemcpy, SampleProgram::kScale, SampleProgram::kMain};
        return engine::pcOf(site) == SampleProgram::kMain
                   ? std::vector<dpu::Pc>{engine::pcOf(site)}
                   : std::vector<dpu::Pc>{engine::pcOf(site), SampleProgram::kMain};
    }
    bool holds(int tasklet, std::string_view mutex) const override {
        return tasklet == 1 && (mutex.empty() || mutex == "guard");
    }
    std::vector<engine::VariableValue> variables(int, dpu::Pc) const override { return {}; }
    std::vector<engine::HistoryLine> history(int) const override { return {}; }
    std::uint32_t launch() const override { return 1; }
    std::uint64_t record() const override { return now; }
    std::uint64_t executeIndex() const override { return now; }

    std::uint64_t now = 0;
};

/// A judge of the sample program.
struct Trial {
    enum class Rules : std::uint8_t { OwnOnly, BuiltInToo };

    explicit Trial(const std::string& yaml, rules::Judge::Gating gating = rules::Judge::Gating::On,
                   Rules rules = Rules::OwnOnly)
        : config(configOf(yaml, rules)),
          judge(
              config, "0000-00", [](const engine::Program& of, std::uint32_t file) { return of.files[file]; }, gating) {
        judge.programLoaded(program);
        judge.launchStarted();
    }

    static rules::Config configOf(const std::string& yaml, Rules rules) {
        const rules::ConfigResult result = loadTexts(yaml);
        for (const rules::Mistake& mistake : result.mistakes)
            FAIL(mistake.file, ":", mistake.line, ": ", mistake.message, " in ", mistake.lineText);
        rules::Config loaded = *result.config;
        for (rules::Rule& rule : loaded.rules)
            rule.enabled = rule.enabled && (!rule.builtin || rules == Rules::BuiltInToo);
        return loaded;
    }

    /// Delivers the event as that of a new instruction.
    void step(const engine::Event& event) {
        ++scene.now;
        judge.judge(event, scene);
    }

    /// "message x count" for each hit.
    std::string outcome() const {
        std::string text;
        for (const rules::Hit& hit : judge.hits())
            text += (text.empty() ? "" : "; ") + hit.message + " x" + std::to_string(hit.count);
        return text;
    }

    SampleProgram program;
    SampleScene scene;
    rules::Config config;
    rules::Judge judge;
};

} // namespace dpucheck::test
