#include "dpu/runtime/files.h"

#include "dpu/runtime/functions.h"

namespace dpucheck::dpu {
namespace {

std::string_view folderOf(std::string_view file) {
    return file.substr(0, file.rfind('/') + 1);
}

bool isUnder(std::string_view file, std::string_view folder) {
    return !folder.empty() && file.starts_with(folder);
}

} // namespace

bool isRuntimeFunction(std::string_view name) {
    return name.starts_with("__") || isRuntimeName(name);
}

bool isRuntimeVariable(std::string_view name) {
    return name.starts_with("__") || name == "CLOCKS_PER_SEC" || name == "error_storage";
}

RuntimeFiles::RuntimeFiles(std::string_view mainFile, std::string_view bootstrapFile)
    : userFolder_(folderOf(mainFile)) {
    if (!isUnder(mainFile, folderOf(bootstrapFile)))
        runtimeFolder_ = folderOf(bootstrapFile);
}

bool RuntimeFiles::contains(std::string_view file) const {
    return file.find("/dpu-rt/") != std::string_view::npos ||
           file.find("/share/upmem/include/") != std::string_view::npos || isUnder(file, runtimeFolder_);
}

bool RuntimeFiles::declares(std::string_view file, std::string_view name) const {
    return contains(file) || (isRuntimeName(name) && !isUnder(file, userFolder_));
}

} // namespace dpucheck::dpu
