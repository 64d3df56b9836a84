#include "live/builtin/libraries.h"

#include "simulator/libdpu/images.h"

#include <cstring>
#include <fstream>

namespace dpucheck::live {
namespace {

std::string withSettings(std::span<const unsigned char> image, const simulator::wire::Settings& settings) {
    std::string bytes(image.begin(), image.end());
    return bytes.replace(bytes.find(DPUCHECK_SETTINGS_MARK), sizeof settings, reinterpret_cast<const char*>(&settings),
                         sizeof settings);
}

} // namespace

Libraries::Libraries(std::string_view socket, bool isForced) {
    simulator::wire::Settings settings{};
    socket.copy(settings.socket, sizeof settings.socket - 1);
    libdpu_.path().copy(settings.library, sizeof settings.library - 1);
    uncovered_.path().copy(settings.uncovered, sizeof settings.uncovered - 1);
    board_.path().copy(settings.board, sizeof settings.board - 1);
    if (ftruncate(board_.descriptor(), sizeof(simulator::wire::Board)) != 0)
        base::throwSystemError("cannot make a file in memory");
    settings.isForced = isForced ? 1 : 0;
    libdpu_.append(withSettings({kLibdpuImage, kLibdpuImageSize}, settings));
    audit_.append(withSettings({kAuditImage, kAuditImageSize}, settings));
}

std::set<std::string> Libraries::uncovered() const {
    constexpr std::size_t kMostNames = 16;
    std::set<std::string> names;
    std::ifstream file(uncovered_.path());
    for (std::string name; names.size() < kMostNames && std::getline(file, name);)
        names.insert(name);
    return names;
}

std::vector<simulator::wire::Process> Libraries::processes() const {
    using simulator::wire::Board;
    std::uint32_t count = 0;
    if (pread(board_.descriptor(), &count, sizeof count, offsetof(Board, count)) < 0)
        return {};
    std::vector<simulator::wire::Process> all(std::min<std::size_t>(count, simulator::wire::kMostProcesses));
    if (pread(board_.descriptor(), all.data(), all.size() * sizeof all[0], offsetof(Board, processes)) < 0)
        return {};
    return all;
}

} // namespace dpucheck::live
