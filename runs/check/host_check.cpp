#include "check/host_check.h"

#include "adapters/source/placing/fingerprint.h"
#include "check/silencing.h"
#include "rules/fields/facts.h"
#include "rules/judge/judge.h"

#include <numeric>

namespace dpucheck::check {
namespace {

/// Past so many stacks, as in a deep recursion, further ones count by their innermost frame.
constexpr std::size_t kMostStacks = 1024, kMostFrames = 64;

std::unique_ptr<const engine::Program> programOf(const engine::HostStack& stack) {
    auto program = std::make_unique<engine::Program>();
    program->name = std::filesystem::path(stack.program).filename();
    for (const engine::HostStack::Frame& frame : stack.frames) {
        const auto file =
            static_cast<std::uint32_t>(std::ranges::find(program->files, frame.file) - program->files.begin());
        if (file == program->files.size())
            program->files.push_back(frame.file);
        program->code.push_back({.scopes = {{program->names.emplace_back(frame.function), {file, frame.line}}}});
    }
    if (program->code.empty())
        program->code.push_back({.scopes = {{}}});
    return program;
}

} // namespace

class HostCheck::Caller final : private rules::Scene {
public:
    Caller(ProgramFinder& finder, const engine::HostStack& stack, std::shared_ptr<const adapters::KeptSources> kept,
           Dockets& dockets)
        : executable_(finder.sources(), finder.configs(), programOf(stack), stack.program, std::move(kept)),
          judge_(*executable_.config, "", [this](const engine::Program&, std::uint32_t file) {
              return executable_.nameInConfig(executable_.sources.displayPath(file));
          }) {
        const rules::Config& config = *executable_.config;
        if (!dockets.contains(&config))
            dockets[&config] = rules::Docket::ofAnyProgram(config);
        judge_.use(config, dockets[&config]);
        judge_.programLoaded(*executable_.program);
    }

    bool judge(const engine::Event& event, std::uint64_t number, const std::string& command) {
        const std::size_t before = judge_.revision();
        number_ = number;
        judge_.judge(event, *this);
        if (judge_.revision() != before)
            commands_.emplace(number, command);
        return judge_.revision() != before;
    }

    rules::Report report() const {
        rules::Report report;
        Silencing silencing;
        for (const rules::Hit& hit : judge_.hits()) {
            rules::Finding& finding = report.findings.emplace_back(silencing.findingOf(hit, executable_));
            finding.dpus.clear();
            if (hit.event == engine::EventKind::Cost || hit.event == engine::EventKind::HostTime)
                finding.isTotal = true;
            if (const auto command = commands_.lower_bound(hit.first.record); command != commands_.end())
                finding.host.command = command->second;
            for (rules::Finding::Frame& frame : finding.stack)
                frame.address = 0;
            if (finding.location.line != 0)
                continue;
            // Without lines, only its words tell it from the host's other findings.
            finding.stack.clear();
            finding.subject.object = finding.message;
            finding.fingerprint = adapters::fingerprintOf(finding);
        }
        report.hiders = judge_.hiders();
        // An entry that silences nothing here may be meant for the DPU's side.
        report.silencers = silencing.silencersOf(executable_, {});
        std::erase_if(report.silencers, [](const rules::Silencer& silencer) { return !silencer.used; });
        return report;
    }

private:
    std::vector<dpu::Pc> callStack(engine::Site /*site*/) const override {
        std::vector<dpu::Pc> frames(executable_.program->code.size());
        std::iota(frames.begin(), frames.end(), 0);
        return frames;
    }
    bool holds(int /*tasklet*/, std::string_view /*mutex*/) const override { return false; }
    std::vector<engine::VariableValue> variables(int /*tasklet*/, dpu::Pc /*pc*/) const override { return {}; }
    std::vector<engine::HistoryLine> history(int /*tasklet*/) const override { return {}; }
    std::uint32_t launch() const override { return 0; }
    std::uint64_t record() const override { return number_; }
    std::uint64_t executeIndex() const override { return 0; }

    Executable executable_;
    rules::Judge judge_;
    std::uint64_t number_ = 0;
    std::map<std::uint64_t, std::string> commands_; ///< By the events that brought a finding.
};

HostCheck::HostCheck(const CheckOptions& options, ProgramFinder& finder,
                     std::shared_ptr<const adapters::KeptSources> kept)
    : options_(options), finder_(finder), kept_(std::move(kept)) {}

HostCheck::~HostCheck() = default;

HostCheck::Caller& HostCheck::callerOf(engine::HostStack stack) {
    stack.command.clear();
    stack.frames.resize(std::min(stack.frames.size(), callers_.size() < kMostStacks ? kMostFrames : 1));
    if (const auto known = callers_.find(stack); known != callers_.end())
        return *known->second;
    return *callers_.emplace(stack, std::make_unique<Caller>(finder_, stack, kept_, dockets_)).first->second;
}

bool HostCheck::judge(const engine::HostStack& stack, const engine::Event& event) {
    const auto known = callers_.find(stack);
    return (known != callers_.end() ? *known->second : callerOf(stack)).judge(event, ++events_, stack.command);
}

rules::Report HostCheck::report() const {
    rules::Report sum;
    for (const auto& [stack, caller] : callers_) {
        rules::Report report = caller->report();
        options_.sift(report.findings);
        sum.absorb(std::move(report));
    }
    sum.isTimed = !time_.empty();
    if (options_.profile) {
        std::map<std::string, std::string> names;
        sum.profile.time = time_;
        sum.profile.time.rename([&](const std::string& file) {
            const auto [name, isNew] = names.try_emplace(file);
            return isNew ? name->second = finder_.sources().locate({file, 1}, kept_.get()).file : name->second;
        });
    }
    return sum;
}

} // namespace dpucheck::check
