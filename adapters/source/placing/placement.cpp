// From instructions and declarations to ranges of source.

#include "adapters/source/evidence/mentions.h"
#include "adapters/source/placing/fingerprint.h"
#include "adapters/source/placing/nearby_lines.h"
#include "adapters/source/placing/values.h"
#include "adapters/source/program_sources.h"
#include "base/text.h"
#include "dpu/isa/instruction.h"
#include "rules/fields/words.h"

#include <algorithm>
#include <utility>

namespace dpucheck::adapters {

struct ProgramSources::Spot {
    rules::Location location;
    const SourceFile* file = nullptr; ///< Null if the source is missing or edited.
    Extent extent;
    const Node* expression = nullptr; ///< If `extent` is one.

    void cover(const SourceFile& text, Extent range) {
        const SourceFile::Position begin = text.positionOf(range.begin);
        const SourceFile::Position last = text.positionOf(range.end - 1);
        location = {location.file, begin.line, begin.column, last.line, last.column + 1, text.text()};
        extent = range;
    }
};

namespace {

const engine::Scope* userScopeAt(const engine::Program& program, dpu::Pc pc) {
    return pc < program.code.size() ? program.code[pc].userScope() : nullptr;
}

/// Whether a hit, or with none a note, is about the function that starts at `pc` rather than its first instruction.
bool meansFunction(const engine::Program& program, dpu::Pc pc, const rules::Hit* hit) {
    const engine::Function* function = pc < program.code.size() ? program.code[pc].function : nullptr;
    if (!function || function->runtime || function->code.begin != pc || program.code[pc].scopes.empty())
        return false;
    if (hit && (hit->event == engine::EventKind::Stack || hit->event == engine::EventKind::Transfer ||
                hit->event == engine::EventKind::TaskletEnd || hit->event == engine::EventKind::LaunchEnd ||
                hit->event == engine::EventKind::Rerun))
        return true;
    return program.code[pc].scopes.size() == 1 && program.code[pc].scopes.front().at.column == 0;
}

Focus focusOf(const engine::Slot& slot, const rules::Hit* hit) {
    if (!hit || slot.scopes.front().runtime)
        return adapters::focusOf(slot);
    if (hit->event == engine::EventKind::Access)
        return hit->subject.write ? Focus::Write : Focus::Read;
    return hit->event == engine::EventKind::Use ? Focus::Use : adapters::focusOf(slot);
}

bool belongsToRuntime(const engine::Program& program, const engine::Variable& variable) {
    const auto owns = [&](const engine::Function& function) {
        return function.runtime &&
               std::ranges::any_of(function.locals, [&](const engine::Local& local) { return &local == &variable; });
    };
    return std::ranges::any_of(program.functions, owns) ||
           std::ranges::any_of(program.globals,
                               [&](const engine::Global& one) { return &one == &variable && one.runtime; });
}

const engine::Scope* firstUserScope(const engine::Program& program, const std::vector<dpu::Pc>& calls) {
    for (const dpu::Pc pc : calls)
        if (const engine::Scope* scope = userScopeAt(program, pc))
            return scope;
    return nullptr;
}

} // namespace

ProgramSources::Spot ProgramSources::spotOfLine(const engine::SourcePoint& point) const {
    if (point.line == 0 || point.file >= program_.files.size())
        return {};
    const Source& from = source(point.file);
    Spot spot{.location = {from.name, point.line, from.file ? 0 : point.column}};
    spot.location.text = from.file ? from.file->text() : nullptr;
    if (from.file)
        if (const Extent line = from.file->codeOfLine(point.line); !line.empty())
            spot.cover(*from.file, line);
    if (from.trusted())
        spot.file = from.file.get();
    return spot;
}

ProgramSources::Spot ProgramSources::spotOfName(const engine::SourcePoint& point, std::string_view name) const {
    Spot spot = spotOfLine(point);
    if (!spot.file)
        return spot;
    std::optional<Extent> best;
    for (const std::string_view word : wordsOf(spot.file->code(spot.extent))) {
        if (word != name)
            continue;
        // Not the tag in `struct node node`, nor a member of that name.
        const std::size_t begin = word.data() - spot.file->code().data();
        const Node* token = spot.file->tokenAt(begin);
        const bool declares = token && token->type == "identifier" && token->role == "declarator";
        if (declares || !best)
            best = Extent{begin, begin + word.size()};
        if (declares)
            break;
    }
    if (best)
        spot.cover(*spot.file, *best);
    return spot;
}

ProgramSources::Spot ProgramSources::spotOfCode(dpu::Pc pc, const engine::Scope& scope, Focus focus) const {
    const engine::SourcePoint point = lineNear(program_, pc, scope);
    Spot spot = spotOfLine(point);
    if (!spot.file)
        return spot;
    if (const Node* token = spot.file->tokenAt(SourceFile::Position{point.line, point.column}))
        spot.expression = expressionAt(*token, focus);
    if (spot.expression)
        spot.cover(*spot.file, spot.expression->extent);
    return spot;
}

std::optional<ProgramSources::Spot> ProgramSources::spotOfMoved(dpu::Pc pc, const rules::Hit& hit, bool isNote) const {
    const std::lock_guard lock(accessesMutex_);
    const engine::Global* global = program_.findGlobal(hit.subject.object);
    const bool isOfAccess = hit.event == engine::EventKind::Access || hit.event == engine::EventKind::Race ||
                            (hit.event == engine::EventKind::Use && isNote);
    const auto origin = global && isOfAccess && hit.subject.offset
                            ? accesses_.originOfMoved(pc, *global, *hit.subject.offset)
                            : std::nullopt;
    if (!origin)
        return std::nullopt;
    const Source& from = source(origin->file);
    Spot spot{.location = {from.name}, .file = from.file.get(), .expression = origin->node};
    spot.cover(*from.file, origin->node->extent);
    return spot;
}

ProgramSources::Spot ProgramSources::spotOfPlace(const rules::Place& place, const rules::Hit& of, bool isNote) const {
    const rules::Hit* hit = isNote ? nullptr : &of;
    if (!place.host.empty())
        return {.location = tree_.locate(place.host.front(), kept_.get())};
    if (place.variable && !belongsToRuntime(program_, *place.variable))
        if (Spot spot = spotOfName(place.variable->declared, place.variable->name); spot.location.line != 0)
            return spot;
    if (place.variable && !hit)
        return {};
    for (std::size_t level = 0; level < place.calls.size(); ++level) {
        const dpu::Pc pc = place.calls[level];
        const engine::Scope* scope = userScopeAt(program_, pc);
        if (!scope)
            continue;
        const engine::Slot& slot = program_.code[pc];
        if (std::optional<Spot> moved = level == 0 ? spotOfMoved(pc, of, isNote) : std::nullopt)
            return *moved;
        if (level == 0 && meansFunction(program_, pc, hit) && slot.function->declared.line != 0)
            return spotOfName(slot.function->declared, slot.scopes.back().function);
        if (hit && scope->at.line == 0) {
            const auto namesSubject = [&](const engine::SourcePoint& point) {
                const Spot line = spotOfLine(point);
                return line.file && std::ranges::count(wordsOf(line.file->code(line.extent)), hit->subject.object) > 0;
            };
            if (const std::optional<engine::SourcePoint> point = nearestLine(program_, pc, *scope, namesSubject))
                return spotOfLine(*point);
        }
        return spotOfCode(pc, *scope, level > 0 ? Focus::Call : focusOf(slot, hit));
    }
    return {};
}

std::vector<rules::Finding::Frame> ProgramSources::stackOf(const rules::Hit& hit) const {
    std::vector<rules::Finding::Frame> frames;
    const std::vector<dpu::Pc>& calls = hit.place.calls;
    for (std::size_t level = 0; level < calls.size(); ++level) {
        const dpu::Pc pc = calls[level];
        if (!userScopeAt(program_, pc))
            continue;
        const std::vector<engine::Scope>& scopes = program_.code[pc].scopes;
        const bool whole = level == 0 && meansFunction(program_, pc, &hit);
        for (const engine::Scope& scope : scopes)
            if (!scope.runtime && (!whole || &scope == &scopes.back()))
                frames.push_back(
                    {std::string(scope.function), spotOfCode(pc, scope, Focus::Call).location, dpu::elfAddressOf(pc)});
    }
    // With no code of the user's on the stack, the runtime's is all there is to show.
    if (frames.empty() && !calls.empty()) {
        const engine::Function* function =
            calls.front() < program_.code.size() ? program_.code[calls.front()].function : nullptr;
        frames.push_back({function ? function->name : "", {}, dpu::elfAddressOf(calls.front())});
    }
    return frames;
}

std::vector<rules::Finding::Frame> ProgramSources::stackOf(std::span<const engine::HostStack::Frame> host) const {
    std::vector<rules::Finding::Frame> frames;
    for (const engine::HostStack::Frame& frame : host)
        frames.push_back({frame.function, tree_.locate(frame, kept_.get())});
    return frames;
}

void ProgramSources::addCallersOf(const rules::Hit::Note& note, rules::Finding& finding) const {
    const std::vector<rules::Finding::Frame> frames = stackOf(rules::Hit{.place = note.place});
    for (std::size_t level = 1; level < frames.size(); ++level)
        finding.related.push_back({base::concat(note.message, ": `", frames[level - 1].function, "` is called here"),
                                   frames[level].location});
}

rules::Finding ProgramSources::place(const rules::Hit& hit) const {
    noteChangedRecords();
    const Spot spot = spotOfPlace(hit.place, hit, false);
    rules::Finding finding{.rule = hit.rule,
                           .severity = hit.severity,
                           .message = hit.message,
                           .label = hit.label,
                           .help = hit.help,
                           .location = spot.location,
                           .stack = hit.place.host.empty() ? stackOf(hit) : stackOf(hit.place.host),
                           .subject = hit.subject,
                           .count = hit.count,
                           .minCount = hit.minCount,
                           .tasklets = hit.tasklets,
                           .dpus = {hit.first.dpu},
                           .first = hit.first,
                           .kept = hit.kept,
                           .objects = {objectOf(hit)},
                           .event = hit.event};
    if (hit.launcher)
        finding.host = {hit.launcher->command, hit.hostLaunch, stackOf(hit.launcher->frames)};
    if (spot.file)
        finding.expression = spot.file->text(spot.extent);
    finding.fingerprint =
        spot.file && !spot.extent.empty() ? fingerprintOf(finding, *spot.file, spot.extent) : fingerprintOf(finding);
    if (spot.file && spot.expression)
        finding.values = valuesIn(*spot.file, *spot.expression, hit);
    if (!hit.place.variable && hit.place.host.empty() && !finding.stack.empty())
        finding.stack.front().location = spot.location;
    for (const rules::Hit::Note& note : hit.notes) {
        finding.related.push_back(
            {note.message, spotOfPlace(note.place, hit, true).location, note.place.variable != nullptr});
        if (note.showsCallers)
            addCallersOf(note, finding);
    }
    if (const engine::Scope* scope = hit.place.variable ? nullptr : firstUserScope(program_, hit.place.calls);
        scope && scope->at.line != 0 && !source(scope->at.file).misfit.empty())
        finding.related.push_back({"the file was edited since the build, so this may not be the line that ran", {}});
    finding.isMisplaced = spot.location.text && !spot.file && hit.place.host.empty();
    if (finding.location.file.empty())
        finding.program = tree_.project().display(executable_);
    for (const engine::HistoryLine& line : hit.history)
        if (const engine::Scope* scope = userScopeAt(program_, line.pc))
            finding.history.push_back(
                {spotOfLine(lineNear(program_, line.pc, *scope)).location, rules::effectsInWords(line)});
    return finding;
}

} // namespace dpucheck::adapters
