#pragma once

#include "rules/finding.h"
#include "server/document.h"
#include "server/text_edits.h"

#include <filesystem>
#include <map>

namespace dpucheck {

/// Where a location of a run is now.
struct Spot {
    std::string uri;
    Range range;
    bool edited = false;

    bool operator==(const Spot&) const = default;
};

/// The editor's view of the files: the text of open ones, and the locations of runs as edits have moved them.
/// Files are named by their resolved paths.
class Sources {
public:
    void setEncoding(Encoding encoding) { encoding_ = encoding; }
    /// Files under `folder` are named to the editor through it, even if it is a symbolic link.
    void addFolder(const std::filesystem::path& folder);

    void open(const std::filesystem::path& file, std::string uri, std::string text);
    /// Without a range, `text` is the whole file.
    void change(const std::filesystem::path& file, const std::optional<Range>& range, std::string_view text);
    void close(const std::filesystem::path& file);
    /// Returns whether locations may have moved.
    bool changedOnDisk(const std::filesystem::path& file);

    /// From now on, locations in the file or folder refer to the text that is on disk now.
    void rebase(const std::filesystem::path& path);
    Spot locate(const std::filesystem::path& file, const Location& location);
    std::string uri(const std::filesystem::path& file) const;

private:
    struct File {
        Document current;
        std::string uri; ///< As the editor spells it.
        bool isOpen = false;
        std::optional<Document> checked; ///< The text that locations refer to.
        std::map<Location, Anchor> anchors;
    };

    static void replace(File& file, std::size_t begin, std::size_t end, std::string_view text);

    Encoding encoding_ = Encoding::Utf16;
    std::map<std::filesystem::path, File> files_;
    std::map<std::filesystem::path, std::filesystem::path> folders_;
};

} // namespace dpucheck
