// Which file each recorded path stands for. placing/placement.cpp has the rest of ProgramSources.

#include "adapters/source/program_sources.h"

#include "adapters/source/evidence/mentions.h"
#include "adapters/source/files/fit.h"
#include "adapters/source/placing/nearby_lines.h"
#include "adapters/source/problems.h"
#include "adapters/source/syntax/directives.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace fs = std::filesystem;
namespace {

/// Greater for a file that shares more folders with the executable, then for one less deep.
std::pair<std::ptrdiff_t, std::ptrdiff_t> nearness(const fs::path& file, const fs::path& executable) {
    const auto parting = std::mismatch(file.begin(), file.end(), executable.begin(), executable.end()).first;
    return {std::distance(file.begin(), parting), -std::distance(parting, file.end())};
}

/// Those that define a structure, apart from the SDK's and the runtime's own.
std::set<std::uint32_t> filesOfRecords(const engine::Program& program) {
    std::set<std::uint32_t> files;
    for (const engine::Type& type : program.types)
        if (type.isUsers)
            files.insert(type.members.front().declared.file);
    return files;
}

/// Those with code or a variable of the user's.
std::set<std::uint32_t> userFilesOf(const engine::Program& program) {
    std::set<std::uint32_t> files;
    const auto add = [&](const engine::SourcePoint& point, bool runtime) {
        if (!runtime && point.line != 0 && point.file < program.files.size())
            files.insert(point.file);
    };
    for (const engine::Slot& slot : program.code)
        for (const engine::Scope& scope : slot.scopes)
            add(scope.at, scope.runtime);
    for (const engine::Global& global : program.globals)
        add(global.declared, global.runtime);
    return files;
}

} // namespace

ProgramSources::ProgramSources(const SourceTree& tree, const engine::Program& program, fs::path executable,
                               std::shared_ptr<const KeptSources> kept)
    : tree_(tree), program_(program), executable_(std::move(executable)), kept_(std::move(kept)),
      accesses_(program, [this](const engine::SourcePoint& point) { return textAt(point); }) {
    std::error_code ignored;
    executable_ = fs::absolute(executable_, ignored).lexically_normal();
}

const ProgramSources::Source& ProgramSources::source(std::uint32_t file, bool isShown) const {
    const std::lock_guard lock(mutex_);
    const std::string& recorded = program_.files.at(file);
    auto known = sources_.find(recorded);
    if (known == sources_.end())
        known = sources_.emplace(recorded, find(file)).first;
    known->second.isShown |= isShown;
    return known->second;
}

std::vector<fs::path> ProgramSources::candidatesFor(std::uint32_t file) const {
    const fs::path path = fs::path(program_.files[file]).lexically_normal();
    const std::optional<fs::path> exact = tree_.exactly(path);
    std::vector<fs::path> candidates = exact ? std::vector{*exact} : tree_.bySuffix(path);
    std::ranges::stable_sort(candidates, std::greater(), [&](const fs::path& at) { return nearness(at, executable_); });
    if (!exact && path.is_absolute())
        candidates.push_back(path);
    return candidates;
}

ProgramSources::Source ProgramSources::find(std::uint32_t file) const {
    const std::string& recorded = program_.files[file];
    if (const std::optional<SourceTree::Recalled> kept = tree_.recall(recorded, kept_.get())) {
        const Lines& changed = kept_->at(recorded).changedLines;
        return {kept->name, kept->file,     fitOf(*kept->file, program_, recorded, changed).misfit,
                false,      kept->isEdited, changed};
    }
    const fs::path path = fs::path(recorded).lexically_normal();
    const bool exact = tree_.exactly(path).has_value();
    Source best{.name = tree_.project().display(path)};
    for (const fs::path& candidate : candidatesFor(file)) {
        const std::shared_ptr<const SourceFile> text = tree_.open(candidate);
        if (!text)
            continue;
        const Fit fit = fitOf(*text, program_, recorded);
        const bool plausible = !fit.unrelated || exact || candidate == path;
        if (fit.misfit.empty() || (plausible && !best.file))
            best = {tree_.project().display(candidate), text, fit.misfit};
        if (best.trusted())
            break;
    }
    if (Realigned restored = best.misfit.empty() ? Realigned{} : withDeletedLines(*best.file, program_, recorded);
        restored.file)
        return {best.name, restored.file, "", false, true, std::move(restored.changed)};
    return best;
}

