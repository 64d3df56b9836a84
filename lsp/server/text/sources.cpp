#include "server/text/sources.h"

#include "base/folder_walk.h"
#include "base/uri.h"
#include "rules/config/config.h"
#include "server/text/paths.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// The text as an editor would hold it.
std::string shown(std::string text) {
    if (text.starts_with(kByteOrderMark))
        text.erase(0, kByteOrderMark.size());
    return text;
}

/// A location without an end reaches to the end of its line; one without a column starts after the indentation.
adapters::Extent extentOf(rules::Location location, const adapters::SourceFile& file) {
    if (location.text && location.text->starts_with(kByteOrderMark)) {
        const auto shift = [](std::uint32_t& column) {
            column -= column > kByteOrderMark.size() ? kByteOrderMark.size() : 0;
        };
        if (location.line == 1)
            shift(location.column);
        if (location.endLine == 1)
            shift(location.endColumn);
    }
    const adapters::Extent first = file.line(location.line);
    const adapters::Extent last = file.line(std::clamp(location.endLine, location.line, file.lineCount()));
    const std::size_t column = location.column > 0 ? location.column - 1 : file.text(first).find_first_not_of(" \t");
    const std::size_t begin = first.begin + std::min(column, first.end - first.begin);
    const std::size_t end =
        location.endColumn > 0 ? std::min(last.begin + location.endColumn - 1, last.end) : first.end;
    return {begin, std::max(begin, end)};
}

} // namespace

void Sources::File::setText(std::optional<Document> text) {
    current = std::move(text);
    source.reset();
    comments.reset();
    for (auto& [old, version] : versions)
        version.map.reset();
}

void Sources::addFolder(const fs::path& folder) {
    folders_[resolved(folder)] = folder;
}

void Sources::open(const fs::path& file, std::string uri, std::string_view text) {
    File& entry = files_[file];
    entry.setText(Document(std::string(text)));
    entry.uri = std::move(uri);
    entry.isOpen = true;
}

void Sources::change(const fs::path& file, const std::optional<Range>& range, std::string_view text) {
    const Document* current = opened(file);
    if (!current)
        return;
    std::string content = current->text();
    const std::size_t begin = range ? current->offsetOf(range->start, encoding_) : 0;
    const std::size_t end = range ? current->offsetOf(range->end, encoding_) : content.size();
    files_[file].setText(Document(std::move(content.replace(begin, std::max(begin, end) - begin, text))));
}

void Sources::close(const fs::path& file) {
    if (const auto found = files_.find(file); found != files_.end()) {
        found->second.isOpen = false;
        found->second.setText(std::nullopt);
    }
}

bool Sources::changedOnDisk(const fs::path& file) {
    const auto found = files_.find(file);
    if (found == files_.end() || found->second.isOpen)
        return false;
    found->second.setText(std::nullopt);
    return true;
}

void Sources::forgetRuns() {
    for (auto& [path, file] : files_) {
        file.versions.clear();
        if (!file.isOpen)
            file.setText(std::nullopt);
    }
}

std::vector<fs::path> Sources::openFiles() const {
    std::vector<fs::path> open;
    for (const auto& [path, file] : files_)
        if (file.isOpen)
            open.push_back(path);
    return open;
}

const Document* Sources::opened(const fs::path& file) const {
    const auto found = files_.find(file);
    if (found == files_.end() || !found->second.isOpen)
        return nullptr;
    const std::optional<Document>& current = found->second.current;
    return current ? &*current : nullptr;
}

Document Sources::currentText(const fs::path& file) const {
    const Document* document = opened(file);
    return document ? *document : Document(shown(adapters::readSourceText(file).value_or("")));
}

std::optional<std::string> Sources::configText(const fs::path& file) const {
    const Document* document = opened(resolved(file));
    return document ? document->text() : rules::readConfigFromDisk(file);
}

const Document& Sources::documentOf(const fs::path& file) {
    std::optional<Document>& current = files_[file].current;
    return current ? *current : current.emplace(currentText(file));
}

const std::shared_ptr<const adapters::SourceFile>& Sources::sourceOf(const fs::path& file) {
    File& entry = files_[file];
    if (!entry.source)
        entry.source = std::make_shared<adapters::SourceFile>(documentOf(file).text());
    return entry.source;
}

Sources::Version& Sources::versionOf(const fs::path& file, const Text& text) {
    Version& version = files_[file].versions[text];
    if (!version.source && text)
        version.source = std::make_shared<adapters::SourceFile>(shown(*text));
    return version;
}

bool Sources::hasOtherCode(const fs::path& file, const Text& text) {
    return (opened(file) || !documentOf(file).text().empty()) &&
           !sourceOf(file)->hasSameCode(*versionOf(file, text).source);
}

TextMap& Sources::mapOf(const fs::path& file, const Text& text) {
    Version& version = versionOf(file, text);
    return version.map ? *version.map : version.map.emplace(text ? version.source : sourceOf(file), sourceOf(file));
}

Spot Sources::locate(const fs::path& file, const rules::Location& location) {
    if (location.line == 0)
        return {.uri = uri(file)};
    const Document& current = documentOf(file);
    TextMap& map = mapOf(file, location.text);
    // The file may be on another machine, or be removed for a moment by an editor that saves it.
    if ((current.text().empty() && !opened(file)) || location.line > map.before().lineCount()) {
        const Position start{location.line - 1, std::max(location.column, 1U) - 1};
        return {uri(file), {start, start}};
    }
    const TextMap::Placed placed = map.place(extentOf(location, map.before()));
    return {uri(file), current.rangeOf(placed.extent.begin, placed.extent.end, encoding_), placed.edited};
}

std::optional<Spot> Sources::locateName(const fs::path& file, const Text& text, std::uint32_t line,
                                        std::string_view name) {
    const adapters::SourceFile& before = mapOf(file, text).before();
    const std::string_view code = before.code(before.line(line));
    const std::vector<std::string_view> words = adapters::wordsOf(code);
    const auto word = std::ranges::find(words, name);
    if (word == words.end())
        return std::nullopt;
    const std::size_t begin = word->data() - before.code().data();
    const TextMap::Placed placed = mapOf(file, text).place({begin, begin + name.size()});
    if (placed.edited == Edited::Itself)
        return std::nullopt;
    return Spot{uri(file), documentOf(file).rangeOf(placed.extent.begin, placed.extent.end, encoding_)};
}

std::optional<std::uint32_t> Sources::lineOf(const fs::path& file, const Text& text, std::uint32_t line) {
    return mapOf(file, text).lineOf(line);
}

const std::vector<adapters::IgnoreComment>& Sources::ignoreComments(const fs::path& file) {
    std::optional<std::vector<adapters::IgnoreComment>>& comments = files_[file].comments;
    if (comments)
        return *comments;
    return comments.emplace(adapters::mayHaveIgnoreComments(documentOf(file).text())
                                ? adapters::ignoreCommentsIn(*sourceOf(file))
                                : std::vector<adapters::IgnoreComment>());
}

std::string Sources::uri(const fs::path& file) const {
    if (const auto found = files_.find(file); found != files_.end() && !found->second.uri.empty())
        return found->second.uri;
    for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder)
        if (const auto& [real, named] = *folder; base::isInside(file, real))
            return base::uriOf(file == real ? named : named / file.lexically_relative(real));
    return base::uriOf(file);
}

} // namespace dpucheck::server
