#include "check/silencing.h"

#include "adapters/source/placing/fingerprint.h"
#include "base/glob.h"
#include "base/text.h"
#include "engine/machine.h"

#include <algorithm>

namespace dpucheck::check {
namespace {

using Globs = std::vector<std::string>;

/// A hit that has no such name is not selected, even by `*`.
bool selects(const Globs& globs, std::string_view name, decltype(base::matchesGlob) matches = base::matchesGlob) {
    const auto fits = [&](const std::string& glob) { return !name.empty() && matches(glob, std::string(name)); };
    return globs.empty() || std::ranges::any_of(globs, fits);
}

bool applies(const rules::Suppression& entry, const rules::Hit& hit, const rules::Finding& finding,
             const std::string& file) {
    return selects(entry.rules, hit.rule) && selects(entry.files, file, base::matchesPath) &&
           selects(entry.functions, finding.stack.empty() ? "" : finding.stack.front().function) &&
           selects(entry.objects, hit.subject.object) && entry.isWithin(*hit.program, hit.place.calls);
}

bool applies(const adapters::IgnoreComment& comment, const rules::Finding& finding) {
    const rules::Location& at = finding.location;
    return comment.location.file == at.file && comment.silences(finding.rule, at.line, at.endLine);
}

rules::Finding hintAt(const rules::Location& location, std::string message, std::string help) {
    return {.rule = std::string(rules::kUnusedSuppression),
            .severity = rules::Severity::Hint,
            .message = std::move(message),
            .help = std::move(help),
            .location = location,
            .fingerprint = adapters::digestOf(
                {rules::kUnusedSuppression, location.file, base::concat(location.line, ':', location.column)}),
            .isUnusedSuppression = true};
}

} // namespace

rules::Finding hintOf(const adapters::IgnoreComment& comment, const rules::Config& config) {
    if (config.findRule(comment.rule))
        return hintAt(comment.location, base::concat("there is no `", comment.rule, "` finding here to ignore"),
                      "Remove the rule from the comment, unless another run needs it.");
    return hintAt(comment.location,
                  comment.rule.empty() ? "this comment names no rule, so it ignores nothing"
                                       : config.unknownRule(comment.rule),
                  "Write `dpucheck: ignore RULE[, RULE] -- reason`; --list-rules shows the rules.");
}

void noteCommentsRun(const Executable& executable, const engine::Machine& machine, CommentsRun& run) {
    const std::vector<adapters::IgnoreComment>& comments = executable.sources.ignoreComments();
    if (comments.empty())
        return;
    const engine::Program& program = *executable.program;
    const engine::Usage usage = machine.usage();
    std::set<std::pair<std::string_view, std::uint32_t>> lines;
    for (std::size_t pc = 0; pc < std::min(usage.code.size(), program.code.size()); ++pc)
        for (const engine::Scope& scope : program.code[pc].scopes)
            if (usage.code[pc].instructions != 0 && scope.at.line != 0 && scope.at.file < program.files.size())
                lines.emplace(program.files[scope.at.file], scope.at.line);
    for (const adapters::IgnoreComment& comment : comments) {
        const std::string_view file = program.files[comment.file];
        if (lines.lower_bound({file, comment.firstLine}) != lines.upper_bound({file, comment.lastLine}))
            run.insert(&comment);
    }
}

rules::Silence Silencing::judge(const rules::Hit& hit, const rules::Finding& finding, const Executable& executable) {
    rules::Silence silence = rules::Silence::None;
    for (const rules::Suppression& entry : executable.config->suppressions)
        if (applies(entry, hit, finding, executable.nameInConfig(finding.location.file))) {
            usedSuppressions_.insert(&entry);
            silence = rules::Silence::Config;
        }
    for (const adapters::IgnoreComment& comment : executable.sources.ignoreComments())
        if (applies(comment, finding)) {
            usedComments_.insert(&comment);
            silence = rules::Silence::Comment;
        }
    const bool isInHost = !hit.place.host.empty() || finding.location.file.ends_with(".py");
    return isInHost && adapters::isIgnoredInHost(finding) ? rules::Silence::Comment : silence;
}

rules::Finding Silencing::findingOf(const rules::Hit& hit, const Executable& executable) {
    rules::Finding finding = executable.sources.place(hit);
    const rules::Rule& rule = *executable.config->findRule(hit.rule);
    finding.silence = judge(hit, finding, executable);
    finding.isAdvice = rule.isAdvice;
    finding.isLead = rule.leads;
    finding.fix = rule.fix;
    finding.completesRun = rule.completesRun;
    finding.config = executable.config;
    return finding;
}

std::vector<rules::Silencer> Silencing::silencersOf(const Executable& executable, const CommentsRun& run) const {
    const rules::Config& config = *executable.config;
    std::vector<rules::Silencer> silencers;
    for (const rules::Suppression& entry : config.suppressions) {
        const rules::Origin& at = entry.origin;
        silencers.push_back(
            {hintAt({executable.project.display(at.file), at.line, at.column, at.line, at.endColumn},
                    "this entry of `suppress` silenced nothing", "Remove it, unless another run needs it."),
             usedSuppressions_.contains(&entry)});
    }
    for (const adapters::IgnoreComment& comment : executable.sources.ignoreComments())
        if (const bool used = usedComments_.contains(&comment);
            used || run.contains(&comment) || !config.findRule(comment.rule))
            silencers.push_back({hintOf(comment, config), used});
    return silencers;
}

} // namespace dpucheck::check