std::optional<std::string> ProgramSources::nameIfFound(std::uint32_t file) const {
    const Source& from = source(file, false);
    return from.file ? std::optional(from.name) : std::nullopt;
}

const SourceFile* ProgramSources::textAt(const engine::SourcePoint& point) const {
    if (point.line == 0 || point.file >= program_.files.size())
        return nullptr;
    const Source& from = source(point.file, false);
    return from.trusted() && !from.changedLines.contains(point.line) ? from.file.get() : nullptr;
}

bool ProgramSources::isAbsentAt(dpu::Pc pc) const {
    const engine::Scope* scope = program_.code[pc].userScope();
    return scope && scope->at.line != 0 && !textAt(scope->at);
}

engine::SourceEvidence ProgramSources::evidence() const {
    const std::lock_guard lock(accessesMutex_);
    // It is large, and the runtime's code mostly comes last.
    const auto last = std::find_if(program_.code.rbegin(), program_.code.rend(),
                                   [](const engine::Slot& slot) { return slot.userScope() != nullptr; });
    engine::SourceEvidence evidence(program_.code.rend() - last);
    MentionReader mentions;
    for (std::size_t pc = 0; pc < evidence.size(); ++pc) {
        const engine::Scope* scope = program_.code[pc].userScope();
        if (!scope || !program_.code[pc].function)
            continue;
        evidence[pc] = accesses_.evidenceAt(pc);
        evidence[pc].isAbsent = isAbsentAt(pc);
        const engine::SourcePoint point = lineNear(program_, pc, *scope);
        if (const SourceFile* file = textAt(point))
            evidence[pc].mentions =
                mentions.at(*file, {point.line, point.column}, focusOf(program_.code[pc]), scope->at.line != 0);
    }
    return evidence;
}

std::set<rules::Problem> ProgramSources::problemsOfUnjudged(std::span<const dpu::Pc> pcs) const {
    std::set<const Source*> absent;
    for (const dpu::Pc pc : pcs)
        if (isAbsentAt(pc))
            absent.insert(&source(program_.code[pc].userScope()->at.file, false));
    std::set<rules::Problem> problems;
    for (const Source* one : absent)
        problems.insert(problem::unjudgedWithoutSource(one->name, one->trusted() ? "lines have changed" : one->misfit));
    return problems;
}

void ProgramSources::noteChangedRecords() const {
    std::call_once(recordsCompared_, [this] {
        for (const std::uint32_t file : filesOfRecords(program_))
            if (!source(file, false).misfit.empty())
                source(file);
    });
}

const std::vector<IgnoreComment>& ProgramSources::ignoreComments() const {
    std::call_once(scanned_, [this] {
        const auto hasMarker = [this](const fs::path& path) {
            const std::shared_ptr<const SourceFile> text = tree_.open(path);
            return text && mayHaveIgnoreComments(*text);
        };
        for (const std::uint32_t file : userFilesOf(program_)) {
            const std::optional<SourceTree::Recalled> kept = tree_.recall(program_.files[file], kept_.get());
            if (!(kept ? mayHaveIgnoreComments(*kept->file) : std::ranges::any_of(candidatesFor(file), hasMarker)) ||
                !source(file).trusted())
                continue;
            for (IgnoreComment& comment : ignoreCommentsIn(*source(file).file)) {
                comment.file = file;
                comment.location.file = source(file).name;
                ignoreComments_.push_back(std::move(comment));
            }
        }
    });
    return ignoreComments_;
}

