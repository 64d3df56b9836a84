#pragma once

#include <string>
#include <string_view>

namespace dpucheck::dpu {

/// Whether a symbol is the runtime's, when its name is all that is known.
bool isRuntimeFunction(std::string_view name);
bool isRuntimeVariable(std::string_view name);

/// Tells the runtime's source files from the user's.
class RuntimeFiles {
public:
    RuntimeFiles() = default;
    /// The files that define `main` and `__bootstrap`; empty if unknown.
    RuntimeFiles(std::string_view mainFile, std::string_view bootstrapFile);

    bool contains(std::string_view file) const;
    /// Whether what `file` declares under this name is the runtime's.
    bool declares(std::string_view file, std::string_view name) const;

private:
    std::string userFolder_; ///< With the last slash; empty if unknown.
    std::string runtimeFolder_;
};

} // namespace dpucheck::dpu
