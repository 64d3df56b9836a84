#include "adapters/source/files/source_tree.h"

#include "adapters/source/syntax/source_file.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace fs = std::filesystem;
namespace {

bool isFile(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

} // namespace

SourceTree::SourceTree(const ProjectFiles& files, rules::PathMap pathMap, std::shared_ptr<SourceCache> cache)
    : files_(files), pathMap_(std::move(pathMap)), cache_(cache ? std::move(cache) : std::make_shared<SourceCache>()) {
    std::ranges::stable_sort(pathMap_, std::greater(), [](const auto& entry) { return entry.first.size(); });
}

std::vector<fs::path> SourceTree::mapped(const fs::path& recorded) const {
    std::vector<fs::path> paths;
    for (const auto& [from, to] : pathMap_) {
        const fs::path rest = recorded.lexically_normal().lexically_relative(fs::path(from).lexically_normal());
        if (!rest.empty() && *rest.begin() != "..")
            paths.push_back((files_.root() / (rest == "." ? to : to / rest)).lexically_normal());
    }
    return paths;
}

std::optional<fs::path> SourceTree::exactly(const fs::path& recorded) const {
    for (const fs::path& path : mapped(recorded))
        if (isFile(path))
            return path;
    if (recorded.is_absolute() && fs::path(files_.display(recorded)).is_relative() && isFile(recorded))
        return recorded;
    return std::nullopt;
}

std::vector<fs::path> SourceTree::bySuffix(const fs::path& recorded) const {
    std::vector<fs::path> best;
    std::size_t longest = 0;
    for (fs::path& file : files_.named(recorded.filename())) {
        const std::size_t length = sharedSuffix(file, recorded);
        if (length > longest)
            best.clear();
        longest = std::max(longest, length);
        if (length == longest)
            best.push_back(std::move(file));
    }
    return best;
}

rules::Location SourceTree::locate(const rules::HostLine& line, const KeptSources* kept) const {
    if (line.line == 0)
        return {};
    std::optional<Recalled> source = recall(line.file, kept);
    if (!source) {
        std::optional<fs::path> path = exactly(line.file);
        if (!path && !isFile(line.file))
            if (const std::vector<fs::path> similar = bySuffix(line.file); similar.size() == 1)
                path = similar.front();
        source = {files_.display(path.value_or(line.file)), open(path.value_or(line.file))};
    }
    const SourceFile* file = source->file.get();
    const Extent code = file ? file->codeOfLine(line.line) : Extent();
    if (!file || code.empty())
        return {source->name, line.line};
    return {source->name,
            line.line,
            file->positionOf(code.begin).column,
            line.line,
            file->positionOf(code.end - 1).column + 1,
            file->text()};
}

std::optional<SourceTree::Recalled> SourceTree::recall(const std::string& recorded, const KeptSources* kept) const {
    if (!kept || !kept->contains(recorded))
        return std::nullopt;
    const KeptSource& source = kept->at(recorded);
    const fs::path here = files_.root() / source.name;
    std::optional<fs::path> path = exactly(recorded);
    if (!path && isFile(source.place) && (base::isInside(source.place, files_.root()) || !isFile(here)))
        path = source.place;
    if (!path && !isFile(here))
        if (const std::vector<fs::path> similar = bySuffix(recorded); similar.size() == 1)
            path = similar.front();
    const std::shared_ptr<const SourceFile> present = open(path.value_or(here));
    const bool isSame = present && present->hasSameCode(*source.file);
    return Recalled{files_.display(path.value_or(here)), isSame ? present : source.file, present && !isSame};
}

std::shared_ptr<const SourceFile> SourceCache::open(const fs::path& file) {
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] = opened_.try_emplace(file);
    if (isNew)
        entry->second = SourceFile::read(file);
    return entry->second;
}

} // namespace dpucheck::adapters
