#include "server/features/comment_hints.h"

#include "base/folder_walk.h"
#include "check/silencing.h"
#include "server/text/paths.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

class CommentJudge {
public:
    CommentJudge(const Outcome& outcome, std::string name, Sources& sources)
        : outcome_(outcome), name_(std::move(name)), file_(resolved(outcome.project / name_)), sources_(sources) {}

    void addHints(const rules::Config& config, std::vector<rules::Finding>& hints) {
        for (adapters::IgnoreComment comment : sources_.ignoreComments(file_)) {
            comment.location.file = name_;
            if ((!config.findRule(comment.rule) && isOf(config)) ||
                (outcome_.status.state == Status::State::Clean && config.findRule(comment.rule) && !isUsed(comment) &&
                 ran(comment)))
                hints.push_back(check::hintOf(comment, config));
        }
    }

private:
    /// A subproject has rules of its own.
    bool isOf(const rules::Config& config) const {
        const std::optional<std::filesystem::path> nearest = rules::findConfig(file_.parent_path());
        return !nearest || nearest == config.file || !base::isInside(*nearest, config.folder);
    }

    bool isUsed(const adapters::IgnoreComment& comment) {
        const auto isSilenced = [&](const rules::Finding& finding) {
            if (finding.rule != comment.rule || finding.location.file != name_)
                return false;
            const Range range = sources_.locate(file_, finding.location).range;
            return comment.silences(finding.rule, range.start.line + 1, range.end.line + 1);
        };
        const rules::Report& report = outcome_.report;
        return std::ranges::any_of(report.findings, isSilenced) || std::ranges::any_of(report.silenced, isSilenced) ||
               std::ranges::any_of(report.belowMinCount, isSilenced);
    }

    bool ran(const adapters::IgnoreComment& comment) {
        for (const auto& [written, profile] : outcome_.profiles) {
            const auto found = profile.files.find(name_);
            if (found == profile.files.end() || found->second.isMisplaced)
                continue;
            for (const auto& [line, count] : found->second.lines)
                if (const std::uint32_t now = sources_.lineOf(file_, found->second.text, line).value_or(0);
                    count != 0 && comment.firstLine <= now && now <= comment.lastLine)
                    return true;
        }
        return false;
    }

    const Outcome& outcome_;
    std::string name_;
    std::filesystem::path file_;
    Sources& sources_;
};

} // namespace

std::vector<rules::Finding> hintsOnComments(const Outcome& outcome, const rules::Config& config, Sources& sources) {
    std::set<std::string> names;
    for (const auto& [written, profile] : outcome.profiles)
        for (const auto& [name, file] : profile.files)
            names.insert(name);
    for (const rules::Silencer& silencer : outcome.report.silencers)
        if (isProgramSource(silencer.hint.location.file))
            names.insert(silencer.hint.location.file);
    std::vector<rules::Finding> hints;
    for (const std::string& name : names)
        CommentJudge(outcome, name, sources).addHints(config, hints);
    return hints;
}

} // namespace dpucheck::server
