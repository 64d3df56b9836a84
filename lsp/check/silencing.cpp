#include "check/silencing.h"

#include "adapters/source/fingerprint.h"
#include "engine/text.h"
#include "rules/glob.h"
#include "rules/yaml_tree.h"

#include <algorithm>

namespace dpucheck {
namespace {

using Globs = std::vector<std::string>;

/// A hit that has no such name is not selected, even by `*`.
bool selects(const Globs& globs, std::string_view name, decltype(matchesGlob) matches = matchesGlob) {
    const auto fits = [&](const std::string& glob) { return !name.empty() && matches(glob, std::string(name)); };
    return globs.empty() || std::ranges::any_of(globs, fits);
}

bool isWithin(const Globs& globs, const Hit& hit) {
    const auto named = [&](const Scope& scope) { return selects(globs, scope.function); };
    return globs.empty() || std::ranges::any_of(hit.place.calls, [&](Pc pc) {
               return pc < hit.program->code.size() && std::ranges::any_of(hit.program->code[pc].scopes, named);
           });
}

bool applies(const Suppression& entry, const Hit& hit, const Finding& finding) {
    return selects(entry.rules, hit.rule) && selects(entry.files, finding.location.file, matchesPath) &&
           selects(entry.functions, finding.stack.empty() ? "" : finding.stack.front().function) &&
           selects(entry.objects, hit.subject.object) && isWithin(entry.within, hit);
}

bool applies(const IgnoreComment& comment, const Finding& finding) {
    const Location& at = finding.location;
    return comment.rule == finding.rule && comment.location.file == at.file && at.line <= comment.lastLine &&
           std::max(at.line, at.endLine) >= comment.firstLine;
}

Finding hintAt(const Location& location, std::string message, std::string help) {
    return {.rule = std::string(kUnusedSuppression),
            .severity = Severity::Hint,
            .message = std::move(message),
            .help = std::move(help),
            .location = location,
            .fingerprint = digestOf({kUnusedSuppression, location.file, concat(location.line, ':', location.column)})};
}

Finding hintOf(const IgnoreComment& comment, const Config& config) {
    if (config.findRule(comment.rule))
        return hintAt(comment.location, concat("there is no `", comment.rule, "` finding here to ignore"),
                      "Remove the rule from the comment, unless another run needs it.");
    std::vector<std::string_view> ids;
    ids.reserve(config.rules.size());
    for (const Rule& rule : config.rules)
        ids.emplace_back(rule.id);
    return hintAt(comment.location,
                  comment.rule.empty() ? "this comment names no rule, so it ignores nothing"
                                       : Mistakes().unknown("rule", comment.rule, ids),
                  "Write `dpucheck: ignore RULE[, RULE] -- reason`; --list-rules shows the rules.");
}

} // namespace

void noteCommentsRun(const Executable& executable, const Machine& machine, CommentsRun& run) {
    const std::vector<IgnoreComment>& comments = executable.sources.ignoreComments();
    if (comments.empty())
        return;
    const Program& program = *executable.program;
    const Usage usage = machine.usage();
    std::set<std::pair<std::string_view, std::uint32_t>> lines;
    for (std::size_t pc = 0; pc < std::min(usage.code.size(), program.code.size()); ++pc)
        for (const Scope& scope : program.code[pc].scopes)
            if (usage.code[pc].instructions != 0 && scope.at.line != 0 && scope.at.file < program.files.size())
                lines.emplace(program.files[scope.at.file], scope.at.line);
    for (const IgnoreComment& comment : comments) {
        const std::string_view file = program.files[comment.file];
        if (lines.lower_bound({file, comment.firstLine}) != lines.upper_bound({file, comment.lastLine}))
            run.insert(&comment);
    }
}

Silence Silencing::judge(const Hit& hit, const Finding& finding, const Executable& executable) {
    Silence silence = Silence::None;
    for (const Suppression& entry : config_.suppressions)
        if (applies(entry, hit, finding)) {
            usedSuppressions_.insert(&entry);
            silence = Silence::Config;
        }
    for (const IgnoreComment& comment : executable.sources.ignoreComments())
        if (applies(comment, finding)) {
            usedComments_.insert(&comment);
            silence = Silence::Comment;
        }
    return silence;
}

std::vector<Silencer> Silencing::suppressions() const {
    std::vector<Silencer> silencers;
    for (const Suppression& entry : config_.suppressions) {
        const Origin& at = entry.origin;
        silencers.push_back(
            {hintAt({project_.display(at.file), at.line, at.column, at.line, at.endColumn},
                    "this entry of `suppress` silenced nothing", "Remove it, unless another run needs it."),
             usedSuppressions_.contains(&entry)});
    }
    return silencers;
}

std::vector<Silencer> Silencing::comments(const Executable& executable, const CommentsRun& run) const {
    std::vector<Silencer> silencers;
    for (const IgnoreComment& comment : executable.sources.ignoreComments())
        if (const bool used = usedComments_.contains(&comment);
            used || run.contains(&comment) || !config_.findRule(comment.rule))
            silencers.push_back({hintOf(comment, config_), used});
    return silencers;
}

} // namespace dpucheck
