#include "cli/authoring/labels.h"

#include "adapters/source/syntax/source_file.h"
#include "base/error.h"
#include "base/text.h"
#include "engine/basics.h"

#include <algorithm>
#include <array>

namespace dpucheck::cli {
namespace {

/// In the order of Label::Kind.
constexpr std::array<std::string_view, 4> kKeywords = {"expect:", "expect-one-of:", "allow:", "allow-anywhere:"};

/// Reads the labels of one comment. A label starts the comment, or follows `//` or another label, so prose is safe.
class CommentReader {
public:
    CommentReader(const adapters::SourceFile& source, const std::filesystem::path& file, adapters::Extent comment)
        : source_(source), file_(file), end_(comment.end), rest_(source.text(comment)) {}

    void readInto(std::vector<Label>& labels) {
        while (!rest_.empty()) {
            skip("/*!<; \t\r\n");
            const auto keyword = std::ranges::find_if(kKeywords, [&](auto word) { return rest_.starts_with(word); });
            if (keyword == kKeywords.end()) {
                rest_.remove_prefix(std::min(rest_.find("//"), rest_.size()));
                continue;
            }
            rest_.remove_prefix(keyword->size());
            const auto kind = static_cast<Label::Kind>(keyword - kKeywords.begin());
            labels.push_back(readRule(kind));
            while (rest_.starts_with(',')) {
                rest_.remove_prefix(1);
                labels.push_back(readRule(kind));
            }
        }
    }

private:
    void skip(std::string_view letters) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(letters), rest_.size()));
    }

    Label readRule(Label::Kind kind) {
        skip(" \t");
        const adapters::SourceFile::Position at = source_.positionOf(end_ - rest_.size());
        auto idEnd = rest_.begin();
        // A `.` or `/` is part of an id only between words, so that `//`, `*/` and a full stop still end it.
        const auto joins = [&] {
            return (*idEnd == '.' || *idEnd == '/') && idEnd + 1 != rest_.end() && adapters::isWordByte(idEnd[1]);
        };
        while (idEnd != rest_.end() && (adapters::isWordByte(*idEnd) || *idEnd == '-' || joins()))
            ++idEnd;
        const std::string rule(rest_.begin(), idEnd);
        rest_.remove_prefix(rule.size());
        skip(" \t");
        return {kind, rule, file_, at.line, at.column, std::string(source_.text(source_.line(at.line)))};
    }

    const adapters::SourceFile& source_;
    const std::filesystem::path& file_;
    std::size_t end_;
    std::string_view rest_;
};

} // namespace

bool isSourceName(const std::filesystem::path& file) {
    const std::filesystem::path ending = file.extension();
    return ending == ".c" || ending == ".h" || ending == ".S" || ending == ".inc";
}

std::vector<Label> readLabels(const std::filesystem::path& file) {
    const std::shared_ptr<const adapters::SourceFile> source = adapters::SourceFile::read(file);
    if (!source)
        throw base::Error(
            base::concat(file.string(), ": its labels cannot be read; check that it is a readable source file"));
    std::vector<Label> labels;
    for (const adapters::Extent comment : source->comments())
        CommentReader(*source, file, comment).readInto(labels);
    return labels;
}

} // namespace dpucheck::cli
