#pragma once

#include "adapters/source/evidence/access_reader.h"
#include "adapters/source/files/source_tree.h"
#include "adapters/source/placing/ignore_comments.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

enum class Focus : std::uint8_t;

/// The C sources of one executable. A file is looked for, read and parsed only when it is needed. Thread-safe.
class ProgramSources {
public:
    /// `tree` and `program` must outlive it. Of equally good files, the one nearest to `executable` is taken. Those
    /// that are `kept` come before any.
    ProgramSources(const SourceTree& tree, const engine::Program& program, std::filesystem::path executable,
                   std::shared_ptr<const KeptSources> kept = nullptr);

    /// What the engine needs to know of the source, for every instruction.
    engine::SourceEvidence evidence() const;
    /// The finding of one hit, placed on the source; its DPU is `hit.first.dpu`.
    rules::Finding place(const rules::Hit& hit) const;
    /// How findings name `program.files[file]`.
    const std::string& displayPath(std::uint32_t file) const { return source(file).name; }
    std::optional<std::string> nameIfFound(std::uint32_t file) const;
    /// Whether the declaration of `name` there has that qualifier, which the executable does not record.
    bool isDeclaredWith(const engine::SourcePoint& declared, std::string_view name, std::string_view qualifier) const;
    /// As in "host.c:12".
    std::string nameOf(const engine::HostLine& line) const;
    /// A file of the user's that went into the program.
    struct Unit {
        std::string name;
        std::shared_ptr<const SourceFile> file;
        bool isConditional = false; ///< It may not have been included after all.
        std::set<std::uint32_t> changedLines;
    };
    /// Those with code, variables or structures, and the headers that they include in quotes; by their recorded paths.
    std::map<std::string, Unit> units() const;
    /// The code on the line of a declaration. Empty if the source is missing, or does not fit.
    std::string_view lineAt(const engine::SourcePoint& point) const;
    /// The text and the fit that a profile has of it.
    rules::Profile::OfFile profileOf(std::uint32_t file) const;
    /// All of the user's files that can be found.
    KeptSources userFiles() const;

    /// Notes on the files needed so far that are missing or were edited, sorted. Ask after placing the hits.
    std::vector<rules::Problem> problems() const;
    /// One for each file that has some of these instructions, and is missing or edited.
    std::set<rules::Problem> problemsOfUnjudged(std::span<const dpu::Pc> pcs) const;
    /// Those in the user's files, unless edited since the build. A file that has none is not parsed.
    const std::vector<IgnoreComment>& ignoreComments() const;

private:
    struct Source {
        std::string name;                       ///< As reports give it.
        std::shared_ptr<const SourceFile> file; ///< Null if it was not found.
        std::string misfit;                     ///< Why it is not what was compiled; empty if it fits.

        bool isShown = false;          ///< A report depends on it, so its faults are worth a note.
        bool isEditedSinceRun = false; ///< `file` is a kept one, or has deleted lines put back.
        std::set<std::uint32_t> changedLines;

        bool trusted() const { return file && misfit.empty(); }
    };
    struct Spot;

    const Source& source(std::uint32_t file, bool isShown = true) const;
    std::vector<std::filesystem::path> candidatesFor(std::uint32_t file) const;
    Source find(std::uint32_t file) const;
    /// Its file is null if it is not found.
    Unit headerOf(const std::string& recorded, const Unit& includer, const std::filesystem::path& name) const;
    /// Null if the file is missing, or is not what was compiled there.
    const SourceFile* textAt(const engine::SourcePoint& point) const;
    bool isAbsentAt(dpu::Pc pc) const;
    Spot spotOfLine(const engine::SourcePoint& point) const;
    Spot spotOfName(const engine::SourcePoint& point, std::string_view name) const;
    Spot spotOfCode(dpu::Pc pc, const engine::Scope& scope, Focus focus) const;
    /// The place of a hit, or of one of its notes.
    Spot spotOfPlace(const rules::Place& place, const rules::Hit& of, bool isNote) const;
    std::optional<Spot> spotOfMoved(dpu::Pc pc, const rules::Hit& hit, bool isNote) const;
    void addCallersOf(const rules::Hit::Note& note, rules::Finding& finding) const;
    void noteChangedRecords() const;
    std::vector<rules::Finding::Frame> stackOf(const rules::Hit& hit) const;
    std::vector<rules::Finding::Frame> stackOf(std::span<const engine::HostStack::Frame> host) const;

    const SourceTree& tree_;
    const engine::Program& program_;
    std::filesystem::path executable_;
    std::shared_ptr<const KeptSources> kept_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, Source> sources_; ///< By recorded path.
    mutable std::mutex accessesMutex_;
    mutable AccessReader accesses_;
    mutable std::once_flag scanned_, recordsCompared_;
    mutable std::vector<IgnoreComment> ignoreComments_;
};

} // namespace dpucheck::adapters