bool ProgramSources::isDeclaredWith(const engine::SourcePoint& declared, std::string_view name,
                                    std::string_view qualifier) const {
    const SourceFile* file =
        declared.line != 0 && declared.file < program_.files.size() ? source(declared.file, false).file.get() : nullptr;
    if (!file)
        return false;
    for (const std::string_view word : wordsOf(file->code(file->line(declared.line)))) {
        const std::size_t end = word.data() - file->code().data();
        const Node* node = word == name ? file->tokenAt(end) : nullptr;
        if (!node || node->role != "declarator")
            continue;
        while (node->parent && !node->type.ends_with("declaration") && node->type != "type_definition")
            node = node->parent;
        // The parser has not seen the qualifiers, so they may stand before what it calls the start.
        const std::size_t begin = file->code().substr(0, node->extent.begin).find_last_of(";,({}") + 1;
        return std::ranges::count(withMacros(*file, wordsOf(file->code({begin, end}))), qualifier) != 0;
    }
    return false;
}

std::string ProgramSources::nameOf(const engine::HostLine& line) const {
    return base::concat(tree_.locate(line, kept_.get()).file, ':', line.line);
}

std::string_view ProgramSources::lineAt(const engine::SourcePoint& point) const {
    const SourceFile* file = textAt(point);
    return file ? file->code(file->line(point.line)) : "";
}

std::map<std::string, ProgramSources::Unit> ProgramSources::units() const {
    std::map<std::string, Unit> units;
    std::set<std::uint32_t> used = userFilesOf(program_);
    used.merge(filesOfRecords(program_));
    std::vector<std::string> pending;
    for (const std::uint32_t file : used)
        if (Source found = find(file); found.file)
            units[pending.emplace_back(program_.files[file])] = {.name = std::move(found.name),
                                                                 .file = std::move(found.file),
                                                                 .changedLines = std::move(found.changedLines)};
    while (!pending.empty()) {
        const fs::path recorded = pending.back();
        const Unit& includer = units.at(recorded);
        pending.pop_back();
        for (const Definitions::Include& include : definitionsIn(*includer.file).includes) {
            const std::string key = (recorded.parent_path() / include.name).lexically_normal();
            Unit header = units.contains(key) ? Unit() : headerOf(key, includer, include.name);
            header.isConditional = includer.isConditional || include.isConditional;
            const auto isIt = [&](const auto& known) { return known.second.name == header.name; };
            if (header.file && std::ranges::none_of(units, isIt))
                units[pending.emplace_back(key)] = std::move(header);
        }
    }
    return units;
}

ProgramSources::Unit ProgramSources::headerOf(const std::string& recorded, const Unit& includer,
                                              const fs::path& name) const {
    if (const std::optional<SourceTree::Recalled> kept = tree_.recall(recorded, kept_.get()))
        return {kept->name, kept->file};
    fs::path path = (tree_.project().root() / fs::path(includer.name).parent_path() / name).lexically_normal();
    if (!tree_.open(path))
        if (const std::vector<fs::path> similar = tree_.bySuffix(name); similar.size() == 1)
            path = similar.front();
    // A source may be a stranger's, and what it names is kept with the run.
    const bool isOwn = base::isInside(path, tree_.project().root()) || path.extension() == ".h";
    return {tree_.project().display(path), isOwn ? tree_.open(path) : nullptr};
}

rules::Profile::OfFile ProgramSources::profileOf(std::uint32_t file) const {
    const Source& from = source(file);
    return {.text = from.file ? from.file->text() : nullptr, .isMisplaced = !from.trusted()};
}

KeptSources ProgramSources::userFiles() const {
    KeptSources files;
    for (auto& [recorded, unit] : units())
        files[recorded] = {std::move(unit.name), {}, std::move(unit.file), std::move(unit.changedLines)};
    return files;
}

std::vector<rules::Problem> ProgramSources::problems() const {
    const std::lock_guard lock(mutex_);
    std::vector<rules::Problem> notes;
    for (const auto& [recorded, source] : sources_) {
        if (!source.isShown)
            continue;
        if (!source.file)
            notes.push_back(problem::missingSource(source.name));
        else if (!source.trusted())
            notes.push_back(problem::editedSource(source.name, source.misfit));
        else if (source.isEditedSinceRun)
            notes.push_back(problem::editedSinceRun(source.name));
    }
    std::ranges::sort(notes);
    return notes;
}

} // namespace dpucheck::adapters
