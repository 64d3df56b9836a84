#include "check/starter_config.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/config/config.h"

#include <cerrno>
#include <cstdio>

namespace dpucheck::check {

std::string_view starterConfig() {
    return R"(version: 1                      # All else is optional. Paths are relative to this file.

# traces: [traces/]             # Files, folders or globs; by default, all in the project.
# fail-on: warning              # hint, info, warning, error or never

rules:                          # See them with `dpucheck-lsp --list-rules` and `--explain RULE`.
#   memory-leak: hint           # off, hint, info, warning or error
#   data-race:
#     unless: object.name == "progress"
#   small-dma:                  # A rule of your own; test it with `--test-rules .`
#     event: dma
#     when: dma.size < 64
#     severity: warning
#     message: "{dma.size}-byte {dma.direction} wastes the DMA engine"
#     help: Batch the transfers.

# suppress:
#   - {rule: data-race, function: "log_*", reason: Lost counts are acceptable}

# overrides:
#   - {files: [third_party/**], rules: {uninit-read: hint}}
)";
}

std::filesystem::path writeStarterConfig(const std::filesystem::path& folder) {
    std::filesystem::path path = folder / rules::kConfigFileName;
    const auto failure = [&](int code) {
        return base::Error(base::concat(path.string(), ": cannot be written: ", std::generic_category().message(code)));
    };
    const std::optional<std::filesystem::path> existing = rules::findConfig(folder);
    if (existing && std::filesystem::equivalent(existing->parent_path(), folder))
        path = *existing;
    std::FILE* file = std::fopen(path.c_str(), "wx");
    if (!file && errno == EEXIST)
        throw base::Error(
            base::concat(path.string(), ": already exists and is left as it is; edit it, or remove it first"));
    if (!file)
        throw failure(errno);
    const std::string_view text = starterConfig();
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !written) {
        const int code = errno;
        std::remove(path.c_str());
        throw failure(code);
    }
    return path;
}

} // namespace dpucheck::check
