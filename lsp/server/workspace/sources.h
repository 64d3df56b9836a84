#pragma once

#include "adapters/source/ignore_comments.h"
#include "server/workspace/document.h"
#include "server/workspace/text_edits.h"

#include <filesystem>
#include <map>

namespace dpucheck::server {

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
    Encoding encoding() const { return encoding_; }
    /// Files under `folder` are named to the editor through it, even if it is a symbolic link.
    void addFolder(const std::filesystem::path& folder);

    void open(const std::filesystem::path& file, std::string uri, std::string_view text);
    /// Without a range, `text` is the whole file.
    void change(const std::filesystem::path& file, const std::optional<Range>& range, std::string_view text);
    void close(const std::filesystem::path& file);
    /// Returns whether locations may have moved.
    bool changedOnDisk(const std::filesystem::path& file);

    std::vector<std::filesystem::path> openFiles() const;
    /// Null unless the editor has the file open.
    const Document* opened(const std::filesystem::path& file) const;
    /// The editor's text if it has the file open, else that on disk.
    Document currentText(const std::filesystem::path& file) const;
    /// The same as a FileReader, for any name of the file.
    std::optional<std::string> configText(const std::filesystem::path& file) const;

    /// From now on, locations in the file or folder refer to the text that is on disk now.
    void rebase(const std::filesystem::path& path);
    Spot locate(const std::filesystem::path& file, const rules::Location& location);
    /// Where a name that stood on `line` is now; nothing if it is gone.
    std::optional<Spot> locateName(const std::filesystem::path& file, std::uint32_t line, std::string_view name);
    /// Whether a comment in the text as it is now silences `rule` there.
    bool isIgnored(const std::filesystem::path& file, const rules::Location& location, std::string_view rule);
    Spot locateInCurrentText(const std::filesystem::path& file, const rules::Location& location) const;
    std::string uri(const std::filesystem::path& file) const;

private:
    struct File {
        Document current;
        std::string uri; ///< As the editor spells it.
        bool isOpen = false;
        std::optional<Document> checked; ///< The text that locations refer to.
        std::map<rules::Location, Anchor> anchors;
        std::optional<std::vector<adapters::IgnoreComment>> comments; ///< Of `current`, once asked for.
    };

    File& checkedFile(const std::filesystem::path& file);
    static void replace(File& file, std::size_t begin, std::size_t end, std::string_view text);

    Encoding encoding_ = Encoding::Utf16;
    std::map<std::filesystem::path, File> files_;
    std::map<std::filesystem::path, std::filesystem::path> folders_;
};

} // namespace dpucheck::server
