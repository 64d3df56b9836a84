#include "server/workspace/sources.h"

#include "adapters/source/source_file.h"
#include "base/uri.h"
#include "rules/config/config.h"
#include "server/workspace/paths.h"

#include <algorithm>
#include <fstream>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxSourceBytes = std::uintmax_t{64} << 20;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Empty unless it is a regular file of a source's size: debug information may name anything.
std::string readSource(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error || size > kMaxSourceBytes)
        return {};
    std::string text(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    text.resize(stream.read(text.data(), static_cast<std::streamsize>(size)).gcount());
    return text;
}

/// The text as an editor would hold it.
std::string shown(std::string text) {
    if (text.starts_with(kByteOrderMark))
        text.erase(0, kByteOrderMark.size());
    return text;
}

/// A location without an end reaches to the end of its line; one without a column starts after the indentation.
Anchor anchorOf(const rules::Location& location, const Document& document) {
    const std::uint32_t line = location.line - 1;
    const std::string_view text = document.line(line);
    const std::uint32_t column =
        location.column > 0 ? location.column - 1 : std::min(text.find_first_not_of(" \t"), text.size());
    const Position end = location.endColumn > 0
                             ? Position{std::max(location.endLine, location.line) - 1, location.endColumn - 1}
                             : Position{line, static_cast<std::uint32_t>(text.size())};
    const std::size_t begin = document.offsetOf({line, column}, Encoding::Utf8);
    return {begin, std::max(begin, document.offsetOf(end, Encoding::Utf8))};
}

} // namespace

void Sources::addFolder(const fs::path& folder) {
    folders_[resolved(folder)] = folder;
}

void Sources::open(const fs::path& file, std::string uri, std::string_view text) {
    File& entry = files_[file];
    replace(entry, 0, entry.current.text().size(), text);
    entry.uri = std::move(uri);
    entry.isOpen = true;
}

void Sources::change(const fs::path& file, const std::optional<Range>& range, std::string_view text) {
    const auto found = files_.find(file);
    if (found == files_.end() || !found->second.isOpen)
        return;
    const Document& current = found->second.current;
    const std::size_t begin = range ? current.offsetOf(range->start, encoding_) : 0;
    const std::size_t end = range ? current.offsetOf(range->end, encoding_) : current.text().size();
    replace(found->second, begin, std::max(begin, end), text);
}

void Sources::close(const fs::path& file) {
    const auto found = files_.find(file);
    if (found == files_.end())
        return;
    found->second.isOpen = false;
    if (found->second.checked)
        changedOnDisk(file);
    else
        files_.erase(found);
}

bool Sources::changedOnDisk(const fs::path& file) {
    const auto found = files_.find(file);
    if (found == files_.end() || found->second.isOpen)
        return false;
    // Some editors save by removing the file first.
    if (const std::string text = shown(readSource(file)); !text.empty())
        replace(found->second, 0, found->second.current.text().size(), text);
    return true;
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
    return found != files_.end() && found->second.isOpen ? &found->second.current : nullptr;
}

Document Sources::currentText(const fs::path& file) const {
    const Document* document = opened(file);
    return document ? *document : Document(shown(readSource(file)));
}

std::optional<std::string> Sources::configText(const fs::path& file) const {
    const Document* document = opened(resolved(file));
    return document ? document->text() : rules::readConfigFromDisk(file);
}

void Sources::rebase(const fs::path& path) {
    for (auto entry = files_.lower_bound(path); entry != files_.end() && isInside(entry->first, path); ++entry) {
        entry->second.checked.reset();
        entry->second.anchors.clear();
    }
}

Sources::File& Sources::checkedFile(const fs::path& file) {
    File& entry = files_[file];
    if (!entry.checked) {
        entry.checked.emplace(readSource(file));
        entry.comments.reset();
        if (!entry.isOpen)
            entry.current = Document(shown(entry.checked->text()));
    }
    return entry;
}

Spot Sources::locate(const fs::path& file, const rules::Location& location) {
    if (location.line == 0)
        return {.uri = uri(file)};
    File& entry = checkedFile(file);
    if (!entry.checked->hasLine(location.line - 1) || entry.checked->text().empty()) {
        const Position start{location.line - 1, std::max(location.column, 1U) - 1};
        return {uri(file), {start, start}};
    }
    const auto [found, isNew] = entry.anchors.try_emplace(location);
    Anchor& anchor = found->second;
    if (isNew) {
        anchor = anchorOf(location, *entry.checked);
        for (const Edit& edit : editsBetween(entry.checked->text(), entry.current.text()))
            anchor.follow(edit);
    }
    return {uri(file), entry.current.rangeOf(anchor.begin, anchor.end, encoding_), anchor.edited};
}

std::optional<Spot> Sources::locateName(const fs::path& file, std::uint32_t line, std::string_view name) {
    const std::string_view text = checkedFile(file).checked->line(line - 1);
    const std::vector<std::string_view> words = adapters::wordsOf(text);
    const auto word = std::ranges::find(words, name);
    if (word == words.end())
        return std::nullopt;
    const auto column = static_cast<std::uint32_t>(word->data() - text.data() + 1);
    const Spot spot = locate(file, {"", line, column, line, static_cast<std::uint32_t>(column + name.size())});
    return spot.edited ? std::nullopt : std::optional(spot);
}

bool Sources::isIgnored(const fs::path& file, const rules::Location& location, std::string_view rule) {
    if (location.line == 0)
        return false;
    const Range range = locate(file, location).range;
    File& entry = checkedFile(file);
    if (!entry.comments)
        entry.comments = adapters::mayHaveIgnoreComments(entry.current.text())
                             ? adapters::ignoreCommentsIn(adapters::SourceFile(entry.current.text()))
                             : std::vector<adapters::IgnoreComment>();
    return std::ranges::any_of(*entry.comments, [&](const adapters::IgnoreComment& comment) {
        return comment.silences(rule, range.start.line + 1, range.end.line + 1);
    });
}

Spot Sources::locateInCurrentText(const fs::path& file, const rules::Location& location) const {
    if (location.line == 0)
        return {.uri = uri(file)};
    const Document document = currentText(file);
    const Anchor anchor = anchorOf(location, document);
    return {uri(file), document.rangeOf(anchor.begin, anchor.end, encoding_)};
}

std::string Sources::uri(const fs::path& file) const {
    if (const auto found = files_.find(file); found != files_.end() && !found->second.uri.empty())
        return found->second.uri;
    for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder)
        if (const auto& [real, named] = *folder; isInside(file, real))
            return base::uriOf(file == real ? named : named / file.lexically_relative(real));
    return base::uriOf(file);
}

void Sources::replace(File& file, std::size_t begin, std::size_t end, std::string_view text) {
    std::string content = file.current.text();
    // Formatters, and editors that send whole lines or files, replace much more than they change.
    if (!file.anchors.empty())
        for (const Edit& edit : editsBetween(std::string_view(content).substr(begin, end - begin), text))
            for (auto& [location, anchor] : file.anchors)
                anchor.follow({begin + edit.begin, begin + edit.end, edit.inserted});
    file.current = Document(std::move(content.replace(begin, end - begin, text)));
    file.comments.reset();
    if (file.checked && shown(file.checked->text()) == file.current.text())
        file.anchors.clear(); // Every edit was undone.
}

} // namespace dpucheck::server
