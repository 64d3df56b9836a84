#include "live/process/host_process.h"

#include "base/memory_file.h"
#include "simulator/libdpu/images.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace dpucheck::live {
namespace {

/// 0 if the process is gone.
pid_t parentOf(pid_t pid) {
    char state = 0;
    pid_t parent = 0;
    std::string line; // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
    if (std::getline(std::ifstream(base::concat("/proc/", pid, "/stat")), line, '\0'))
        std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
    return parent;
}

/// Whether it has ended; nothing unless it is a child of ours.
std::optional<bool> hasEnded(idtype_t kind, pid_t pid) {
    siginfo_t end{};
    return waitid(kind, pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 ? std::optional(end.si_pid != 0) : std::nullopt;
}

/// By pid, with whether each is still alive.
std::map<pid_t, bool> ownChildren() {
    std::map<pid_t, bool> children;
    if (!hasEnded(P_ALL, 0).has_value())
        return children;
    std::error_code error;
    for (std::filesystem::directory_iterator at("/proc", error), end; !error && at != end; at.increment(error))
        if (const pid_t pid = std::atoi(at->path().filename().c_str()); pid > 0)
            if (const std::optional<bool> ended = hasEnded(P_PID, pid))
                children[pid] = !*ended;
    return children;
}

std::vector<std::string> environmentOf(const HostCommand& command) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry; ++entry)
        if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : command.environment)
        entries.push_back(base::concat(name, '=', value));
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (std::size_t index = 0; index < strings.size(); ++index)
        pointers[index] = strings[index].data();
    return pointers;
}

/// In the child, between fork and exec.
void prepareChild(const RaisedFileLimit& limit) {
    // A group in our session would be stopped when it reads the terminal. Ctrl-C reaches only us either way.
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    limit.restore();
    std::signal(SIGPIPE, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
}

std::string_view adviceOnStart(const HostCommand& command, int cause) {
    if (cause == ENOENT && command.words[0].find('/') == std::string::npos && !command.isLauncher)
        return "a program in this folder needs ./ before its name";
    return "check that it is built and executable";
}

} // namespace

bool isOurDescendant(pid_t pid) {
    // Twice, since an ancestor may end on the way and leave its children to us.
    for (int attempt = 0; attempt < 2; ++attempt)
        for (pid_t ancestor = parentOf(pid); ancestor > 0; ancestor = parentOf(ancestor))
            if (ancestor == getpid())
                return true;
    return false;
}

std::string commandOfDescendant(pid_t pid) {
    constexpr std::size_t kLongestCommand = 300;
    if (parentOf(pid) == getpid())
        return {};
    std::string command, word;
    for (std::ifstream words(base::concat("/proc/", pid, "/cmdline")); std::getline(words, word, '\0');)
        command += base::concat(command.empty() ? "" : " ", word);
    if (command.size() > kLongestCommand)
        command = command.substr(0, kLongestCommand) + "...";
    for (std::ifstream variables(base::concat("/proc/", pid, "/environ")); std::getline(variables, word, '\0');)
        if (word.starts_with("OMPI_COMM_WORLD_RANK=") || word.starts_with("PMI_RANK="))
            return base::concat(word, ' ', command);
    return command;
}

std::string deathBy(int signal) {
    return base::concat("was killed by signal ", signal, " (", strsignal(signal), ")");
}

RaisedFileLimit::RaisedFileLimit() {
    getrlimit(RLIMIT_NOFILE, &original_);
    const rlimit raised{original_.rlim_max, original_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &raised);
}

HostProcess::HostProcess(const HostCommand& command, const RaisedFileLimit& limit) {
    std::vector<std::string> words = command.words, environment = environmentOf(command);
    const std::vector<char*> argv = pointersTo(words), envp = pointersTo(environment);
    if (command.isLauncher && access(words.at(2).c_str(), R_OK) != 0)
        base::throwSystemError(base::concat(command.name, ": cannot read the program to launch"));
    std::optional<base::MemoryFile> launcher;
    if (command.isLauncher)
        launcher.emplace("dpucheck-launcher",
                         std::string_view(reinterpret_cast<const char*>(kLauncherImage), kLauncherImageSize));
    const std::string cannotStart = base::concat(command.name, ": cannot start the host");
    for (const auto& [child, alive] : ownChildren())
        strangers_.insert(child);
    prctl(PR_SET_CHILD_SUBREAPER, 1); // Orphans become ours, even those that left the group.

    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        base::throwSystemError(cannotStart);
    const base::OwnedDescriptor reader(ends[0], cannotStart);
    base::OwnedDescriptor writer(ends[1], cannotStart);
    pid_ = fork();
    if (pid_ < 0)
        base::throwSystemError(cannotStart);
    if (pid_ == 0) {
        prepareChild(limit);
        if (!launcher)
            execvpe(argv[0], argv.data(), envp.data());
        else
            fexecve(launcher->descriptor(), argv.data(), envp.data());
        const int cause = errno;
        _exit(write(writer.get(), &cause, sizeof cause) < 0 ? 126 : 127);
    }
    writer = {};
    if (int cause = 0; read(reader.get(), &cause, sizeof cause) > 0) {
        killAll();
        throw HostCannotStart(
            base::concat(std::generic_category().message(cause), "; ", adviceOnStart(command, cause)));
    }
}

HostProcess::~HostProcess() {
    try {
        killAll();
    } catch (const std::bad_alloc&) { // Finding the others takes memory.
        if (pid_ > 0)
            kill(-pid_, SIGKILL);
    }
}

bool HostProcess::ended() {
    for (siginfo_t info{}; !end_; info = {}) {
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
            break;
        if (info.si_pid == pid_)
            end_ = info;
        else
            waitpid(info.si_pid, nullptr, 0); // An orphan, which its starter may be waiting to see gone.
    }
    return end_.has_value();
}

std::string HostProcess::failure() const {
    if (!end_ || end_->si_status == 0)
        return {};
    if (end_->si_code == CLD_EXITED)
        return base::concat("exited with status ", end_->si_status);
    return deathBy(end_->si_status);
}

bool HostProcess::hasCrashed() const {
    // A shell passes on its command's signal as a status above 128.
    const int signal = !end_ ? 0 : end_->si_code == CLD_EXITED ? end_->si_status - 128 : end_->si_status;
    return signal > 0 && signal < SIGRTMIN;
}

void HostProcess::askToEnd() const {
    kill(-pid_, SIGTERM);
}

bool HostProcess::hasLeftProcesses() const {
    return std::ranges::any_of(ownChildren(),
                               [&](const auto& child) { return child.second && !strangers_.contains(child.first); });
}

std::set<std::string> HostProcess::killAll() {
    std::set<std::string> left;
    if (pid_ <= 0)
        return left;
    for (const auto& [child, alive] : ownChildren())
        if (std::string name; alive && !strangers_.contains(child) &&
                              std::getline(std::ifstream(base::concat("/proc/", child, "/comm")), name))
            left.insert(name);
    kill(-pid_, SIGKILL);
    if (kill(pid_, SIGKILL) == 0)
        waitpid(pid_, nullptr, 0);
    pid_ = 0;
    // Each one's children become ours as it dies.
    for (bool again = true; std::exchange(again, false);)
        for (const auto& [child, alive] : ownChildren())
            if (!strangers_.contains(child) && kill(child, SIGKILL) == 0)
                again |= waitpid(child, nullptr, 0) == child;
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    return left;
}

} // namespace dpucheck::live
