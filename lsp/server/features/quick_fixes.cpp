#include "server/features/quick_fixes.h"

#include "adapters/source/syntax/source_file.h"
#include "base/text.h"
#include "base/uri.h"
#include "check/check.h"
#include "server/features/config_fixes.h"
#include "server/features/source_fixes.h"
#include "server/text/paths.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

class QuickFixes {
public:
    QuickFixes(const Diagnostic& finding, const Sources& sources) : finding_(finding), sources_(sources) {}

    void offerAlignment() {
        for (const Diagnostic::Related& related : finding_.related) {
            const std::optional<fs::path> path = base::pathOf(related.spot.uri);
            if (related.kind != Diagnostic::Related::Kind::Declaration || related.spot.edited == Edited::Itself ||
                !path)
                continue;
            const Document document = sources_.currentText(resolved(*path));
            const adapters::SourceFile source(document.text());
            const adapters::Extent name{document.offsetOf(related.spot.range.start, sources_.encoding()),
                                        document.offsetOf(related.spot.range.end, sources_.encoding())};
            if (const std::optional<Replacement> edit = alignForDma(source, name.begin)) {
                offer(base::concat("Declare ", source.text(name), " __dma_aligned, then rebuild"),
                      change(related.spot.uri, document, *edit));
                actions_.back()["isPreferred"] = true;
            }
        }
    }

    void offerComment(const fs::path& file) {
        const Document document = sources_.currentText(file);
        if (const std::optional<Replacement> edit =
                ignoreOnLine(adapters::SourceFile(document.text()), finding_.spot.range.start.line + 1, finding_.code))
            offer(base::concat("Ignore ", finding_.code, " here"), change(finding_.spot.uri, document, *edit));
    }

    void offerTurningOff(bool mayCreate) {
        const fs::path& folder = finding_.config->folder;
        const fs::path file = rules::findConfig(folder).value_or(folder / rules::kConfigFileName);
        const std::string uri = sources_.uri(resolved(file));
        const Document document = sources_.currentText(resolved(file));
        // A rule that is off hides nothing, and `overrides` can turn it on again. Neither goes for `suppress`.
        std::optional<Replacement> edit = turnRuleOff(document.text(), finding_.code);
        if (finding_.hidesOthers || !edit || !turnsOff(file, document.text(), *edit))
            edit = suppressRule(document.text(), finding_.code);
        if (!edit || !turnsOff(file, document.text(), *edit))
            return;
        const std::string title = base::concat("Turn ", finding_.code, " off in ", file.filename().native());
        if (sources_.configText(file)) {
            offer(title, change(uri, document, *edit));
        } else if (mayCreate) {
            const Json create = {{"kind", "create"}, {"uri", uri}};
            const Json fill = {{"textDocument", {{"uri", uri}, {"version", nullptr}}},
                               {"edits", editsOf(document, *edit)}};
            offer(title, {{"documentChanges", Json::array({create, fill})}});
        }
    }

    Json take() { return std::move(actions_); }

private:
    /// YAML can be written in many ways, so an edit is offered only after its result has been loaded.
    bool turnsOff(const fs::path& file, std::string text, const Replacement& edit) const {
        text.replace(edit.begin, edit.end - edit.begin, edit.text);
        const rules::ConfigResult result = rules::loadConfig(file, finding_.project, [&](const fs::path& other) {
            return resolved(other) == resolved(file) ? text : sources_.configText(other);
        });
        return result.mistakes.empty() && result.config->silencesAll(finding_.code);
    }

    Json editsOf(const Document& document, const Replacement& edit) const {
        const Json one = {{"range", rangeToJson(document.rangeOf(edit.begin, edit.end, sources_.encoding()))},
                          {"newText", edit.text}};
        return Json::array({one});
    }

    Json change(const std::string& uri, const Document& document, const Replacement& edit) const {
        Json workspaceEdit;
        workspaceEdit["changes"][uri] = editsOf(document, edit);
        return workspaceEdit;
    }

    void offer(const std::string& title, const Json& edit) {
        actions_.push_back({{"title", title}, {"kind", "quickfix"}, {"edit", edit}});
    }

    const Diagnostic& finding_;
    const Sources& sources_;
    Json actions_ = Json::array();
};

} // namespace

Json quickFixesFor(const Diagnostic& finding, const fs::path& file, const Sources& sources,
                   const Abilities& abilities) {
    QuickFixes fixes(finding, sources);
    if (finding.fix == rules::Fix::AlignForDma)
        fixes.offerAlignment();
    if (!check::isTraceName(file)) // Without debug information, a finding stands on its trace.
        fixes.offerComment(file);
    fixes.offerTurningOff(abilities.createsFiles);
    return fixes.take();
}

} // namespace dpucheck::server
