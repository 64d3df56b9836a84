#pragma once

#include "adapters/source/placing/ignore_comments.h"
#include "rules/findings/finding.h"
#include "server/text/document.h"
#include "server/text/text_map.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dpucheck::server {

/// Where a location of a run is now.
struct Spot {
    std::string uri;
    Range range;
    Edited edited = Edited::No;

    bool operator==(const Spot&) const = default;
};

/// The editor's view of the files, and where the locations of runs are in them. Files are named by their resolved
/// paths.
class Sources {
public:
    using Text = std::shared_ptr<const std::string>;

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
    /// Lets go of the texts of runs, and of what was read from the disk.
    void forgetRuns();

    std::vector<std::filesystem::path> openFiles() const;
    /// Null unless the editor has the file open.
    const Document* opened(const std::filesystem::path& file) const;
    /// The editor's text if it has the file open, else that on disk.
    Document currentText(const std::filesystem::path& file) const;
    /// The same as a FileReader, for any name of the file.
    std::optional<std::string> configText(const std::filesystem::path& file) const;

    /// A location without a text refers to the present one.
    Spot locate(const std::filesystem::path& file, const rules::Location& location);
    /// Where a name that stood on `line` of `text` is now; nothing if it is gone.
    std::optional<Spot> locateName(const std::filesystem::path& file, const Text& text, std::uint32_t line,
                                   std::string_view name);
    /// What a line of `text` has become.
    std::optional<std::uint32_t> lineOf(const std::filesystem::path& file, const Text& text, std::uint32_t line);
    /// Whether the file is there, and more than the comments at the ends of its lines differs from `text`.
    bool hasOtherCode(const std::filesystem::path& file, const Text& text);
    /// Those in the text as it is now.
    const std::vector<adapters::IgnoreComment>& ignoreComments(const std::filesystem::path& file);
    std::string uri(const std::filesystem::path& file) const;

private:
    struct Version {
        std::shared_ptr<const adapters::SourceFile> source;
        std::optional<TextMap> map;
    };
    struct File {
        std::optional<Document> current;
        std::string uri; ///< As the editor spells it.
        bool isOpen = false;
        std::map<Text, Version> versions;
        /// These two are of `current`, once asked for.
        std::shared_ptr<const adapters::SourceFile> source;
        std::optional<std::vector<adapters::IgnoreComment>> comments;

        void setText(std::optional<Document> text);
    };

    const Document& documentOf(const std::filesystem::path& file);
    const std::shared_ptr<const adapters::SourceFile>& sourceOf(const std::filesystem::path& file);
    Version& versionOf(const std::filesystem::path& file, const Text& text);
    TextMap& mapOf(const std::filesystem::path& file, const Text& text);

    Encoding encoding_ = Encoding::Utf16;
    std::map<std::filesystem::path, File> files_;
    std::map<std::filesystem::path, std::filesystem::path> folders_;
};

} // namespace dpucheck::server
