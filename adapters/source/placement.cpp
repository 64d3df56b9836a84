// From instructions and declarations to ranges of source.

#include "adapters/source/fingerprint.h"
#include "adapters/source/mentions.h"
#include "adapters/source/program_sources.h"
#include "adapters/source/values.h"
#include "engine/instruction.h"

#include <algorithm>
#include <utility>

namespace dpucheck {

struct ProgramSources::Spot {
    Location location;
    const SourceFile* file = nullptr; ///< Null if the source is missing or edited.
    Extent extent;
    const Node* expression = nullptr; ///< If `extent` is one.

    void cover(const SourceFile& text, Extent range) {
        const SourceFile::Position begin = text.positionOf(range.begin);
        const SourceFile::Position last = text.positionOf(range.end - 1);
        location = {location.file, begin.line, begin.column, last.line, last.column + 1};
        extent = range;
    }
};

namespace {

std::uint32_t addressOf(Pc pc) {
    return 0x80000000U + 8U * pc;
}

const Scope* userScopeAt(const Program& program, Pc pc) {
    return pc < program.code.size() ? program.code[pc].userScope() : nullptr;
}

/// Whether a hit, or with none a note, is about the function that starts at `pc` rather than its first instruction.
bool meansFunction(const Program& program, Pc pc, const Hit* hit) {
    const Function* function = pc < program.code.size() ? program.code[pc].function : nullptr;
    if (!function || function->runtime || function->code.begin != pc || program.code[pc].scopes.empty())
        return false;
    if (hit && (hit->event == EventKind::Stack || hit->event == EventKind::Transfer ||
                hit->event == EventKind::TaskletEnd || hit->event == EventKind::LaunchEnd))
        return true;
    return program.code[pc].scopes.size() == 1 && program.code[pc].scopes.front().at.column == 0;
}

Focus focusOf(const Slot& slot) {
    if (slot.scopes.front().runtime)
        return Focus::Call;
    switch (decode(slot.word).opcode) {
    case Opcode::Load: return Focus::Read;
    case Opcode::Store: return Focus::Write;
    case Opcode::Call: return Focus::Call;
    default: return Focus::Any;
    }
}

Focus focusOf(const Slot& slot, const Hit* hit) {
    if (!hit || slot.scopes.front().runtime)
        return focusOf(slot);
    if (hit->event == EventKind::Access)
        return hit->subject.write ? Focus::Write : Focus::Read;
    return hit->event == EventKind::Use ? Focus::Use : focusOf(slot);
}

/// The line of the nearest code of the same function that `suits`.
template <typename Predicate>
std::optional<SourcePoint> nearestLine(const Program& program, Pc pc, const Scope& scope, Predicate suits) {
    const Function* function = program.code[pc].function;
    for (int distance = 1; function && distance < function->code.end - function->code.begin; ++distance)
        for (const int other : {pc + distance, pc - distance})
            if (other >= 0 && function->code.contains(other) && std::cmp_less(other, program.code.size()))
                for (const Scope& near : program.code[other].scopes)
                    if (near.function == scope.function && near.at.line != 0 && suits(near.at))
                        return SourcePoint{near.at.file, near.at.line, 0};
    return std::nullopt;
}

/// Code that the optimiser merged from several lines has none of its own.
SourcePoint lineNear(const Program& program, Pc pc, const Scope& scope) {
    const Function* function = program.code[pc].function;
    if (scope.at.line != 0 || !function)
        return scope.at;
    return nearestLine(program, pc, scope, [](const SourcePoint&) { return true; })
        .value_or(SourcePoint{function->declared.file, function->declared.line, 0});
}

bool belongsToRuntime(const Program& program, const Variable& variable) {
    const auto owns = [&](const Function& function) {
        return function.runtime &&
               std::ranges::any_of(function.locals, [&](const Local& local) { return &local == &variable; });
    };
    return std::ranges::any_of(program.functions, owns) ||
           std::ranges::any_of(program.globals, [&](const Global& one) { return &one == &variable && one.runtime; });
}

const Scope* firstUserScope(const Program& program, const std::vector<Pc>& calls) {
    for (const Pc pc : calls)
        if (const Scope* scope = userScopeAt(program, pc))
            return scope;
    return nullptr;
}

} // namespace

std::optional<Mentions> ProgramSources::mentionsAt(Pc pc) const {
    const Scope* scope = userScopeAt(program_, pc);
    if (!scope)
        return std::nullopt;
    const SourcePoint point = lineNear(program_, pc, *scope);
    const SourceFile* file = spotOfLine(point).file;
    if (!file)
        return std::nullopt;
    Mentions mentions = mentionsIn(*file, {point.line, point.column}, focusOf(program_.code[pc]));
    if (scope->at.line == 0)
        mentions.statement.clear();
    return mentions;
}

ProgramSources::Spot ProgramSources::spotOfLine(const SourcePoint& point) const {
    if (point.line == 0 || point.file >= program_.files.size())
        return {};
    const Source& from = source(point.file);
    Spot spot{.location = {from.name, point.line, from.file ? 0 : point.column}};
    if (from.file)
        if (const Extent line = from.file->codeOfLine(point.line); !line.empty())
            spot.cover(*from.file, line);
    if (from.trusted())
        spot.file = from.file.get();
    return spot;
}

ProgramSources::Spot ProgramSources::spotOfName(const SourcePoint& point, std::string_view name) const {
    Spot spot = spotOfLine(point);
    if (!spot.file)
        return spot;
    std::optional<Extent> best;
    for (const std::string_view word : wordsOf(spot.file->code(spot.extent))) {
        if (word != name)
            continue;
        // Not the tag in `struct node node`, nor a member of that name.
        const std::size_t begin = word.data() - spot.file->code().data();
        const Node* token = spot.file->syntax().tokenAt(begin);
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

ProgramSources::Spot ProgramSources::spotOfCode(Pc pc, const Scope& scope, Focus focus) const {
    const SourcePoint point = lineNear(program_, pc, scope);
    Spot spot = spotOfLine(point);
    if (const Node* token = spot.file ? spot.file->tokenAt({point.line, point.column}) : nullptr)
        spot.expression = expressionAt(*token, focus);
    if (spot.expression)
        spot.cover(*spot.file, spot.expression->extent);
    return spot;
}

/// `hit` is null for a note, of which only the place is known.
ProgramSources::Spot ProgramSources::spotOfPlace(const Place& place, const Hit* hit) const {
    if (place.variable && !belongsToRuntime(program_, *place.variable))
        if (Spot spot = spotOfName(place.variable->declared, place.variable->name); spot.location.line != 0)
            return spot;
    if (place.variable && !hit)
        return {};
    for (std::size_t level = 0; level < place.calls.size(); ++level) {
        const Pc pc = place.calls[level];
        const Scope* scope = userScopeAt(program_, pc);
        if (!scope)
            continue;
        const Slot& slot = program_.code[pc];
        if (level == 0 && meansFunction(program_, pc, hit) && slot.function->declared.line != 0)
            return spotOfName(slot.function->declared, slot.scopes.back().function);
        if (hit && scope->at.line == 0) {
            const auto namesSubject = [&](const SourcePoint& point) {
                const Spot line = spotOfLine(point);
                return line.file && std::ranges::count(wordsOf(line.file->code(line.extent)), hit->subject.object) > 0;
            };
            if (const std::optional<SourcePoint> point = nearestLine(program_, pc, *scope, namesSubject))
                return spotOfLine(*point);
        }
        return spotOfCode(pc, *scope, level > 0 ? Focus::Call : focusOf(slot, hit));
    }
    return {};
}

std::vector<Finding::Frame> ProgramSources::stackOf(const Hit& hit) const {
    std::vector<Finding::Frame> frames;
    const std::vector<Pc>& calls = hit.place.calls;
    for (std::size_t level = 0; level < calls.size(); ++level) {
        const Pc pc = calls[level];
        if (!userScopeAt(program_, pc))
            continue;
        const std::vector<Scope>& scopes = program_.code[pc].scopes;
        const bool whole = level == 0 && meansFunction(program_, pc, &hit);
        for (const Scope& scope : scopes)
            if (!scope.runtime && (!whole || &scope == &scopes.back()))
                frames.push_back(
                    {std::string(scope.function), spotOfCode(pc, scope, Focus::Call).location, addressOf(pc)});
    }
    // With no code of the user's on the stack, the runtime's is all there is to show.
    if (frames.empty() && !calls.empty()) {
        const Function* function =
            calls.front() < program_.code.size() ? program_.code[calls.front()].function : nullptr;
        frames.push_back({function ? function->name : "", {}, addressOf(calls.front())});
    }
    return frames;
}

Finding ProgramSources::place(const Hit& hit) const {
    const Spot spot = spotOfPlace(hit.place, &hit);
    Finding finding{.rule = hit.rule,
                    .severity = hit.severity,
                    .message = hit.message,
                    .label = hit.label,
                    .help = hit.help,
                    .location = spot.location,
                    .stack = stackOf(hit),
                    .subject = hit.subject,
                    .count = hit.count,
                    .minCount = hit.minCount,
                    .tasklets = hit.tasklets,
                    .dpus = {hit.first.dpu},
                    .first = hit.first,
                    .kept = hit.kept,
                    .objects = {objectOf(hit)}};
    if (spot.file)
        finding.expression = spot.file->text(spot.extent);
    finding.fingerprint =
        spot.file && !spot.extent.empty() ? fingerprintOf(finding, *spot.file, spot.extent) : fingerprintOf(finding);
    if (spot.expression)
        finding.values = valuesIn(*spot.file, *spot.expression, hit);
    if (!hit.place.variable && !finding.stack.empty())
        finding.stack.front().location = spot.location;
    for (const Hit::Note& note : hit.notes)
        finding.related.push_back(
            {note.message, spotOfPlace(note.place, nullptr).location, note.place.variable != nullptr});
    if (const Scope* scope = hit.place.variable ? nullptr : firstUserScope(program_, hit.place.calls);
        scope && scope->at.line != 0 && !source(scope->at.file).misfit.empty())
        finding.related.push_back({"the file was edited since the build, so this may not be the line that ran", {}});
    for (const HistoryLine& line : hit.history)
        if (const Scope* scope = userScopeAt(program_, line.pc))
            finding.history.push_back({spotOfLine(lineNear(program_, line.pc, *scope)).location, line.effects});
    return finding;
}

} // namespace dpucheck
